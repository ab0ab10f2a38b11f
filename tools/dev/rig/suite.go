package rig

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"rules_hunt/tools/internal/report"
)

// Hunted is how one run of the command line ended.
type Hunted struct {
	Status    int
	Report    *report.Report // nil if the hunt was refused
	Complaint string         // the start of its standard error
}

// Hunt runs the command line, and keeps only its report.
func Hunt(hunt string, args ...string) (Hunted, error) {
	out, err := os.MkdirTemp("", "suite-")
	if err != nil {
		return Hunted{}, err
	}
	defer os.RemoveAll(out)
	cmd := exec.Command(hunt, append(slices.Clone(args), "--json", "--no-html", "--out", out)...)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	printed, err := cmd.Output()
	if cmd.ProcessState == nil {
		return Hunted{}, err
	}
	hunted := Hunted{Status: cmd.ProcessState.ExitCode(), Complaint: fmt.Sprintf("%.300q", stderr.String())}
	if hunted.Status > 1 || json.Unmarshal(printed, &hunted.Report) != nil {
		hunted.Report = nil
	}
	return hunted, nil
}

// Describe lists a report's findings and losses on one line.
func Describe(result *report.Report) string {
	var parts []string
	for _, f := range result.Findings {
		parts = append(parts, fmt.Sprintf("%s:%s:%d %s (%s; %s)", f.Class, filepath.Base(f.File), f.Line, f.Replay.Words(), f.Message, f.ReplayDetail))
	}
	for _, entry := range result.Incomplete {
		parts = append(parts, entry.Reason)
	}
	return "[" + strings.Join(parts, ", ") + "]"
}

// A Tally counts the results of a suite's cases, from any goroutine.
type Tally struct {
	mu     sync.Mutex
	totals map[string]int
}

// Count prints the result too, if it has a detail.
func (t *Tally) Count(name, result, detail string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.totals == nil {
		t.totals = map[string]int{}
	}
	t.totals[result]++
	if detail != "" {
		fmt.Printf("%s: %s: %s\n", name, result, detail)
	}
}

// Print gives the totals.
func (t *Tally) Print() {
	for _, result := range slices.Sorted(maps.Keys(t.totals)) {
		fmt.Printf("%4d %s\n", t.totals[result], result)
	}
}
