package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"rules_hunt/tools/dev/rig"
)

type row struct {
	name  string
	symex rig.Outcome
	klee  peer
}

// table prints Markdown, a row at a time. Paired figures are ours, then KLEE's.
type table struct {
	rows            int
	logTime, logCPU float64
	disagree        bool
}

func (t *table) add(r row) {
	if t.rows++; t.rows == 1 {
		fmt.Println("| Workload | KLEE's best | Time (s) | Ratio | CPU (s) | Peak (MB) | Paths | Errors |")
		fmt.Println("|---|---|---|---|---|---|---|---|")
	}
	ours, theirs := r.symex, r.klee
	ratio := theirs.Time.Seconds() / ours.Time.Seconds()
	t.logTime += math.Log(ratio)
	t.logCPU += math.Log(theirs.CPU.Seconds() / ours.CPU.Seconds())
	found := list(ours.Errors)
	if !slices.Equal(ours.Errors, theirs.Plain) {
		found, t.disagree = found+"; KLEE: "+list(theirs.Plain), true
	}
	if len(ours.Incomplete) > 0 {
		found, t.disagree = found+"; incomplete: "+list(ours.Incomplete), true
	}
	fmt.Printf("| `%s` | %s | %.3f / %.2f | %.1f | %.3f / %.2f | %d / %d | %d / %d | %s |\n",
		r.name, theirs.Setting.Name, ours.Time.Seconds(), theirs.Time.Seconds(), ratio, ours.CPU.Seconds(), theirs.CPU.Seconds(),
		ours.PeakKB>>10, theirs.PeakKB>>10, ours.Paths, theirs.Paths, found)
}

func list(items []string) string { return cmp.Or(strings.Join(items, ", "), "none") }

func (t *table) finish() error {
	if t.rows == 0 {
		return errors.New("no program matches --only")
	}
	fmt.Printf("\nGeometric mean of KLEE's time over ours: %.1f (by CPU time: %.1f)\n",
		math.Exp(t.logTime/float64(t.rows)), math.Exp(t.logCPU/float64(t.rows)))
	if t.disagree {
		return errDisagree
	}
	return nil
}
