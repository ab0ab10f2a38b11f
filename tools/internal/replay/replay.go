// Package replay runs a native binary on a witness, and judges whether it fails as the engine said.
//
// The binary is the user's program. It gets limits on time, memory and output, no variable but
// those of its Setting, no network, and a scratch folder to which its writes are confined.
package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"rules_hunt/tools/internal/ktest"
	"rules_hunt/tools/internal/proc"
	"rules_hunt/tools/internal/witness"
)

// Limits bound one run. A zero field takes its default.
type Limits struct {
	Time        time.Duration
	MemoryMB    int
	OutputBytes int64 // of standard output and error together, and of each file written
}

// DefaultLimits are far above what a path that an engine has finished needs.
var DefaultLimits = Limits{Time: 10 * time.Second, MemoryMB: 2560, OutputBytes: 64 << 20}

// Options describe one run.
type Options struct {
	Binary     string // an absolute path
	Args       []string
	Witness    *ktest.Test
	Symbolizer string // llvm-symbolizer's absolute path; without it, no line is checked
	Leaks      bool   // look for leaks at exit
	Limits     Limits
	Setting    Setting
	// KeepHandlers lets the program handle a fatal signal. Otherwise the signal is reported at once.
	KeepHandlers bool
	// Stdout and Stderr get a copy of the program's output; optional.
	Stdout, Stderr io.Writer
}

// Limit names one of Limits, for people too.
type Limit string

// The limits that a run can pass, beside that on time.
const (
	MemoryLimit Limit = "memory"
	OutputLimit Limit = "output"
)

// Outcome is how a run ended.
type Outcome struct {
	ExitCode int            // -1 after a signal
	Signal   syscall.Signal // zero after an exit
	Stderr   string         // its last part
	TimedOut bool
	Exceeded Limit
	// Undefined is the symbol for want of which the loader stopped the program, if it did.
	Undefined string
	Limits    Limits

	failures []Failure
}

// ErrInterrupted is the error of a replay whose context ended.
var ErrInterrupted = errors.New("the hunt was interrupted before the replay ended")

// CannotRunError says that a replay could not be built or run, so that nothing is known of its witness.
type CannotRunError struct{ Cause error }

func (e *CannotRunError) Error() string { return "the replay could not run: " + e.Cause.Error() }
func (e *CannotRunError) Unwrap() error { return e.Cause }

// Run runs the binary once. Its error is ErrInterrupted or a *CannotRunError.
func Run(ctx context.Context, opts Options) (*Outcome, error) {
	outcome, err := run(ctx, opts)
	switch {
	case ctx.Err() != nil:
		return nil, ErrInterrupted
	case err != nil:
		return nil, &CannotRunError{err}
	}
	return outcome, nil
}

func run(ctx context.Context, opts Options) (*Outcome, error) {
	limits := Limits{
		Time:        cmp.Or(opts.Limits.Time, DefaultLimits.Time),
		MemoryMB:    cmp.Or(opts.Limits.MemoryMB, DefaultLimits.MemoryMB),
		OutputBytes: cmp.Or(opts.Limits.OutputBytes, DefaultLimits.OutputBytes),
	}
	scratch, err := os.MkdirTemp("", "hunt-replay-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	if scratch, err = filepath.Abs(scratch); err != nil {
		return nil, err
	}
	if err := stage(scratch, opts.Witness); err != nil {
		return nil, err
	}
	stdin, err := os.Open(filepath.Join(scratch, stdinFile))
	if err != nil {
		return nil, err
	}
	defer stdin.Close()

	limited, cancel := context.WithTimeout(ctx, limits.Time)
	defer cancel()
	budget := &outputBudget{limit: limits.OutputBytes, stop: cancel}
	stderr, reports := &proc.Tail{Size: 256 << 10}, &reportReader{}
	cmd := proc.Command(limited, 0, opts.Binary, opts.Args...)
	cmd.Dir, cmd.Env, cmd.Stdin = filepath.Join(scratch, workFolder), environment(scratch, opts, limits), stdin
	cmd.Stdout = io.MultiWriter(budget, cmp.Or(opts.Stdout, io.Discard))
	cmd.Stderr = io.MultiWriter(budget, stderr, reports, cmp.Or(opts.Stderr, io.Discard))
	wait, err := opts.Setting.Start(cmd)
	if err != nil {
		return nil, fmt.Errorf("cannot start the native program: %w", err)
	}
	// This fails only if the program has already ended. The sanitizers turn core dumps off themselves.
	_ = unix.Prlimit(cmd.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: uint64(limits.OutputBytes), Max: uint64(limits.OutputBytes)}, nil)
	_ = wait() // the status says how it ended

	outcome := &Outcome{ExitCode: cmd.ProcessState.ExitCode(), Stderr: stderr.String(), Limits: limits}
	if status := cmd.ProcessState.Sys().(syscall.WaitStatus); status.Signaled() {
		outcome.Signal = status.Signal()
	}
	switch {
	case budget.spent.Load() > limits.OutputBytes || outcome.Signal == syscall.SIGXFSZ:
		outcome.Exceeded = OutputLimit
	case strings.Contains(outcome.Stderr, "Sanitizer: hard rss limit exhausted"):
		outcome.Exceeded = MemoryLimit
	case limited.Err() != nil && outcome.Signal == syscall.SIGKILL:
		outcome.TimedOut = true
	case outcome.Signal != 0:
		reports.endBy(outcome.Signal)
	case outcome.ExitCode == loaderExit:
		if match := undefinedSymbol.FindStringSubmatch(outcome.Stderr); match != nil {
			outcome.Undefined = match[1]
		}
	}
	outcome.failures = reports.failures
	if complaint := breakdown.FindString(outcome.Stderr); complaint != "" && outcome.ExitCode > 0 && len(outcome.failures) == 0 {
		return nil, errors.New(complaint)
	}
	return outcome, nil
}

// loaderExit is the status with which the dynamic loader gives up.
const loaderExit = 127

var (
	undefinedSymbol = regexp.MustCompile(`symbol lookup error: .*: undefined symbol: (\S+)`)
	// breakdown is how the loader or a sanitizer says that it cannot work on this machine.
	breakdown = regexp.MustCompile(`error while loading shared libraries: .*|Shadow memory range interleaves.*|` +
		`\w+Sanitizer(:? CHECK failed| has encountered a fatal error| can not mmap| failed to allocate .* \(error code).*`)
)

// The scratch folder's entries. The program runs in workFolder, so no recorded file can take the others' place.
const (
	witnessFile = "witness.ktest"
	stdinFile   = "stdin"
	workFolder  = "work"
)

// stage writes the witness, its standard input and its files.
func stage(scratch string, test *ktest.Test) error {
	env, err := witness.Decode(test)
	if err != nil {
		return fmt.Errorf("the witness is corrupt: %w", err)
	}
	work := filepath.Join(scratch, workFolder)
	if err := errors.Join(
		os.Mkdir(work, 0o755),
		os.WriteFile(filepath.Join(scratch, witnessFile), test.Encode(), 0o644),
		os.WriteFile(filepath.Join(scratch, stdinFile), env.Stdin, 0o644),
	); err != nil {
		return err
	}
	for _, file := range env.Files {
		if file.Missing || !filepath.IsLocal(file.Path) {
			continue
		}
		// The harness serves each file from the witness. This copy is for calls that go around the
		// harness, so a name that no disk can hold does not stop the replay.
		path := filepath.Join(work, file.Path)
		if os.MkdirAll(filepath.Dir(path), 0o755) == nil {
			_ = os.WriteFile(path, []byte(file.Bytes), 0o644)
		}
	}
	return nil
}

func environment(scratch string, opts Options, limits Limits) []string {
	common := fmt.Sprintf("print_stacktrace=1:color=never:exitcode=%d:hard_rss_limit_mb=%d:allocator_may_return_null=1:stack_trace_format='%s'",
		sanitizerExit, limits.MemoryMB, frameFormat)
	handling := "2" // the sanitizer's handler cannot be replaced
	if opts.KeepHandlers {
		handling = "1"
	}
	for _, signal := range []string{"segv", "sigbus", "sigfpe", "sigill", "sigtrap", "abort"} {
		common += ":handle_" + signal + "=" + handling
	}
	if opts.Symbolizer == "" {
		common += ":symbolize=0"
	}
	return []string{
		"KTEST_FILE=" + filepath.Join(scratch, witnessFile),
		"ASAN_SYMBOLIZER_PATH=" + opts.Symbolizer, "MSAN_SYMBOLIZER_PATH=" + opts.Symbolizer,
		// Reading the host's debug files for glibc would take longer than the rest of the replay.
		"LLVM_SYMBOLIZER_OPTS=--no-debuginfod --debug-file-directory=/nonexistent",
		fmt.Sprintf("ASAN_OPTIONS=%s:detect_leaks=%t:detect_stack_use_after_return=1", common, opts.Leaks),
		"MSAN_OPTIONS=" + common + ":halt_on_error=0",
		"UBSAN_OPTIONS=" + common + ":halt_on_error=0:report_error_type=1",
	}
}

// outputBudget stops a program that prints too much.
type outputBudget struct {
	limit int64
	spent atomic.Int64
	stop  func()
}

func (b *outputBudget) Write(p []byte) (int, error) {
	if b.spent.Add(int64(len(p))) > b.limit {
		b.stop()
		return 0, io.ErrShortWrite
	}
	return len(p), nil
}
