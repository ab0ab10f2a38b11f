// Package pipeline holds the steps of a hunt. Each is a function from files to files, so the rules
// run one in each Bazel action, and the command line tool calls the same ones in order:
//
//	Lower or CompileC → Link → ClosedCheck → Explore → Report
//
// BuildRuntime makes the runtime that Link and BuildNative draw on. Report replays each finding on
// a binary from BuildNative.
//
// Given relative paths and a budget in steps, every step writes the same bytes wherever it runs,
// and needs no environment variable. Each uses only the tools that its comment names.
package pipeline

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"rules_hunt/tools/internal/proc"
	"rules_hunt/tools/internal/toolchain"
)

// Bounds of a stream's length.
const (
	DefaultInputBytes = 64
	MaxInputBytes     = 4096
)

// ProgramError says that the user's program is at fault: it does not compile or link.
type ProgramError struct {
	Text string // the compiler's diagnostics
}

func (e *ProgramError) Error() string { return strings.TrimRight(e.Text, "\n") }

// toolFailure is an LLVM tool's refusal of its input.
type toolFailure struct {
	tool, output string
}

func (e *toolFailure) Error() string { return e.tool + " failed:\n" + strings.TrimSpace(e.output) }

func isRefusal(err error) bool {
	var failure *toolFailure
	return errors.As(err, &failure)
}

// blameProgram turns a tool's refusal into a ProgramError, and leaves other errors alone.
func blameProgram(err error) error {
	if failure := (*toolFailure)(nil); errors.As(err, &failure) {
		return &ProgramError{Text: failure.output}
	}
	return err
}

// invocation is one run of an LLVM tool.
type invocation struct {
	tool  string
	args  []string
	dir   string
	stdin []byte
	tmp   string // a folder for its temporary files, which it leaves behind if it is stopped
}

// run returns what the tool printed on standard output.
func (in invocation) run(ctx context.Context, tools toolchain.Toolchain) ([]byte, error) {
	var stdout bytes.Buffer
	stderr := &proc.Tail{Size: 64 << 10}
	cmd := proc.Command(ctx, 0, tools.Bin(in.tool), in.args...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = in.dir, bytes.NewReader(in.stdin), &stdout, stderr
	cmd.Env = []string{"TMPDIR=" + cmp.Or(in.tmp, os.TempDir()), "SOURCE_DATE_EPOCH=0"} // which fixes __DATE__
	err := proc.Run(cmd)
	var exit *exec.ExitError
	switch {
	case err == nil:
		return stdout.Bytes(), nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("the LLVM toolchain has no %s; set %s to a whole LLVM 19 prefix", cmd.Path, toolchain.EnvLLVM)
	case strings.Contains(stderr.String(), "No space left on device"):
		return nil, fmt.Errorf("%s cannot write its output: the disk is full", in.tool)
	case errors.As(err, &exit) && exit.Exited():
		return nil, &toolFailure{in.tool, strings.ReplaceAll(stderr.String(), cmd.Path+": ", "")}
	}
	return nil, fmt.Errorf("%s: %w", in.tool, err)
}

// operand keeps a file name that starts with a dash or an at sign from being read as an option.
func operand(path string) string {
	if strings.HasPrefix(path, "-") || strings.HasPrefix(path, "@") {
		return "." + string(filepath.Separator) + path
	}
	return path
}

func operands(paths []string) []string {
	safe := make([]string, len(paths))
	for i, path := range paths {
		safe[i] = operand(path)
	}
	return safe
}
