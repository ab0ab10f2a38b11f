package main

import (
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"rules_hunt/tools/internal/engine/exec"
	"rules_hunt/tools/internal/engine/search"
	"rules_hunt/tools/internal/engine/solver"
	"rules_hunt/tools/internal/ktest"
	"rules_hunt/tools/internal/outcome"
)

// A command is a parsed command line.
type command struct {
	exec.Options
	module, outputDir     string
	maxTime               time.Duration
	progress              bool
	cpuProfile, queryFile string
	disassemble, legs     bool
}

const usage = `Usage: symex [flags] MODULE [ARG...]

Explores every path of a .ll or .bc module, and writes KLEE's output directory.
HUNT_LLVM names the LLVM prefix, and HUNT_Z3 the Z3 library if it is elsewhere.

`

// parse reads the command line. After --help, it returns pflag.ErrHelp.
func parse(arguments []string, help io.Writer) (*command, error) {
	c := &command{}
	flags := pflag.NewFlagSet("symex", pflag.ContinueOnError)
	flags.SortFlags = false
	flags.Usage = func() { fmt.Fprint(help, usage, flags.FlagUsages()) }

	flags.StringVar(&c.outputDir, "output-dir", "", "where to write results (default: klee-out-N beside MODULE)")
	flags.StringVar(&c.Entry, "entry-point", "main", "the function to start in")
	searchers := flags.StringSlice("search", nil, "dfs, bfs, random-path, coverage or default; several take turns")
	merge := flags.String("merge", "on", "join the sides of short branches without side effects: on or off")
	flags.IntVar(&c.Workers, "workers", 1, "threads to use; the results are the same for any number")
	shard := flags.String("shard", "0/1", "explore only part I of N, counted from 0")
	maxTime := flags.String("max-time", "0", "stop after this long, such as 90, 500ms, 30s or 2min (0: never)")
	flags.Uint64Var(&c.MaxSteps, "max-steps", 0, "stop after this many steps (0: never)")
	flags.IntVar(&c.MaxDepth, "max-depth", 0, "drop a path that forks more often than this (0: never)")
	maxMemory := flags.Uint32("max-memory", 2000, "drop paths to stay within this many MB (0: never)")
	maxStack := flags.Uint32("max-stack", 8, "the program's stack, in MB (0: no limit)")
	flags.IntVar(&c.MaxFrames, "max-stack-frames", 0, "the deepest call that is not a stack overflow (0: no limit)")
	flags.Uint64Var(&c.Solver.QueryLimit, "max-solver-steps", 0, "give up on a query after this many steps (0: the default)")
	flags.Uint32Var(&c.RandomSeed, "rng-initial-seed", 0, "the seed of the search's random choices")
	seedFiles := flags.StringArray("seed-file", nil, "a .ktest file to follow first")
	seedDirs := flags.StringArray("seed-dir", nil, "a folder of such files")
	flags.BoolVar(&c.OnlyReplaySeeds, "only-replay-seeds", false, "run the seeds and nothing else")
	flags.BoolVar(&c.Leaks, "leaks", false, "report heap blocks that are unreachable at exit")
	flags.BoolVar(&c.Uninit, "uninit", true, "report decisions that depend on uninitialised memory")
	flags.Func("pass-over", "go past the errors at CLASS:FILE:LINE without a report; repeatable", func(text string) error {
		spot, err := parseSpot(text)
		c.PassOver = append(c.PassOver, spot)
		return err
	})
	flags.BoolVar(&c.SilentAssume, "silent-klee-assume", false, "end a path quietly when a klee_assume cannot hold")
	flags.BoolVar(&c.AllErrors, "emit-all-errors", false, "write every failing path, not one for each instruction")
	flags.IntVar(&c.MaxTestsPerError, "max-tests-per-error", 0, "with --emit-all-errors, keep this many for each stack, the shortest among them (0: all)")
	flags.BoolVar(&c.OnlyCoveringNew, "only-output-states-covering-new", false, "write a passing path only if it reached new code")
	flags.BoolVar(&c.ExitOnError, "exit-on-error", false, "stop at the first error")
	flags.BoolVar(&c.Compares, "compares", false, "the module compares two versions: every error ends its inputs, and --exit-on-error ignores those of the old version")
	flags.BoolVar(&c.progress, "progress", false, `print lines "steps paths covered errors" while running`)
	flags.BoolVar(&c.legs, "legs", false, "explore in legs: read each request from stdin, and print each reply, as a line of JSON")
	flags.BoolFunc("log-searches", "print a line on stderr for each question that the solver had to search for", func(string) error {
		c.Solver.Log = log.New(os.Stderr, "search: ", 0)
		return nil
	})
	without := flags.StringSlice("solver-without", nil, "stages of the solver to leave out: "+strings.Join(solver.StageNames(), ", "))
	flags.StringVar(&c.queryFile, "save-queries", "", "write each question that needed a search to this file, as a line of JSON")
	flags.BoolVar(&c.disassemble, "disassemble", false, "print the engine's code for each function, and run nothing")
	flags.StringVar(&c.cpuProfile, "cpu-profile", "", "write a pprof profile of the engine to this file")
	for _, always := range []string{"named-seed-matching", "allow-seed-extension", "allow-seed-truncation", "ubsan-runtime"} {
		flags.Bool(always, true, "")
		flags.Lookup(always).Hidden = true
	}
	if err := flags.Parse(withTwoDashes(arguments, flags)); err != nil {
		return nil, err
	}
	if flags.NArg() == 0 {
		return nil, errors.New("no module given")
	}
	c.module = flags.Arg(0)
	c.Args = append([]string{filepath.Base(c.module)}, flags.Args()[1:]...)
	c.MaxMemory, c.MaxStack = uint64(*maxMemory)<<20, uint64(*maxStack)<<20
	if c.Workers < 1 || c.MaxDepth < 0 || c.MaxFrames < 0 || c.MaxTestsPerError < 0 {
		return nil, errors.New("--workers must be at least 1, and no limit may be negative")
	}
	var errs [6]error
	c.Strategy, errs[0] = search.Parse(*searchers)
	c.Merge, errs[1] = parseSwitch(*merge)
	c.Shard, c.Shards, errs[2] = parseShard(*shard)
	c.maxTime, errs[3] = parseTime(*maxTime)
	c.Seeds, errs[4] = readSeeds(*seedFiles, *seedDirs)
	c.Solver.Without, errs[5] = solver.ParseStages(*without...)
	return c, errors.Join(errs[:]...)
}

// withTwoDashes accepts -flag for --flag, as KLEE does.
func withTwoDashes(arguments []string, flags *pflag.FlagSet) (result []string) {
	for i, argument := range arguments {
		if argument == "--" {
			return append(result, arguments[i:]...)
		}
		if name, _, _ := strings.Cut(argument, "="); strings.HasPrefix(name, "-") && (name == "-help" || flags.Lookup(name[1:]) != nil) {
			argument = "-" + argument
		}
		result = append(result, argument)
	}
	return result
}

func parseSwitch(text string) (bool, error) {
	if text != "on" && text != "off" {
		return false, fmt.Errorf("--merge is on or off, not %q", text)
	}
	return text == "on", nil
}

func parseSpot(text string) (exec.Spot, error) {
	class, place, _ := strings.Cut(text, ":")
	colon := strings.LastIndexByte(place, ':')
	line, err := strconv.Atoi(place[colon+1:])
	if colon < 0 || err != nil || outcome.Meanings[outcome.Class(class)] == "" {
		return exec.Spot{}, errors.New("give a class of finding, a file and a line, as in memory:parse.c:12")
	}
	return exec.Spot{Class: outcome.Class(class), File: place[:colon], Line: line}, nil
}

const maxShards = 4096

func parseShard(text string) (index, count int, err error) {
	before, after, _ := strings.Cut(text, "/")
	index, err1 := strconv.Atoi(before)
	count, err2 := strconv.Atoi(after)
	if err1 != nil || err2 != nil || index < 0 || index >= count || count > maxShards {
		return 0, 0, fmt.Errorf("--shard is I/N with 0 <= I < N <= %d, not %q", maxShards, text)
	}
	return index, count, nil
}

func parseTime(text string) (time.Duration, error) {
	spelled := strings.ReplaceAll(text, "min", "m")
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		spelled += "s"
	}
	limit, err := time.ParseDuration(spelled)
	if err != nil || limit < 0 {
		return 0, fmt.Errorf("--max-time is a time such as 90, 500ms, 30s or 2min, not %q", text)
	}
	return limit, nil
}

func readSeeds(files, folders []string) (seeds []*ktest.Test, err error) {
	for _, folder := range folders {
		entries, err := os.ReadDir(folder)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if strings.HasSuffix(entry.Name(), ".ktest") {
				files = append(files, filepath.Join(folder, entry.Name()))
			}
		}
	}
	for _, file := range files {
		seed, err := ktest.Read(file)
		if err != nil {
			return nil, err
		}
		seeds = append(seeds, seed)
	}
	return seeds, nil
}
