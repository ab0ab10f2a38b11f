package pipeline

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"

	"rules_hunt/tools/internal/klee"
	"rules_hunt/tools/internal/leg"
	"rules_hunt/tools/internal/outcome"
	"rules_hunt/tools/internal/proc"
	"rules_hunt/tools/internal/toolchain"
)

func builtinCommand(ctx context.Context, tools toolchain.Toolchain, opts HuntOptions, dir string) (*exec.Cmd, error) {
	if tools.Symex == "" || !exists(tools.Symex) {
		return nil, fmt.Errorf("no built-in engine: start this tool with `bazel run`, or set %s to the symex program", toolchain.EnvSymex)
	}
	// Enough witnesses of each failure to choose a short one from, but not one for every path.
	flags := append(sharedFlags(opts, dir), "--max-tests-per-error=32", "--only-output-states-covering-new")
	if stack := runtimes[opts.Runtime].stackMB; stack > 0 {
		flags = append(flags, fmt.Sprintf("--max-stack=%d", stack))
	}
	for _, seeds := range opts.SeedDirs {
		flags = append(flags, "--seed-dir="+seeds)
	}
	if opts.MaxSteps > 0 {
		flags = append(flags, fmt.Sprintf("--max-steps=%d", opts.MaxSteps))
	}
	if opts.RandomSeed > 0 {
		flags = append(flags, fmt.Sprintf("--rng-initial-seed=%d", opts.RandomSeed))
	}
	if opts.Workers > 0 {
		flags = append(flags, fmt.Sprintf("--workers=%d", opts.Workers))
	}
	if opts.Shards > 1 {
		flags = append(flags, fmt.Sprintf("--shard=%d/%d", opts.Shard, opts.Shards))
	}
	if opts.FirstFinding {
		flags = append(flags, "--exit-on-error")
	}
	if opts.Compares {
		flags = append(flags, "--compares")
	}
	if opts.Leaks {
		flags = append(flags, "--leaks")
	}
	if opts.Progress != nil {
		flags = append(flags, "--progress")
	}
	if opts.legs != nil {
		flags = append(flags, "--legs")
	}
	cmd := proc.Command(ctx, engineGrace, tools.Symex, slices.Concat(flags, opts.ExtraFlags, []string{operand(opts.Module)})...)
	cmd.Env = []string{toolchain.EnvLLVM + "=" + tools.LLVM, toolchain.EnvZ3 + "=" + tools.Z3}
	cmd.Stdout = &lineReader{report: opts.Progress, legs: opts.legs}
	if opts.legs != nil {
		cmd.Stdin = opts.legs.requests
	}
	return cmd, nil
}

// readBuiltin takes the engine's own outcome. After a crash there is none, but the errors that it
// had written by then are in KLEE's layout.
func readBuiltin(opts HuntOptions, halt outcome.LossKind) (*outcome.Run, error) {
	if !exists(filepath.Join(opts.Out, outcome.File)) {
		return klee.Read(opts.Out, 0, halt)
	}
	run, err := outcome.Load(opts.Out)
	if err == nil && halt == outcome.LossTime {
		run.Relabel(outcome.LossInterrupted, halt) // our watchdog sent the signal
	}
	return run, err
}

// lineReader parses the lines that --progress and --legs print.
type lineReader struct {
	report  func(Progress)
	legs    *legPipes
	partial []byte
}

func (r *lineReader) Write(data []byte) (int, error) {
	r.partial = append(r.partial, data...)
	for bytes.IndexByte(data, '\n') >= 0 {
		line, rest, whole := bytes.Cut(r.partial, []byte("\n"))
		if !whole {
			break
		}
		r.partial = rest
		var p Progress
		var reply leg.Reply
		if r.legs != nil && json.Unmarshal(line, &reply) == nil {
			r.legs.replies <- reply
		} else if _, err := fmt.Sscan(string(line), &p.Steps, &p.Paths, &p.Covered, &p.Errors); err == nil && r.report != nil {
			r.report(p)
		}
	}
	return len(data), nil
}
