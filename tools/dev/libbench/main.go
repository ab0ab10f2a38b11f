// Libbench measures hunt beside fuzzers on real libraries, which are not part of this project.
//
//	libbench --hunt HUNT [--peers NAME,...] [--times 10s,30s] [--runs 3] SUITE.toml
//
// Each tool gets one core and starts from no input, with its build done. One coverage build then counts
// the lines that each tool's inputs reach. docs/performance.md describes the suite's file.
package main

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"
	"golang.org/x/sync/errgroup"

	"rules_hunt/tools/internal/toolchain"
)

type bench struct {
	tools toolchain.Toolchain
	hunt  string
	work  string // keeps the builds
	peers []string
	times []time.Duration
	runs  int
	cores chan int // the free ones
}

func main() {
	var b bench
	pflag.StringVar(&b.hunt, "hunt", os.Getenv("HUNT_BIN"), "the hunt `PROGRAM`")
	pflag.StringVar(&b.work, "work", "", "keep the peers' builds and the last outputs in `DIR`")
	pflag.StringSliceVar(&b.peers, "peers", []string{libFuzzer, valueProfile, afl}, "the fuzzers to run")
	pflag.DurationSliceVar(&b.times, "times", []time.Duration{10 * time.Second, 30 * time.Second}, "the budgets to measure")
	pflag.IntVar(&b.runs, "runs", 3, "report the median of `N` runs")
	only := pflag.String("only", "", "take only the libraries whose name matches this `regexp`")
	jobs := pflag.Int("jobs", 1, "how many cores to use, each for one tool at a time")
	pflag.Parse()
	wanted, err := regexp.Compile(*only)
	isUnknown := func(name string) bool { return peers[name] == nil }
	if err != nil || pflag.NArg() != 1 || b.runs < 1 || *jobs < 1 || len(b.peers) == 0 || slices.ContainsFunc(b.peers, isUnknown) {
		pflag.Usage()
		os.Exit(2)
	}
	b.cores = make(chan int, *jobs)
	for core := range *jobs {
		b.cores <- core
	}
	if err := b.run(pflag.Arg(0), wanted); err != nil {
		fmt.Fprintln(os.Stderr, "libbench:", err)
		os.Exit(2)
	}
}

func (b *bench) run(suite string, wanted *regexp.Regexp) (err error) {
	if b.tools, err = toolchain.FromEnv(); err != nil {
		return err
	}
	if b.work == "" {
		if b.work, err = os.MkdirTemp("", "libbench-"); err != nil {
			return err
		}
		defer os.RemoveAll(b.work)
	}
	libraries, err := readSuite(suite, wanted)
	if err != nil {
		return err
	}
	fmt.Printf("| Library | Time | hunt | %s | Ratio to the best | Findings |\n|%s\n", strings.Join(b.peers, " | "), strings.Repeat("---|", 5+len(b.peers)))
	ratios := map[bool][]float64{}
	for _, l := range libraries {
		if err := b.prepare(l); err != nil {
			return fmt.Errorf("%s: %w", l.Name, err)
		}
		var ratio float64
		for _, limit := range b.times {
			if ratio, err = b.row(l, limit); err != nil {
				return fmt.Errorf("%s: %w", l.Name, err)
			}
		}
		ratios[l.Aside] = append(ratios[l.Aside], ratio)
	}
	for i, group := range []string{"Libraries that may be profiled", "Libraries set aside"} {
		if list := ratios[i == 1]; len(list) > 0 {
			fmt.Printf("\n%s, at the last time: geometric mean %.2f, least %.2f\n", group, geometricMean(list), slices.Min(list))
		}
	}
	return nil
}

// row prints the median lines of each tool, and returns the ratio of ours to the best peer's.
func (b *bench) row(l library, limit time.Duration) (float64, error) {
	lines := make([][]int, 1+len(b.peers))
	for i := range lines {
		lines[i] = make([]int, b.runs)
	}
	findings := make([][]string, b.runs)
	var group errgroup.Group
	for run := range b.runs {
		for i, tool := range slices.Concat([]string{"hunt"}, b.peers) {
			t := trial{library: l, limit: limit, seed: run + 1, core: <-b.cores, out: b.path(l, fmt.Sprintf("%s.%d", tool, run))}
			group.Go(func() (err error) {
				defer func() { b.cores <- t.core }()
				var inputs string
				if err := cmp.Or(os.RemoveAll(t.out), os.MkdirAll(t.out, 0o755)); err != nil {
					return err
				}
				if i == 0 {
					inputs, findings[run], err = b.runHunt(t)
				} else {
					inputs, err = peers[tool].run(b, t)
				}
				if err == nil {
					lines[i][run], err = b.linesReached(l, inputs, t.out)
				}
				return err
			})
		}
	}
	if err := group.Wait(); err != nil {
		return 0, err
	}
	var medians []int
	var cells []string
	for _, counts := range lines {
		slices.Sort(counts)
		medians, cells = append(medians, counts[b.runs/2]), append(cells, fmt.Sprint(counts[b.runs/2]))
	}
	ratio := float64(medians[0]) / float64(slices.Max(medians[1:]))
	found := slices.Compact(slices.Sorted(slices.Values(slices.Concat(findings...))))
	fmt.Printf("| %s | %s | %s | %.2f | %s |\n", l.Name, limit, strings.Join(cells, " | "), ratio, strings.Join(found, ", "))
	return ratio, nil
}

func geometricMean(values []float64) float64 {
	sum := 0.0
	for _, value := range values {
		sum += math.Log(value)
	}
	return math.Exp(sum / float64(len(values)))
}
