package pipeline

import (
	"bytes"
	"context"
	"fmt"
	"os/exec"
	"slices"

	"rules_hunt/tools/internal/proc"
	"rules_hunt/tools/internal/toolchain"
)

var builtinDriver = driver{command: builtinCommand, tidy: func(string, HuntOptions) error { return nil }}

func builtinCommand(ctx context.Context, tools toolchain.Toolchain, opts HuntOptions, dir string) (*exec.Cmd, error) {
	if tools.Symex == "" || !exists(tools.Symex) {
		return nil, fmt.Errorf("no built-in engine: start this tool with `bazel run`, or set %s to the symex program", toolchain.EnvSymex)
	}
	// Enough witnesses of each failure to choose a short one from, but not one for every path.
	flags := append(sharedFlags(opts, dir), "--max-tests-per-error=32")
	if opts.Osprey {
		flags = append(flags, "--max-stack=512") // the runtime enlarges the native stack likewise
	}
	if opts.MaxSteps > 0 {
		flags = append(flags, fmt.Sprintf("--max-steps=%d", opts.MaxSteps))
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
	if opts.Leaks {
		flags = append(flags, "--leaks")
	}
	if opts.Progress != nil {
		flags = append(flags, "--progress")
	}
	cmd := proc.Command(ctx, engineGrace, tools.Symex, slices.Concat(flags, opts.ExtraFlags, []string{operand(opts.Module)})...)
	cmd.Env = []string{toolchain.EnvLLVM + "=" + tools.LLVM, toolchain.EnvZ3 + "=" + tools.Z3}
	if opts.Progress != nil {
		cmd.Stdout = &progressReader{report: opts.Progress}
	}
	return cmd, nil
}

// progressReader parses the lines that --progress prints.
type progressReader struct {
	report  func(Progress)
	partial []byte
}

func (r *progressReader) Write(data []byte) (int, error) {
	r.partial = append(r.partial, data...)
	for {
		line, rest, whole := bytes.Cut(r.partial, []byte("\n"))
		if !whole {
			return len(data), nil
		}
		r.partial = rest
		var p Progress
		if _, err := fmt.Sscan(string(line), &p.Steps, &p.Paths, &p.Covered, &p.Errors); err == nil {
			r.report(p)
		}
	}
}
