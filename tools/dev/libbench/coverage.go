package main

import (
	"cmp"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

// measureLines prints the median lines of each tool. The summary is of the last time.
func (b *bench) measureLines(libraries []library) error {
	printHeader(slices.Concat([]string{"Library", "Time"}, b.rivals(), []string{"Ratio to the best", "Findings"})...)
	all := ratios{}
	for _, l := range slices.DeleteFunc(libraries, library.isOld) {
		if err := b.prepare(l, forCoverage); err != nil {
			return fmt.Errorf("%s: %w", l.Name, err)
		}
		var ratio float64
		for _, limit := range b.times {
			var err error
			if ratio, err = b.linesRow(l, limit); err != nil {
				return fmt.Errorf("%s: %w", l.Name, err)
			}
		}
		all[l.Aside] = append(all[l.Aside], ratio)
	}
	all.print()
	return nil
}

// linesRow returns the ratio of our lines to the best peer's.
func (b *bench) linesRow(l library, limit time.Duration) (float64, error) {
	findings := make([][]string, b.runs)
	lines, err := compete(b, l, limit, func(t trial, got harvest) (int, error) {
		if got.findings != nil {
			findings[t.seed-1] = got.findings
		}
		return b.linesReached(l, got.corpus, t.out)
	})
	if err != nil {
		return 0, err
	}
	var medians []int
	cells := []string{l.Name, limit.String()}
	for _, counts := range lines {
		medians, cells = append(medians, median(counts)), append(cells, fmt.Sprint(median(counts)))
	}
	ratio := float64(medians[0]) / float64(slices.Max(medians[1:]))
	found := slices.Compact(slices.Sorted(slices.Values(slices.Concat(findings...))))
	printRow(append(cells, fmt.Sprintf("%.2f", ratio), strings.Join(found, ", "))...)
	return ratio, nil
}

var reachedLine = regexp.MustCompile(`(?m)^DA:\d+,[1-9]`)

// linesReached counts the lines of the library, and of no system header, that the inputs reach.
func (b *bench) linesReached(l library, inputs []string, scratch string) (int, error) {
	for part := range slices.Chunk(inputs, 2000) {
		if err := b.profile(l, part, scratch); err != nil {
			return 0, err
		}
	}
	raw, _ := filepath.Glob(filepath.Join(scratch, "*.profraw"))
	if len(raw) == 0 {
		return 0, nil
	}
	merged := filepath.Join(scratch, "profile")
	if text, err := exec.Command(b.tools.Bin("llvm-profdata"), append([]string{"merge", "-o", merged}, raw...)...).CombinedOutput(); err != nil {
		return 0, fmt.Errorf("llvm-profdata: %w\n%s", err, text)
	}
	lcov, err := exec.Command(b.tools.Bin("llvm-cov"), "export", "--format=lcov", "--skip-functions", "--skip-branches",
		"--instr-profile", merged, b.path(l, forCoverage.name), l.Dir).Output()
	return len(reachedLine.FindAllIndex(lcov, -1)), err
}

// profile leaves out the inputs that crash, since a process that dies writes no profile.
func (b *bench) profile(l library, inputs []string, scratch string) error {
	cmd := exec.Command(b.path(l, forCoverage.name), append([]string{"-timeout=5"}, inputs...)...)
	cmd.Dir, cmd.Env = scratch, []string{"LLVM_PROFILE_FILE=%m.profraw"}
	switch err := cmd.Run(); {
	case cmd.ProcessState == nil:
		return err
	case err == nil || len(inputs) == 1:
		return nil
	}
	return cmp.Or(b.profile(l, inputs[:len(inputs)/2], scratch), b.profile(l, inputs[len(inputs)/2:], scratch))
}
