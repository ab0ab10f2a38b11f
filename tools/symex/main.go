// Symex is the built-in symbolic executor. It reads an LLVM module and writes KLEE's output directory.
//
// It exits with 0 when the run ended, whatever was found, with 1 when it could not go on, and with 2
// for a wrong command line or a missing toolchain.
package main

import (
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"runtime/pprof"
	"sync"
	"syscall"
	"time"

	"github.com/spf13/pflag"

	"rules_hunt/tools/internal/engine/exec"
	"rules_hunt/tools/internal/engine/load"
	"rules_hunt/tools/internal/engine/output"
	"rules_hunt/tools/internal/outcome"
	"rules_hunt/tools/internal/toolchain"
)

func main() { os.Exit(run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }

func run(arguments []string, stdin io.Reader, stdout, stderr io.Writer) int {
	c, err := parse(arguments, stdout)
	if errors.Is(err, pflag.ErrHelp) {
		return 0
	}
	if err != nil {
		fmt.Fprintf(stderr, "symex: %v (see symex --help)\n", err)
		return 2
	}
	tools, err := toolchain.FromEnv()
	if err != nil {
		fmt.Fprintln(stderr, "symex:", err)
		return 2
	}
	if err := c.explore(tools, stdin, stdout, stderr); err != nil {
		fmt.Fprintln(stderr, "symex:", err)
		return 1
	}
	return 0
}

func (c *command) explore(tools toolchain.Toolchain, stdin io.Reader, stdout, stderr io.Writer) error {
	start := time.Now()
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	defer signal.Stop(signals)
	c.tuneRuntime()
	if c.cpuProfile != "" {
		file, err := os.Create(c.cpuProfile)
		if err != nil {
			return err
		}
		defer file.Close()
		if err := pprof.StartCPUProfile(file); err != nil {
			return err
		}
		defer pprof.StopCPUProfile()
	}

	program, err := load.Open(tools.LibLLVM(), c.module)
	if err != nil {
		return err
	}
	if c.disassemble {
		return program.Disassemble(stdout)
	}
	if c.queryFile != "" {
		file, err := os.Create(c.queryFile)
		if err != nil {
			return err
		}
		defer file.Close()
		c.Solver.Queries = log.New(file, "", 0)
	}
	c.Solver.Z3Library = tools.Z3
	engine, err := exec.New(program, c.Options)
	if err != nil {
		return err
	}
	if c.outputDir == "" {
		c.outputDir = output.NextBeside(c.module)
		fmt.Fprintf(stderr, "KLEE: output directory is %q\n", c.outputDir)
	}
	var live io.Writer
	if c.progress {
		live = stdout
	}
	directory, err := output.Create(c.outputDir, live)
	if err != nil {
		return err
	}

	finished := make(chan struct{})
	defer close(finished)
	go c.haltWhenDue(engine, start, signals, finished)
	var result *exec.Result
	if c.legs {
		result, err = runLegs(engine, directory, stdin, stdout)
	} else {
		result, err = engine.Run(directory)
	}
	if err != nil {
		return err
	}
	fmt.Fprint(stderr, output.Summary(result))
	return directory.Finish(c.Args[0], result)
}

func (c *command) haltWhenDue(engine *exec.Engine, start time.Time, signals <-chan os.Signal, finished <-chan struct{}) {
	var timeout <-chan time.Time
	if c.maxTime > 0 {
		timeout = time.After(c.maxTime - time.Since(start))
	}
	select {
	case <-timeout:
		engine.Halt(outcome.LossTime)
	case <-signals:
		engine.Halt(outcome.LossInterrupted)
	case <-finished:
	}
}

// tuneRuntime keeps the process, garbage collector included, to the CPUs and memory that it was given.
func (c *command) tuneRuntime() {
	runtime.GOMAXPROCS(min(c.Workers, runtime.NumCPU()))
	if c.MaxMemory > 0 {
		debug.SetMemoryLimit(int64(c.MaxMemory) + 48<<20)
	}
	startPacing.Do(func() { paceCollector(0) })
}

var startPacing sync.Once

// leastGarbage is how much garbage may gather before a collection, however small the heap is.
const leastGarbage = 12 << 20

// paceCollector sets the next collection's goal, and arranges to be called again after it.
func paceCollector(int) {
	const defaultGoal = 4 << 20
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(int(max(100, 100*leastGarbage/max(live[0].Value.Uint64(), defaultGoal))))
	runtime.AddCleanup(new([64]byte), paceCollector, 0)
}
