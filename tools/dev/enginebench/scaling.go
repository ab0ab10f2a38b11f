package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"rules_hunt/tools/dev/rig"
)

// An experiment runs one workload, perhaps made larger, in one way.
type experiment struct {
	label, workload string
	edits           []string // pairs of old and new text
	klee            bool
	flags           []string
}

var (
	longerPattern = []string{"pattern[8]", "pattern[9]"}
	moreBits      = []string{"uint16_t bits", "uint32_t bits", "i < 13", "i < 20"}
)

var experiments = []experiment{
	{"`concrete.c`", "concrete.c", nil, false, nil},
	{"`concrete.c`, KLEE without `--optimize`", "concrete.c", nil, true, kleeSettings[0].Flags},
	{"`glob.c` one byte longer, one worker", "glob.c", longerPattern, false, []string{"--workers=1"}},
	{"`glob.c` one byte longer, two workers", "glob.c", longerPattern, false, []string{"--workers=2"}},
	{"`forks.c`, unmerged", "forks.c", nil, false, []string{"--merge=off"}},
	{"`forks.c` with 20 bits, unmerged", "forks.c", moreBits, false, []string{"--merge=off"}},
}

// scale prints how the interpreter, the workers and the memory do as the work grows.
// The experiments take turns, so that a change in the machine's speed touches them all.
func (c *contest) scale() error {
	best := make([]rig.Outcome, len(experiments))
	for run := range max(*runs, 1) {
		for i, e := range experiments {
			outcome, err := c.conduct(e)
			if err != nil {
				return fmt.Errorf("%s: %w", e.label, err)
			}
			if run == 0 || outcome.Time < best[i].Time {
				best[i] = outcome
			}
		}
	}
	fmt.Println("| Run | Time (s) | CPU (s) | Peak (MB) | Paths |")
	fmt.Println("|---|---|---|---|---|")
	for i, o := range best {
		fmt.Printf("| %s | %.3f | %.3f | %d | %d |\n", experiments[i].label, o.Time.Seconds(), o.CPU.Seconds(), o.PeakKB>>10, o.Paths)
	}
	return nil
}

func (c *contest) conduct(e experiment) (rig.Outcome, error) {
	text, err := os.ReadFile(filepath.Join(c.scratch, e.workload))
	if err != nil {
		return rig.Outcome{}, err
	}
	variant := filepath.Join(c.scratch, "variant.c")
	if err := os.WriteFile(variant, []byte(strings.NewReplacer(e.edits...).Replace(string(text))), 0o644); err != nil {
		return rig.Outcome{}, err
	}
	if err := c.Bitcode(c.module(), variant); err != nil {
		return rig.Outcome{}, err
	}
	return c.explore(e.klee, e.flags, *limit)
}
