// Libbench measures hunt beside fuzzers and KLEE on real libraries, which are not part of this project.
//
//	libbench --hunt HUNT [--peers NAME,...] [--times 10s,30s] [--runs 3] lines|defects|exhaust SUITE.toml
//
// Each tool gets one core and starts from no input, with its build done. docs/performance.md describes
// the measures and the suite's file.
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

var measures = map[string]func(*bench, []library) error{
	"lines": (*bench).measureLines, "defects": (*bench).measureDefects, "exhaust": (*bench).measureExhaustion,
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
	if err != nil || pflag.NArg() != 2 || measures[pflag.Arg(0)] == nil || b.runs < 1 || *jobs < 1 || len(b.peers) == 0 || slices.ContainsFunc(b.peers, isUnknown) {
		pflag.Usage()
		os.Exit(2)
	}
	b.cores = make(chan int, *jobs)
	for core := range *jobs {
		b.cores <- core
	}
	if err := b.run(measures[pflag.Arg(0)], pflag.Arg(1), wanted); err != nil {
		fmt.Fprintln(os.Stderr, "libbench:", err)
		os.Exit(2)
	}
}

func (b *bench) run(measure func(*bench, []library) error, suite string, wanted *regexp.Regexp) (err error) {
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
	return measure(b, libraries)
}

func printHeader(columns ...string) {
	printRow(columns...)
	fmt.Println("|" + strings.Repeat("---|", len(columns)))
}

func printRow(cells ...string) { fmt.Println("|", strings.Join(cells, " | "), "|") }

func median[T cmp.Ordered](values []T) T { return slices.Sorted(slices.Values(values))[len(values)/2] }

// ratios holds a figure for each library, by whether that is set aside.
type ratios map[bool][]float64

func (r ratios) print() {
	for i, group := range []string{"Libraries that may be profiled", "Libraries set aside"} {
		list, sum := r[i == 1], 0.0
		for _, ratio := range list {
			sum += math.Log(ratio)
		}
		if len(list) > 0 {
			fmt.Printf("\n%s: geometric mean %.2f, least %.2f\n", group, math.Exp(sum/float64(len(list))), slices.Min(list))
		}
	}
}
