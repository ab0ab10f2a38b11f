package main

import (
	"cmp"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
)

var reachedLine = regexp.MustCompile(`(?m)^DA:\d+,[1-9]`)

// linesReached counts the lines of the library, and of no system header, that the inputs in a folder reach.
func (b *bench) linesReached(l library, folder, scratch string) (int, error) {
	inputs, _ := filepath.Glob(filepath.Join(folder, "[^.]*"))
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
