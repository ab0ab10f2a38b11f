package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"rules_hunt/tools/internal/klee"
	"rules_hunt/tools/internal/ktest"
	"rules_hunt/tools/internal/outcome"
	"rules_hunt/tools/internal/proc"
	"rules_hunt/tools/internal/toolchain"
)

// HuntOptions describe one run of an engine. A zero limit is no limit, or the engine's default.
type HuntOptions struct {
	Module string // from Link, for the same engine
	// LongModule, from the same Link, lets Explore go on past the bound on streams; optional.
	LongModule string
	Entry      string // default main
	Runtime    Runtime
	Engine     Engine
	Out        string // the folder to fill with the engine's output; it must be empty or absent

	MaxSteps uint64        // on KLEE, instructions
	MaxTime  time.Duration // a budget: reaching it makes the hunt incomplete
	// Backstop is a limit on time whose passing is an error, so that a result that depends on the
	// machine's speed is never cached.
	Backstop    time.Duration
	MaxDepth    int
	MaxMemoryMB int
	Workers     int

	RandomSeed   uint32 // sends the search down other paths first
	FirstFinding bool   // stop at the first error

	SeedDirs  []string      // folders of .ktest files, whose paths are explored first
	Seeds     []*ktest.Test `json:"-"` // more of those
	LongSeeds []*ktest.Test `json:"-"` // likewise, for LongModule
	OnlySeeds bool          // follow the seeds and explore nothing else
	// Shard, counted from 0, selects one of Shards disjoint parts of the path tree. With an engine
	// that cannot split a hunt, shard 0 does all of it.
	Shard, Shards int
	Leaks         bool // report blocks that are unreachable at exit; the built-in engine only
	Compares      bool // the module runs two versions, and a failure of the old one is no finding

	Progress   func(Progress) // called from another goroutine as the built-in engine works; optional
	ExtraFlags []string       // given to the engine after ours

	legs *legPipes // set for an engine that explores in legs
}

// Progress is the state of a running hunt.
type Progress struct {
	Steps, Paths, Covered, Errors uint64
}

// CrashError says that the engine died while it was exploring. Its output folder holds the
// findings made until then, marked incomplete, and can be given to Report.
type CrashError struct {
	Cause string
	Log   string // the end of what the engine printed
}

func (e *CrashError) Error() string {
	return strings.TrimSpace("the engine crashed (" + e.Cause + ")\n" + e.Log)
}

// ErrBackstop is the error of a hunt that ran past HuntOptions.Backstop.
var ErrBackstop = errors.New("the hunt ran past its wall-clock backstop; lower max_steps, or split it with shard_count")

const (
	// engineGrace is how long an interrupted engine has to write its summary.
	engineGrace = 5 * time.Second
	// overrun is how long past MaxTime an engine may stay in a solver query.
	overrun = 3 * time.Second
)

// Hunt runs an engine once, and saves the outcome in Out beside the engine's files. When ctx ends,
// the engine stops, the outcome says so and the error is nil. After a *CrashError there is an
// outcome too. It uses only the engine and its libraries.
func Hunt(ctx context.Context, tools toolchain.Toolchain, opts HuntOptions) (*outcome.Run, error) {
	opts.Entry = cmp.Or(opts.Entry, "main")
	if err := os.MkdirAll(opts.Out, 0o755); err != nil {
		return nil, err
	}
	engine := opts.Engine.Traits()
	if opts.Shard > 0 && !engine.Shards {
		idle := &outcome.Run{}
		return idle, idle.Save(opts.Out)
	}
	if len(opts.Seeds) > 0 {
		folder, err := os.MkdirTemp("", "hunt-seeds-")
		if err != nil {
			return nil, err
		}
		defer os.RemoveAll(folder)
		for i, seed := range opts.Seeds {
			if err := os.WriteFile(filepath.Join(folder, fmt.Sprintf("seed%06d.ktest", i)), seed.Encode(), 0o644); err != nil {
				return nil, err
			}
		}
		opts.SeedDirs = append(slices.Clone(opts.SeedDirs), folder)
	}
	halt, runErr := runEngine(ctx, tools, opts)
	if crash := (*CrashError)(nil); runErr != nil && !errors.As(runErr, &crash) {
		return nil, runErr
	}
	run, err := engine.read(opts, halt)
	if err != nil {
		return nil, err
	}
	if opts.OnlySeeds {
		run.Lose(outcome.Loss{Kind: outcome.LossSeedsOnly})
	}
	return run, errors.Join(runErr, run.Save(opts.Out))
}

// runEngine fills Out, and says why the engine did not end by itself, if it did not.
func runEngine(ctx context.Context, tools toolchain.Toolchain, opts HuntOptions) (halt outcome.LossKind, err error) {
	limited, cancel := withLimits(ctx, opts)
	defer cancel()
	// The engines insist on making their folder, and Bazel has already made ours.
	dir := filepath.Join(opts.Out, "running")
	cmd, err := opts.Engine.Traits().command(limited, tools, opts, dir)
	if err != nil {
		return "", err
	}
	log := &proc.Tail{Size: 4 << 10}
	cmd.Stderr = log
	start := time.Now()
	runErr := proc.Run(cmd)
	if cmd.Process == nil && limited.Err() == nil {
		return "", fmt.Errorf("cannot start the engine: %w", runErr)
	}
	if strings.Contains(strings.ToLower(log.String()), syscall.ENOSPC.Error()) {
		return "", fmt.Errorf("the engine cannot write to %s: the disk is full", opts.Out)
	}
	if err := moveUp(dir); err != nil {
		return "", err
	}
	switch state := cmd.ProcessState; {
	case opts.Backstop > 0 && time.Since(start) >= opts.Backstop:
		return "", ErrBackstop
	case ctx.Err() != nil:
		return outcome.LossInterrupted, nil
	case limited.Err() != nil:
		return outcome.LossTime, nil
	case runErr == nil:
		return "", nil
	case state.Exited() && !klee.HasTests(opts.Out):
		return "", fmt.Errorf("the engine failed (%s):\n%s", state, klee.LastWords(log.String()))
	default:
		return outcome.LossCrash, &CrashError{Cause: state.String(), Log: klee.LastWords(log.String())}
	}
}

// withLimits is the watchdog of both engines.
func withLimits(ctx context.Context, opts HuntOptions) (context.Context, context.CancelFunc) {
	limit := opts.Backstop
	if opts.MaxTime > 0 && (limit == 0 || opts.MaxTime+overrun < limit) {
		limit = opts.MaxTime + overrun
	}
	if limit == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, limit)
}

// moveUp replaces a folder with its files.
func moveUp(dir string) error {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	for _, entry := range entries {
		if err := os.Rename(filepath.Join(dir, entry.Name()), filepath.Join(filepath.Dir(dir), entry.Name())); err != nil {
			return err
		}
	}
	return os.Remove(dir)
}

// sharedFlags are the flags that both engines spell alike.
func sharedFlags(opts HuntOptions, dir string) []string {
	flags := []string{
		"--output-dir=" + dir, "--entry-point=" + opts.Entry,
		// Left to itself, an engine reports two failures that share a helper only once.
		"--emit-all-errors",
	}
	if opts.MaxTime > 0 {
		flags = append(flags, fmt.Sprintf("--max-time=%dms", max(1, opts.MaxTime.Milliseconds())))
	}
	if opts.MaxDepth > 0 {
		flags = append(flags, fmt.Sprintf("--max-depth=%d", opts.MaxDepth))
	}
	if opts.MaxMemoryMB > 0 {
		flags = append(flags, fmt.Sprintf("--max-memory=%d", opts.MaxMemoryMB))
	}
	if opts.OnlySeeds {
		flags = append(flags, "--only-replay-seeds")
	}
	return flags
}
