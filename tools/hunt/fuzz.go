package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/spf13/pflag"

	"rules_hunt/tools/internal/fuzz"
	"rules_hunt/tools/internal/fuzzimport"
	"rules_hunt/tools/internal/pipeline"
	"rules_hunt/tools/internal/report"
)

// cProgram is a C program or fuzz target, with the options of its import.
type cProgram struct {
	fuzzimport.Options
	sources    []string // the target, then its support files
	compiled   []string // operands that are LLVM code, assembly or machine code
	build      build
	stored     string // the driver that the user named in place of the target, if any
	harness    string // the driver's name, if the user chose one
	inputBytes int
	engine     pipeline.Engine
}

// aliases are other names for flags.
var aliases = map[string]string{"max-len": "input-bytes", "law": "harness"}

func withAliases(_ *pflag.FlagSet, name string) pflag.NormalizedName {
	if usual, isAlias := aliases[name]; isAlias {
		name = usual
	}
	return pflag.NormalizedName(name)
}

// newCProgram joins a command's operands and flags. If the first operand is a driver that
// import-fuzz wrote, its header names the target and the options.
func newCProgram(p *program, options fuzzimport.Options, s *shape, flags *pflag.FlagSet) (*cProgram, error) {
	if p.language == languageOsprey {
		return nil, usageError("%s is not a C file", p.name)
	}
	c := &cProgram{
		Options: options, sources: p.files[languageC], compiled: slices.Concat(p.files[languageLLVM], p.files[languageMachine]),
		build: s.build, inputBytes: s.inputBytes, engine: pipeline.Engine(s.engine),
	}
	if p.language == languageC {
		if err := c.openStored(flags.Changed("input-bytes")); err != nil {
			return nil, err
		}
	}
	if err := c.Validate(); err != nil {
		return nil, usageError("%w", err)
	}
	for _, path := range c.Support {
		if kind, err := languageOf(path); err != nil {
			return nil, err
		} else if kind != languageC {
			return nil, usageError("--support %s is not a C file", path)
		}
	}
	c.sources = append(c.sources, c.Support...)
	return c, nil
}

// linkC returns the target's closed module.
func (w *workspace) linkC(t *fuzz.Target, allowUndefined bool) (string, error) {
	link := t.LinkOptions()
	link.AllowUndefined, link.Out = allowUndefined, w.newPath("linked.bc")
	return link.Out, w.linkClosed(link)
}

// fuzzOptions are the flags of a hunt that concern only C.
type fuzzOptions struct {
	fuzzimport.Options
	corpus, dicts []string
	noFuzz        bool
}

func (o *fuzzOptions) define(flags *pflag.FlagSet) {
	o.Flags(flags)
	flags.StringArrayVar(&o.corpus, "corpus", nil, "start from the raw inputs in `DIR` (repeatable)")
	flags.StringArrayVar(&o.dicts, "dict", nil, "give libFuzzer the dictionary `FILE` (repeatable)")
	flags.BoolVar(&o.noFuzz, "no-fuzz", false, "hunt a C target with the engine alone, without libFuzzer")
}

// forCOnly lists the flags that mean nothing for an Osprey program.
func forCOnly() []string {
	var names []string
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	new(fuzzOptions).define(flags)
	flags.VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
	return names
}

func huntC(h *hunt) (*report.Report, error) {
	if h.hasFunctions() {
		return huntCFunctions(h)
	}
	c, err := newCProgram(h.program, h.fuzz.Options, &h.shape, h.flags)
	if err != nil {
		return nil, err
	}
	// A driver's header cannot tell the default from the same bound given by hand.
	h.inputBytes, h.lengthGiven = c.inputBytes, h.lengthGiven || c.inputBytes != pipeline.DefaultInputBytes
	t, err := h.importC(c)
	if err != nil {
		return nil, err
	}
	opts := fuzz.HuntOptions{Corpus: h.fuzz.corpus, Dicts: h.fuzz.dicts}
	if !h.fuzz.noFuzz && t.Plan.Fuzzable() {
		var stop func()
		opts.Fuzzer, stop = h.buildFuzzer(t)
		defer stop()
	}
	replayer := h.startReplayer(t)
	defer replayer.Close()
	if opts.HuntOptions, err = h.search(t); err != nil {
		return nil, err
	}
	if err := h.prove(t, &opts.HuntOptions, opts.MaxTime); err != nil {
		return nil, err
	}
	return h.report(t, replayer, opts.HuntOptions, t.Hunt(h.ctx, h.tools, opts))
}

// buildFuzzer builds in the background, while the engine tries the target alone.
func (w *workspace) buildFuzzer(t *fuzz.Target) (wait func() (string, error), stop func()) {
	ctx, cancel := context.WithCancel(w.ctx)
	binary := w.newPath("fuzzer")
	wait = sync.OnceValues(func() (string, error) { return binary, t.BuildFuzzer(ctx, w.tools, binary) })
	go wait() //nolint:errcheck // whoever needs the result calls wait again
	return wait, func() {
		cancel()
		_, _ = wait() // its tools must end before the scratch folder goes
	}
}

// openStored reads the header of the first source, if it is a driver.
func (c *cProgram) openStored(keepInputBytes bool) error {
	driver := c.sources[0]
	text, err := os.ReadFile(driver)
	if err != nil {
		return err
	}
	command, isDriver := fuzzimport.CommandOf(text)
	if !isDriver {
		return c.openKept(text)
	}
	if len(c.Args())+len(c.build.recorded()) > 0 {
		return usageError("the header of %s holds its options; import the target again to change them", driver)
	}
	var recorded importFlags
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.Usage = func() {}
	recorded.define(flags)
	if err := flags.Parse(command); err != nil || flags.NArg() != 1 {
		return fmt.Errorf("the command in the header of %s is damaged; import the target again", driver)
	}
	root, err := rootOf(driver, flags.Arg(0))
	if err != nil {
		return err
	}
	c.Options, c.stored, c.sources[0] = recorded.Options, driver, filepath.Join(root, flags.Arg(0))
	for _, paths := range [][]string{c.Support, c.Includes} {
		for i := range paths {
			paths[i] = filepath.Join(root, paths[i])
		}
	}
	c.build.copts, c.build.linkopts = recorded.build.copts, recorded.build.linkopts
	if !keepInputBytes {
		c.inputBytes = recorded.inputBytes
	}
	return nil
}

// rootOf finds the folder in which a driver's command was typed: the nearest one above the driver
// that holds the target, or else the current one.
func rootOf(driver, target string) (string, error) {
	var candidates []string
	for dir := filepath.Dir(driver); ; dir = filepath.Join(dir, "..") {
		candidates = append(candidates, dir)
		if full, err := filepath.Abs(dir); err != nil || full == "/" {
			break
		}
	}
	for _, root := range append(candidates, ".") {
		if _, err := os.Stat(filepath.Join(root, target)); !errors.Is(err, os.ErrNotExist) {
			return root, err
		}
	}
	return "", fmt.Errorf("%s was imported from %s, which is not here; run the command where you imported it", driver, target)
}
