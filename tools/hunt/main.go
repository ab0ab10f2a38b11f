// Hunt finds the input that breaks a program, confirms it on a native binary and names the line.
//
// It runs the steps of package pipeline in order. See docs/cli.md for its commands and flags.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"rules_hunt/tools/internal/fuzzimport"
	"rules_hunt/tools/internal/osprey"
	"rules_hunt/tools/internal/pipeline"
	"rules_hunt/tools/internal/report"
)

// The exit statuses.
const (
	exitClean = 0 // no confirmed finding
	exitFault = 1 // a confirmed finding, or a program that does not compile
	exitUsage = 2 // a wrong command or a broken toolchain
)

// command is one thing that the tool can do.
type command struct {
	name     string // empty for the hunt itself
	operands string // as the help shows them
	summary  string
	// define declares the command's flags, and returns what to do once they are parsed.
	define func(flags *pflag.FlagSet) action
}

// action carries out a command and returns the exit status. An error decides the status itself.
type action func(operands []string) (int, error)

var commands = []command{
	{"", "PROGRAM [SOURCE...]", "Hunt in a .osp or .ospml file, an osprey.toml project, a .c file, or a .ll or .bc module", defineHunt},
	{"run", "PROGRAM [SOURCE...] [-- ARG...]", "Compile natively and run; with --witness, on a finding's input", defineRun},
	{"check", "PROGRAM", "Parse and type-check an Osprey program", defineCheck},
	{"import-fuzz", "TARGET [SOURCE...]", "Write the driver and shim with which a C fuzz target is hunted", defineImport},
	{"replay", "TARGET INPUT...", "Run input files on a C target or its driver, natively and under the engine", defineReplay},
	{"fidelity", "TARGET [SOURCE...] --corpus DIR", "Compare our verdicts with those of the unmodified target under libFuzzer", defineFidelity},
	{"ktest", "FILE...", "Print a witness", defineKTest},
}

func main() {
	status, err := guarded(func() (int, error) { return dispatch(os.Args[1:]) })
	if err != nil {
		status = explain(err)
	}
	os.Exit(status)
}

func dispatch(args []string) (int, error) {
	if len(args) > 0 && args[0] == "help" {
		args = append(args[1:], "--help")
	}
	chosen, args := choose(withBareStandard(fuzzimport.JoinInit(args)))
	flags := pflag.NewFlagSet("hunt", pflag.ContinueOnError)
	flags.SortFlags = false
	flags.SetNormalizeFunc(withAliases)
	flags.Usage = func() {}
	act := chosen.define(flags)
	if err := flags.Parse(args); errors.Is(err, pflag.ErrHelp) {
		printHelp(chosen, flags)
		return exitClean, nil
	} else if err != nil {
		return 0, usageError("%w", err)
	}
	// `bazel run` starts us in its own folder, and says where the user was.
	if dir := os.Getenv("BUILD_WORKING_DIRECTORY"); dir != "" {
		if err := os.Chdir(dir); err != nil {
			return 0, err
		}
	}
	return act(flags.Args())
}

// choose finds the command among the arguments. It is the first operand, and flags may come before it.
func choose(args []string) (command, []string) {
	probe := pflag.NewFlagSet("hunt", pflag.ContinueOnError)
	probe.Usage = func() {}
	probe.SetInterspersed(false)
	probe.SetNormalizeFunc(withAliases)
	commands[0].define(probe)
	if probe.Parse(args) != nil || probe.NArg() == 0 || probe.ArgsLenAtDash() == 0 {
		return commands[0], args
	}
	at := len(args) - probe.NArg()
	for _, c := range commands[1:] {
		if c.name == args[at] {
			return c, append(args[:at:at], args[at+1:]...)
		}
	}
	return commands[0], args
}

func printHelp(chosen command, flags *pflag.FlagSet) {
	fmt.Println("Usage:")
	for _, c := range commands {
		if chosen.name == "" || c.name == chosen.name {
			words := "hunt "
			if c.name != "" {
				words += c.name + " "
			}
			fmt.Printf("  %s[FLAGS] %s\n      %s\n", words, c.operands, c.summary)
		}
	}
	if flags.HasFlags() {
		fmt.Println("\nFlags:")
		flags.VisitAll(printFlag)
	}
	if chosen.name == "" {
		fmt.Println("\nExit status: 0 for no confirmed finding; 1 for a confirmed finding or a program that does not\n" +
			"compile; 2 for a usage or toolchain error.")
	}
}

func printFlag(flag *pflag.Flag) {
	spelling := "--" + flag.Name
	if flag.Shorthand != "" {
		spelling = "-" + flag.Shorthand + ", " + spelling
	}
	value, usage := pflag.UnquoteUsage(flag)
	switch {
	case flag.Value.Type() == "bool":
	case flag.NoOptDefVal != "":
		spelling += "[=" + value + "]"
	default:
		spelling += " " + value
	}
	if !slices.Contains([]string{"", "0", "false", "[]"}, flag.DefValue) {
		usage += " (default " + flag.DefValue + ")"
	}
	const width = 22
	if len(spelling) > width {
		spelling += "\n" + strings.Repeat(" ", 2+width)
	}
	fmt.Printf("  %-*s  %s\n", width, spelling, usage)
}

func usageError(format string, args ...any) error {
	return fmt.Errorf(format+"; see `hunt --help`", args...)
}

// explain prints an error and returns the exit status for it.
func explain(err error) int {
	var ospreyFault *osprey.CompileError
	var otherFault *pipeline.ProgramError
	switch {
	case errors.As(err, &ospreyFault):
		fmt.Fprintln(os.Stderr, err)
		return exitFault
	case errors.As(err, &otherFault):
		fmt.Fprintln(os.Stderr, plainLines(err.Error())) // LLVM's tools quote a source line as it is
		return exitFault
	case errors.Is(err, context.Canceled):
		fmt.Fprintln(os.Stderr, "hunt: interrupted")
	default:
		fmt.Fprintln(os.Stderr, "hunt:", plainLines(err.Error()))
	}
	return exitUsage
}

// warn prints a message that does not end the command.
func warn(err error) { fmt.Fprintln(os.Stderr, "hunt: warning:", plainLines(err.Error())) }

// guarded turns a panic into an error, so that a defect of ours still ends in a message and a status.
func guarded[T any](work func() (T, error)) (result T, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error, please report it: %v (set HUNT_DEBUG=1 to see where)", cause)
			if os.Getenv("HUNT_DEBUG") != "" {
				debug.PrintStack()
			}
		}
	}()
	return work()
}

// plainLines keeps a file name's control characters from reaching the terminal.
func plainLines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = report.Plain(line)
	}
	return strings.Join(lines, "\n")
}
