package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"rules_hunt/tools/internal/report"
)

// output runs a program whose failing status is a result, not an error.
func output(dir string, env []string, program string, args ...string) (string, error) {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), env...)
	text, err := cmd.CombinedOutput()
	if exit := (*exec.ExitError)(nil); errors.As(err, &exit) {
		err = nil
	}
	return string(text), err
}

func (b *bench) clang(args ...string) error {
	if text, err := exec.Command(b.tools.Bin("clang"), append(b.tools.NativeFlags(), args...)...).CombinedOutput(); err != nil {
		return fmt.Errorf("clang: %w\n%s", err, text)
	}
	return nil
}

// judge counts a report as the planted defect if it names the defect's line.
func (r *result) judge(text, defect string) {
	if defect != "" && regexp.MustCompile(`\b`+regexp.QuoteMeta(defect)+`\b`).MatchString(text) {
		r.found = true
	} else {
		r.falseReports++
	}
}

func (b *bench) runHunt(t target, scratch string) (r result, err error) {
	out := filepath.Join(scratch, "out")
	args := slices.Concat(t.flags, []string{"--first-finding", "--quiet", "--out", out, fmt.Sprint("--max-time=", b.limit.Seconds()), t.path})
	text, err := output("", []string{"BUILD_WORKING_DIRECTORY="}, b.hunt, args...)
	if err != nil {
		return r, err
	}
	result, err := report.Read(filepath.Join(out, "report.json"))
	if err != nil {
		return r, fmt.Errorf("%w\n%s", err, text)
	}
	for _, finding := range result.Findings {
		if finding.Replay == report.ReplayReproduced {
			r.judge(finding.Key(), t.defect)
		} else {
			r.falseReports++
		}
	}
	r.finished = result.Verdict == report.VerdictExhausted
	return r, nil
}

func (b *bench) runKLEE(t target, scratch string) (r result, err error) {
	harness, err := readTarget(filepath.Join(b.root, "klee", t.name+".c"))
	if errors.Is(err, os.ErrNotExist) {
		harness, err = readTarget(filepath.Join(b.root, "klee", "default.c"))
	}
	if err != nil {
		return r, err
	}
	if r.harnessLines, err = codeLines(harness.path, filepath.Join(b.root, "klee", "input.h")); err != nil {
		return r, err
	}
	module := filepath.Join(scratch, "harness.bc")
	if err := b.clang("--target=x86_64-unknown-linux-gnu", "-emit-llvm", "-c", "-g", "-O0", "-Xclang", "-disable-O0-optnone",
		fmt.Sprintf("-DTARGET=%q", t.path), harness.path, "-o", module); err != nil {
		return r, err
	}
	text, err := output(scratch, nil, filepath.Join(b.tools.KLEE, "bin", "klee"), "--output-dir=out", "--libc=klee", "--exit-on-error",
		"--only-output-states-covering-new", "--dump-states-on-halt=false", "--use-forked-solver=false", "--max-time="+fmt.Sprint(b.limit.Seconds(), "s"), module)
	if err != nil {
		return r, err
	}
	failures, _ := filepath.Glob(filepath.Join(scratch, "out", "*.err")) // the pattern is well-formed
	for _, path := range failures {
		failure, err := os.ReadFile(path)
		if err != nil {
			return r, err
		}
		r.judge(string(failure), cmp.Or(harness.defect, t.defect))
	}
	r.finished = strings.Contains(text, "partially completed paths = 0") && !strings.Contains(text, "concretizing")
	return r, nil
}

func (b *bench) runLibFuzzer(t target, scratch string) (r result, err error) {
	fuzzer := filepath.Join(scratch, "fuzzer")
	if err := b.clang(append(b.tools.LinkFlags(), "-g", "-O1", "-fno-builtin", "-fsanitize=fuzzer,address,undefined",
		"-fno-sanitize-recover=all", t.path, "-o", fuzzer)...); err != nil {
		return r, err
	}
	env := []string{"ASAN_SYMBOLIZER_PATH=" + b.tools.Bin("llvm-symbolizer"), "ASAN_OPTIONS=handle_abort=1"}
	text, err := output(scratch, env, fuzzer, "-seed=1", "-max_len=64", fmt.Sprintf("-max_total_time=%.0f", b.limit.Seconds()))
	if strings.Contains(text, "SUMMARY:") {
		r.judge(text, t.defect)
	}
	return r, err
}

// codeLines counts the lines that are neither blank nor only a comment.
func codeLines(paths ...string) (int, error) {
	count := 0
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			return 0, err
		}
		for line := range strings.Lines(string(text)) {
			if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "//") {
				count++
			}
		}
	}
	return count, nil
}
