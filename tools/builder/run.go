package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"time"

	"github.com/spf13/pflag"

	"rules_hunt/tools/internal/outdir"
	"rules_hunt/tools/internal/pipeline"
	"rules_hunt/tools/internal/report"
)

// runStep is a <name>.run target. It hunts for a given time, outside Bazel's cache, and goes on
// from where the last such run ended.
type runStep struct {
	Parts []struct {
		Hunt   huntStep
		Report reportStep
	}
	Suppressions string
	Test         testStep
}

// lastRunFolder is where a target's last run keeps its report.
func lastRunFolder(label string) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("nowhere to keep the run's report: %w", err)
	}
	return filepath.Join(cache, "rules_hunt", "runs", stemOf(os.Getenv("BUILD_WORKSPACE_DIRECTORY")+label)), nil
}

// runFlags are what the user may type.
type runFlags struct {
	seconds float64
	workers int
	seed    uint32
}

func (s *runStep) run(ctx context.Context, env environment) error {
	var chosen runFlags
	flags := pflag.NewFlagSet(s.Test.Label+".run", pflag.ContinueOnError)
	flags.Float64Var(&chosen.seconds, "max-time", 60, "hunt for `SECONDS`")
	flags.IntVar(&chosen.workers, "workers", runtime.NumCPU(), "use `N` processors")
	flags.Uint32Var(&chosen.seed, "seed", 0, "seed the search with `N` (default: a new one each time)")
	if err := flags.Parse(env.args); errors.Is(err, pflag.ErrHelp) {
		return nil
	} else if err != nil {
		return err
	}
	if !(chosen.seconds > 0 && chosen.seconds <= 1e9) || chosen.workers < 1 {
		return errors.New("--max-time and --workers must be positive")
	}
	if !flags.Changed("seed") {
		chosen.seed = rand.Uint32()
	}
	folder, err := lastRunFolder(s.Test.Label)
	if err != nil {
		return err
	}
	if env.args = flags.Args(); len(env.args) > 0 {
		return s.replayLast(ctx, env, folder)
	}
	fmt.Fprintf(os.Stderr, "Hunting in %s for up to %g s, with --seed=%d\n", s.Test.Label, chosen.seconds, chosen.seed)
	if err := s.hunt(ctx, env, chosen, folder); err != nil {
		return err
	}
	defer fmt.Println("report:", filepath.Join(folder, htmlFile))
	s.Test.Report, s.Test.ExpectedReport = folder, ""
	return s.Test.run(ctx, env)
}

func (s *runStep) replayLast(ctx context.Context, env environment, folder string) error {
	last := replayStep{Report: folder}
	for _, part := range s.Parts {
		last.Parts = append(last.Parts, part.Report)
	}
	return last.run(ctx, env)
}

// hunt replaces the report in folder. Ctrl-C ends the search, and what it has found is still reported.
func (s *runStep) hunt(ctx context.Context, env environment, chosen runFlags, folder string) error {
	scratch, err := os.MkdirTemp("", "hunt-run-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	last, err := readEarlier(folder)
	if err != nil {
		return err
	}
	modules := 0
	for _, part := range s.Parts {
		if err := eachModule(part.Hunt.Module, part.Hunt.Batched, func(_, _ string) error { modules++; return nil }); err != nil {
			return err
		}
	}
	whole := combineStep{}
	whole.Suppressions, whole.ReplayTarget, whole.Out = s.Suppressions, s.Test.Label+".run", filepath.Join(scratch, "report")
	for i, part := range s.Parts {
		search, judge := part.Hunt, part.Report
		search.Out = filepath.Join(scratch, "run"+strconv.Itoa(i))
		search.MaxSteps, search.BackstopSeconds, search.Workers, search.RandomSeed = 0, 0, chosen.workers, chosen.seed
		search.MaxTime = time.Duration(chosen.seconds * float64(time.Second) / float64(max(1, modules)))
		if search.Fuzzing != nil {
			search.Fuzzing.Corpus = append(append(search.Fuzzing.Corpus, last.corpus...), last.failing...)
		}
		if err := search.run(ctx, env); err != nil && !errors.Is(err, context.Canceled) {
			return err
		}
		judge.Runs, judge.ReplayTarget, judge.Out = []string{search.Out}, whole.ReplayTarget, whole.Out
		judge.Head.BudgetSteps, judge.Head.BudgetSeconds = 0, chosen.seconds
		if judge.Batched {
			judge.Out = search.Out + ".report"
			whole.Parts = append(whole.Parts, judge.Out)
		}
		if err := judge.run(context.WithoutCancel(ctx), env); err != nil {
			return err
		}
	}
	if len(whole.Parts) > 0 {
		if err := whole.run(ctx, env); err != nil {
			return err
		}
	}
	return outdir.Replace(folder, whole.Out)
}

// earlier is what a report's folder holds for a later hunt of a C target.
type earlier struct {
	corpus  []string // its folder, if there is one
	failing []string // the input of each reproduced finding
}

func readEarlier(folder string) (earlier, error) {
	var found earlier
	result, err := report.Read(filepath.Join(folder, jsonFile))
	if errors.Is(err, fs.ErrNotExist) {
		return found, nil
	} else if err != nil {
		return found, err
	}
	if _, err := os.Stat(filepath.Join(folder, pipeline.CorpusFolder)); err == nil {
		found.corpus = []string{filepath.Join(folder, pipeline.CorpusFolder)}
	}
	for _, finding := range result.Findings {
		if finding.Replay == report.ReplayReproduced && finding.InputFile != "" {
			found.failing = append(found.failing, filepath.Join(folder, finding.InputFile))
		}
	}
	return found, nil
}
