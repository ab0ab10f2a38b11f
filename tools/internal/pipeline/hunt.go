package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"rules_hunt/tools/internal/finding"
	"rules_hunt/tools/internal/outdir"
	"rules_hunt/tools/internal/proc"
	"rules_hunt/tools/internal/toolchain"
)

// HuntOptions describe one run of an engine. A zero limit is no limit, or the engine's default.
type HuntOptions struct {
	Module string // from Link, for the same engine
	Entry  string // default main
	Osprey bool   // as in LinkOptions
	Engine Engine
	Out    string // the folder to fill with the engine's output; it must be empty or absent

	MaxSteps uint64        // on KLEE, instructions
	MaxTime  time.Duration // a budget: reaching it makes the hunt incomplete
	// Backstop is a limit on time whose passing is an error, so that a result that depends on the
	// machine's speed is never cached.
	Backstop    time.Duration
	MaxDepth    int
	MaxMemoryMB int
	Workers     int

	FirstFinding bool // stop at the first error

	SeedDirs  []string // folders of .ktest files, whose paths are explored first
	OnlySeeds bool     // follow the seeds and explore nothing else
	// Shard, counted from 0, selects one of Shards disjoint parts of the path tree. KLEE cannot
	// split a hunt: its shard 0 does all of it.
	Shard, Shards int
	Leaks         bool // report blocks that are unreachable at exit; the built-in engine only

	Progress   func(Progress) // called from another goroutine as the built-in engine works; optional
	ExtraFlags []string       // given to the engine after ours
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

// driver knows how to run one engine.
type driver struct {
	// command prepares the engine to write into dir, which does not exist yet.
	command func(ctx context.Context, tools toolchain.Toolchain, opts HuntOptions, dir string) (*exec.Cmd, error)
	// tidy removes from dir whatever differs between equal runs.
	tidy func(dir string, opts HuntOptions) error
}

// Hunt explores a module. When ctx ends, the engine stops, the output is marked incomplete and the
// error is nil. It uses only the engine and its libraries.
func Hunt(ctx context.Context, tools toolchain.Toolchain, opts HuntOptions) error {
	opts.Entry = cmp.Or(opts.Entry, "main")
	if err := os.MkdirAll(opts.Out, 0o755); err != nil {
		return err
	}
	engine := builtinDriver
	if opts.Engine == KLEE {
		engine = kleeDriver
		if opts.Shard > 0 {
			return outdir.WriteFile(filepath.Join(opts.Out, finding.InfoFile), []byte(finding.IdleInfo))
		}
	}
	limited, cancel := withLimits(ctx, opts)
	defer cancel()
	// The engines insist on making their folder, and Bazel has already made ours.
	dir := filepath.Join(opts.Out, "running")
	cmd, err := engine.command(limited, tools, opts, dir)
	if err != nil {
		return err
	}
	log := &proc.Tail{Size: 4 << 10}
	cmd.Stderr = log
	start := time.Now()
	runErr := proc.Run(cmd)
	if cmd.Process == nil && limited.Err() == nil {
		return fmt.Errorf("cannot start the engine: %w", runErr)
	}
	if strings.Contains(strings.ToLower(log.String()), "no space left on device") {
		return fmt.Errorf("the engine cannot write to %s: the disk is full", opts.Out)
	}
	if err := engine.tidy(dir, opts); err != nil {
		return err
	}
	if err := moveUp(dir); err != nil {
		return err
	}

	state := cmd.ProcessState
	switch {
	case opts.Backstop > 0 && time.Since(start) >= opts.Backstop:
		return ErrBackstop
	case ctx.Err() != nil && opts.Engine != KLEE && state != nil && state.Success():
		return nil // the built-in engine has said so itself
	case ctx.Err() != nil:
		return finding.MarkIncomplete(opts.Out, finding.ReasonInterrupted)
	case limited.Err() != nil:
		return finding.MarkIncomplete(opts.Out, finding.ReasonTime)
	case runErr == nil && opts.OnlySeeds:
		return finding.MarkIncomplete(opts.Out, "only the seeds' paths were followed")
	case runErr == nil:
		return nil
	case state.Exited() && !finding.HasTests(opts.Out):
		return fmt.Errorf("the engine failed (%s):\n%s", state, lastWords(log.String()))
	}
	if err := finding.MarkIncomplete(opts.Out, "the engine crashed ("+state.String()+")"); err != nil {
		return err
	}
	return &CrashError{Cause: state.String(), Log: lastWords(log.String())}
}

// routineLine is what KLEE prints in every run.
var routineLine = regexp.MustCompile(`(?m)^(KLEE: (output directory|Using |SAT solver|Deterministic allocator|WARNING)|warning: Linking|This may cause).*\n+`)

// lastWords is the part of an engine's log that may say why it stopped.
func lastWords(log string) string { return strings.TrimSpace(routineLine.ReplaceAllString(log, "")) }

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
	// Only its test file says that KLEE cut a path at the depth limit.
	if opts.Engine != KLEE || opts.MaxDepth == 0 {
		flags = append(flags, "--only-output-states-covering-new")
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
	for _, seeds := range opts.SeedDirs {
		flags = append(flags, "--seed-dir="+seeds)
	}
	if opts.OnlySeeds {
		flags = append(flags, "--only-replay-seeds")
	}
	return flags
}
