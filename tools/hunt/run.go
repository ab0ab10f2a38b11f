package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"syscall"

	"github.com/spf13/pflag"

	"rules_hunt/tools/internal/fuzzimport"
	"rules_hunt/tools/internal/ktest"
	"rules_hunt/tools/internal/osprey"
	"rules_hunt/tools/internal/pipeline"
	"rules_hunt/tools/internal/replay"
	"rules_hunt/tools/internal/report"
	"rules_hunt/tools/internal/selection"
)

// nativeRun is one use of the run command.
type nativeRun struct {
	*workspace
	shape
	imports        fuzzimport.Options
	flags          *pflag.FlagSet
	witness, class string
	program        *program
	args           []string
}

func defineRun(flags *pflag.FlagSet) action {
	r := &nativeRun{flags: flags}
	flags.StringVar(&r.witness, "witness", "", "run under the sanitizers on the inputs in the .ktest `FILE`; give the flags that it was found with")
	flags.StringVar(&r.class, "class", "", "the finding's `CLASS`, if it is leak or uninit, which need other sanitizers")
	r.define(flags)
	r.imports.Flags(flags)
	flags.StringArrayVar(&r.fns.Skip, "skip-fn", nil, "the hunt left out the functions that `PATTERN` names")
	return func(operands []string) (int, error) {
		if dash := flags.ArgsLenAtDash(); dash > 0 {
			operands, r.args = operands[:dash], operands[dash:]
		}
		var err error
		if r.program, err = newProgram(operands); err != nil {
			return 0, err
		}
		if err := r.check(); err != nil {
			return 0, err
		}
		if (r.fns.Given() || len(r.sameAs) > 0) && (selection.Patterns{Only: r.fns.Only}).One() == "" {
			return 0, usageError("run takes one --fn, with the name of the function that the witness is for")
		}
		if r.fns.Given() && r.witness == "" {
			return 0, usageError("--fn needs --witness, which holds the function's arguments")
		}
		if r.workspace, err = openWorkspace(); err != nil {
			return 0, err
		}
		defer r.close()
		if r.witness != "" {
			return r.runWitness()
		}
		return r.runPlain()
	}
}

// runPlain gives the program our own input, output and environment, and returns its exit status.
func (r *nativeRun) runPlain() (int, error) {
	build := pipeline.NativeOptions{Out: r.newPath("program")}
	var links []osprey.Link
	if r.program.language == languageOsprey {
		checked, err := r.program.checkOsprey(r.dialect)
		if err != nil {
			return 0, err
		}
		module, _, err := r.lower(checked, osprey.Options{Mode: osprey.Native})
		if err != nil {
			return 0, err
		}
		build.Inputs, build.Runtime, links = []string{module}, pipeline.OspreyRuntime, checked.Links
	}
	flags := (&fuzzimport.Options{Style: fuzzimport.LibFuzzer, Defines: r.imports.Defines, Includes: r.imports.Includes}).CompileFlags()
	var err error
	if build.Code, err = r.build.code(slices.Concat(r.program.linked(), r.imports.Support), flags); err != nil {
		return 0, err
	}
	if err := build.Code.LinkLibraries(links); err != nil {
		return 0, err
	}
	if err := pipeline.BuildNative(r.ctx, r.tools, build); err != nil {
		return 0, err
	}

	// The program stays in our process group, so that it can read the terminal.
	cmd := exec.Command(build.Out, r.args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	cmd.Env = append(os.Environ(), r.build.env...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, stopSignals...)
	defer signal.Stop(signals)
	if err := cmd.Start(); err != nil {
		return 0, fmt.Errorf("cannot start the program: %w", err)
	}
	go func() {
		for received := range signals {
			_ = cmd.Process.Signal(received) // it may have ended already
		}
	}()
	var exit *exec.ExitError
	if err := cmd.Wait(); err != nil && !errors.As(err, &exit) {
		return 0, err
	}
	if status := cmd.ProcessState.Sys().(syscall.WaitStatus); status.Signaled() {
		return signalStatus(status.Signal()), nil
	}
	return cmd.ProcessState.ExitCode(), nil
}

// signalStatus is the status that a shell gives a program that a signal ended.
func signalStatus(signal syscall.Signal) int { return 128 + int(signal) }

// runWitness replays one witness as a hunt does, and shows the program's output.
func (r *nativeRun) runWitness() (int, error) {
	witness, err := ktest.Read(r.witness)
	if err != nil {
		return 0, err
	}
	replayer, err := r.witnessReplayer()
	if err != nil {
		return 0, err
	}
	replayer.Args = r.args
	defer replayer.Close()
	if replayer.Old != nil {
		return r.runBoth(replayer, witness)
	}
	outcome, err := replayer.Run(r.ctx, report.Class(r.class), replay.Options{Witness: witness, Stdout: os.Stdout, Stderr: os.Stderr})
	if err != nil {
		return 0, err
	}
	switch failure := outcome.Failure(); {
	case outcome.TimedOut:
		fmt.Fprintf(os.Stderr, "hunt: the program was still running after %s\n", outcome.Limits.Time)
	case outcome.Exceeded != "":
		fmt.Fprintf(os.Stderr, "hunt: the program passed the limit on %s\n", outcome.Exceeded)
	case failure != nil:
		fmt.Fprintf(os.Stderr, "hunt: the program failed: %s\n", report.Plain(failure.What))
	default:
		return outcome.ExitCode, nil
	}
	return exitFault, nil
}

func (r *nativeRun) witnessReplayer() (*pipeline.Replayer, error) {
	if len(r.sameAs) > 0 || r.fns.Given() && r.program.language != languageOsprey {
		return r.functionReplayer()
	}
	if r.program.language != languageOsprey {
		c, err := newCProgram(r.program, r.imports, &r.shape, r.flags)
		if err != nil {
			return nil, err
		}
		imported, err := r.importC(c)
		if err != nil {
			return nil, err
		}
		return imported.Replayer(r.tools), nil
	}
	r.program.library = r.fns.Given()
	p, err := r.loadOsprey(r.program, &r.shape)
	if err != nil {
		return nil, err
	}
	t, _, err := r.ospreyTargets(p, &r.shape, r.fns.One())
	if err != nil {
		return nil, err
	}
	return t.Replayer(r.tools), nil
}
