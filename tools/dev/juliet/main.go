// Juliet measures hunt on a seeded sample of NIST's Juliet test suite, which is not part of this project.
//
//	juliet --hunt HUNT [--cases N] [--seed S] [--cxx] SUITE [-- HUNT FLAGS]
//
// It prints a line for each build that comes out wrong, and then the totals. A finding in a fixed build
// needs reading: some of those builds hold defects of other kinds.
package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/pflag"
	"golang.org/x/sync/errgroup"

	"rules_hunt/tools/dev/rig"
	"rules_hunt/tools/internal/report"
)

var defaultWeaknesses = strings.Fields("121 122 124 126 127 190 369 401 415 416 457 476 590 680 690 761 762")

type runner struct {
	hunt, suite string
	extra       []string
	tally       rig.Tally
}

func main() {
	r := &runner{}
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
	r.tally.Print()
}

// measure hunts both builds of a case. The flawed build of a harmless case has no right answer.
func (r *runner) measure(c testCase) error {
	support := filepath.Join(r.suite, "testcasesupport")
	for _, flawed := range []bool{true, false} {
		build, omitted := "fixed", "-DOMITBAD"
		if flawed {
			build, omitted = "flawed", "-DOMITGOOD"
		}
		count := func(result, detail string) { r.tally.Count(c.name, build+": "+result, detail) }
		if flawed && harmless.MatchString(c.name) {
			count("left out, as it holds no defect on x86-64", "")
			continue
		}
		common := []string{filepath.Join(support, "io.c"), "-I", support, "-DINCLUDEMAIN", omitted}
		hunted, err := rig.Hunt(r.hunt, slices.Concat(c.files, common, c.flags(), r.extra)...)
		switch result := hunted.Report; {
		case err != nil:
			return err
		case result == nil:
			count("refused", hunted.Complaint)
		case flawed && hunted.Status == 1:
			count("found", "")
		case flawed:
			count("missed, "+string(result.Verdict), rig.Describe(result))
		case result.Verdict == report.VerdictFindings:
			count("has a finding", rig.Describe(result))
		default:
			count(string(result.Verdict), "")
		}
	}
	return nil
}
