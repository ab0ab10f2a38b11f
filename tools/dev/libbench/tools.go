package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"rules_hunt/tools/internal/report"
)

// The peers' names.
const (
	libFuzzer    = "libfuzzer"
	valueProfile = "value-profile"
	afl          = "afl"
)

type peer struct {
	builds []build
	run    func(*bench, trial) (harvest, error)
}

var peers = map[string]*peer{
	libFuzzer:    {[]build{forLibFuzzer}, libFuzzerWith("-use_value_profile=0")},
	valueProfile: {[]build{forLibFuzzer}, libFuzzerWith("-use_value_profile=1")},
	afl:          {[]build{forAFL, forCmpLog}, (*bench).runAFL},
}

// A trial is one run of one tool.
type trial struct {
	library
	limit      time.Duration
	seed, core int
	out        string
}

const anyCore = -1

// A harvest is the files of input that a trial has left.
type harvest struct {
	corpus, failing []string
	findings        []string // in hunt's words
}

func (t trial) files(pattern string) []string {
	paths, _ := filepath.Glob(filepath.Join(t.out, pattern)) // the patterns are well-formed
	return paths
}

func (b *bench) rivals() []string { return slices.Concat([]string{"hunt"}, b.peers) }

// compete runs each of the rivals on a library, and returns what assess makes of each run of each.
func compete[T any](b *bench, l library, limit time.Duration, assess func(trial, harvest) (T, error)) ([][]T, error) {
	results := make([][]T, len(b.rivals()))
	for i := range results {
		results[i] = make([]T, b.runs)
	}
	var group errgroup.Group
	for run := range b.runs {
		for i, tool := range b.rivals() {
			t := trial{library: l, limit: limit, seed: run + 1, core: <-b.cores, out: b.path(l, fmt.Sprintf("%s.%d", tool, run))}
			start := (*bench).runHunt
			if i > 0 {
				start = peers[tool].run
			}
			group.Go(func() error {
				defer func() { b.cores <- t.core }()
				if err := cmp.Or(os.RemoveAll(t.out), os.MkdirAll(t.out, 0o755)); err != nil {
					return err
				}
				got, err := start(b, t)
				if err == nil {
					results[i][run], err = assess(t, got)
				}
				return err
			})
		}
	}
	return results, group.Wait()
}

func (t trial) command(dir, program string, args ...string) *exec.Cmd {
	if t.core != anyCore {
		program, args = "taskset", slices.Concat([]string{"--cpu-list", fmt.Sprint(t.core), program}, args)
	}
	cmd := exec.Command(program, args...)
	cmd.Dir = dir
	return cmd
}

func (b *bench) runHunt(t trial) (harvest, error) {
	flags := []string{"--workers=1", "--quiet", "--no-html", "--out", t.out, fmt.Sprint("--max-time=", t.limit.Seconds())}
	cmd := t.command(t.Dir, b.hunt, slices.Concat(t.Sources, t.Flags, flags)...)
	cmd.Env = append(os.Environ(), "BUILD_WORKING_DIRECTORY=")
	if text, err := cmd.CombinedOutput(); err != nil && cmd.ProcessState.ExitCode() != 1 {
		return harvest{}, fmt.Errorf("hunt: %w\n%s", err, text)
	}
	result, err := report.Read(filepath.Join(t.out, "report.json"))
	if err != nil {
		return harvest{}, err
	}
	got := harvest{corpus: t.files("corpus/*")}
	for _, f := range result.Findings {
		got.findings = append(got.findings, fmt.Sprintf("%s:%s:%d (%s)", f.Class, filepath.Base(f.File), f.Line, f.Replay.Words()))
		if f.InputFile != "" {
			got.failing = append(got.failing, filepath.Join(t.out, f.InputFile))
		}
	}
	return got, nil
}

// libFuzzerWith starts libFuzzer again after each crash, until the time is up.
func libFuzzerWith(flag string) func(*bench, trial) (harvest, error) {
	return func(b *bench, t trial) (harvest, error) {
		inputs := filepath.Join(t.out, "corpus")
		if err := os.Mkdir(inputs, 0o755); err != nil {
			return harvest{}, err
		}
		for end, start := time.Now().Add(t.limit), 0; time.Until(end) > time.Second/2; start++ {
			cmd := t.command(t.out, b.path(t.library, forLibFuzzer.name), inputs, flag, "-timeout=5", "-close_fd_mask=3",
				fmt.Sprint("-seed=", t.seed<<16+start), fmt.Sprintf("-max_total_time=%.0f", max(1, time.Until(end).Seconds()-1)))
			cmd.Env = []string{"ASAN_OPTIONS=symbolize=0", "UBSAN_OPTIONS=symbolize=0"}
			if err := cmd.Run(); cmd.ProcessState == nil {
				return harvest{}, err
			}
		}
		return harvest{corpus: t.files("corpus/*"), failing: append(t.files("crash-*"), t.files("leak-*")...)}, nil
	}
}

func (b *bench) runAFL(t trial) (harvest, error) {
	seeds := filepath.Join(t.out, "seeds")
	if err := os.Mkdir(seeds, 0o755); err != nil {
		return harvest{}, err
	}
	// AFL++ refuses to start from nothing.
	if err := os.WriteFile(filepath.Join(seeds, "seed"), []byte("\n"), 0o644); err != nil {
		return harvest{}, err
	}
	cmd := t.command(t.out, "afl-fuzz", "-i", seeds, "-o", "found", "-s", fmt.Sprint(t.seed), "-V", fmt.Sprintf("%.0f", t.limit.Seconds()),
		"-c", b.path(t.library, forCmpLog.name), "--", b.path(t.library, forAFL.name))
	cmd.Env = append(os.Environ(), "AFL_NO_UI=1", "AFL_NO_AFFINITY=1", "AFL_SKIP_CPUFREQ=1", "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES=1")
	if text, err := cmd.CombinedOutput(); err != nil {
		return harvest{}, fmt.Errorf("afl-fuzz: %w\n%s", err, text)
	}
	return harvest{corpus: t.files("found/default/queue/id*"), failing: t.files("found/default/crashes/id*")}, nil
}
