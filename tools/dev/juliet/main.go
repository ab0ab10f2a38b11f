// Juliet measures hunt on a seeded sample of NIST's Juliet test suite, which is not part of this project.
//
//	juliet --hunt HUNT [--cases N] [--seed S] [--cxx] SUITE [-- HUNT FLAGS]
//
// It prints a line for each build that comes out wrong, and then the totals. A finding in a fixed build
// needs reading: some of those builds hold defects of other kinds.
package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/pflag"
	"golang.org/x/sync/errgroup"

	"rules_hunt/tools/internal/report"
)

var defaultWeaknesses = strings.Fields("121 122 124 126 127 190 369 401 415 416 457 476 590 680 690 761 762")

type runner struct {
	hunt, suite string
	extra       []string

	mu     sync.Mutex
	totals map[string]int
}

func main() {
	r := &runner{totals: map[string]int{}}
	pflag.StringVar(&r.hunt, "hunt", "hunt", "the hunt `binary`")
	size := pflag.Int("cases", 300, "the size of the sample")
	seed := pflag.Uint64("seed", 1, "chooses the sample")
	cxx := pflag.Bool("cxx", false, "take the C++ cases")
	weaknesses := pflag.StringSlice("cwe", defaultWeaknesses, "the weaknesses, by number")
	only := pflag.String("only", "", "run only those of the sample whose name matches this `regexp`")
	jobs := pflag.Int("jobs", 1, "how many hunts to run at once")
	pflag.Parse()
	wanted, err := regexp.Compile(*only)
	if err != nil || pflag.NArg() == 0 || *jobs < 1 {
		pflag.Usage()
		os.Exit(2)
	}
	r.suite, r.extra = pflag.Arg(0), pflag.Args()[1:]
	cases, err := list(r.suite, map[bool]string{false: "c", true: "cpp"}[*cxx], *weaknesses)
	if err != nil {
		fmt.Fprintln(os.Stderr, "juliet:", err)
		os.Exit(2)
	}
	var group errgroup.Group
	group.SetLimit(*jobs)
	for _, c := range sample(cases, *size, *seed) {
		if wanted.MatchString(c.name) {
			group.Go(func() error { return r.measure(c) })
		}
	}
	if err := group.Wait(); err != nil {
		fmt.Fprintln(os.Stderr, "juliet:", err)
		os.Exit(2)
	}
	for _, result := range slices.Sorted(maps.Keys(r.totals)) {
		fmt.Printf("%4d %s\n", r.totals[result], result)
	}
}

// measure hunts both builds of a case. The flawed build of a harmless case has no right answer.
func (r *runner) measure(c testCase) error {
	for _, flawed := range []bool{true, false} {
		if flawed && harmless.MatchString(c.name) {
			r.count(c, "flawed: left out, as it holds no defect on x86-64", "")
			continue
		}
		status, result, complaint, err := r.run(c, flawed)
		if err != nil {
			return err
		}
		build := map[bool]string{true: "flawed", false: "fixed"}[flawed]
		switch {
		case result == nil || status > 1:
			r.count(c, build+": refused", complaint)
		case flawed && status == 1:
			r.count(c, "flawed: found", "")
		case flawed:
			r.count(c, "flawed: missed, "+string(result.Verdict), describe(result))
		case result.Verdict == report.VerdictFindings:
			r.count(c, "fixed: has a finding", describe(result))
		default:
			r.count(c, "fixed: "+string(result.Verdict), "")
		}
	}
	return nil
}

func (r *runner) run(c testCase, flawed bool) (status int, result *report.Report, complaint string, err error) {
	out, err := os.MkdirTemp("", "juliet-")
	if err != nil {
		return 0, nil, "", err
	}
	defer os.RemoveAll(out)
	support := filepath.Join(r.suite, "testcasesupport")
	cmd := exec.Command(r.hunt, slices.Concat(c.files, []string{
		filepath.Join(support, "io.c"), "-I", support, "-DINCLUDEMAIN", map[bool]string{true: "-DOMITGOOD", false: "-DOMITBAD"}[flawed],
		"--json", "--no-html", "--out", out,
	}, c.flags(), r.extra)...)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	printed, err := cmd.Output()
	if cmd.ProcessState == nil {
		return 0, nil, "", err
	}
	if json.Unmarshal(printed, &result) != nil {
		result = nil
	}
	return cmd.ProcessState.ExitCode(), result, fmt.Sprintf("%.300q", stderr.String()), nil
}

func describe(result *report.Report) string {
	var parts []string
	for _, f := range result.Findings {
		parts = append(parts, fmt.Sprintf("%s:%s:%d %s (%s; %s)", f.Class, filepath.Base(f.File), f.Line, f.Replay.Words(), f.Message, f.ReplayDetail))
	}
	for _, entry := range result.Incomplete {
		parts = append(parts, entry.Reason)
	}
	return "[" + strings.Join(parts, ", ") + "]"
}

// count prints the result too, if it has a detail.
func (r *runner) count(c testCase, result, detail string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.totals[result]++
	if detail != "" {
		fmt.Printf("%s: %s: %s\n", c.name, result, detail)
	}
}
