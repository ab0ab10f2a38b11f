package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"rules_hunt/tools/internal/irtext"
	"rules_hunt/tools/internal/outdir"
	"rules_hunt/tools/internal/replay"
	"rules_hunt/tools/internal/toolchain"
)

// MaxModuleBytes bounds the total size of the modules that go into one hunt.
const MaxModuleBytes = 128 << 20

// LinkOptions describe the module to hunt.
type LinkOptions struct {
	Inputs     []string // .ll and .bc files
	Runtime    Runtime
	Entry      string // default main
	InputBytes int    // the most bytes in each stream
	Engine     Engine
	// Wrap works as ld's --wrap does: each use of a symbol S, in the program or the model, goes to
	// __wrap_S, and each use of __real_S goes to S. Wrapping main makes __wrap_main the entry.
	Wrap []string
	// AllowUndefined turns each use of a missing symbol into an unmodelled stop.
	AllowUndefined bool
	// Foreign symbols are those that only machine code defines. Each use is such a stop.
	Foreign []string
	Setting replay.Setting
	Out     string
	// LongOut gets the same module with MaxInputBytes in each stream; optional.
	LongOut string
	// Pairing compares the program with an old version of it; optional.
	Pairing   *Pairing `json:",omitempty"`
	wanted    []string // functions of the model that nothing mentions yet
	isVersion bool     // one of a pair, which is adapted to the engine as a whole
}

// Link joins the inputs with as much of the runtime as they need, and keeps only what the entry
// can reach. An edit to other code that moves no reached line leaves the output byte-identical.
// It uses llvm-link and opt.
func Link(ctx context.Context, tools toolchain.Toolchain, opts LinkOptions) error {
	if opts.Pairing != nil || len(opts.Setting.Data) > 0 { // which bring further inputs
		return linkAfresh(ctx, tools, opts)
	}
	if err := checkSize(opts.Inputs); err != nil {
		return err
	}
	outputs, nameless := []string{opts.Out}, opts
	if opts.LongOut != "" {
		outputs = append(outputs, opts.LongOut)
	}
	nameless.Inputs, nameless.Out, nameless.LongOut = nil, "", ""
	return Remember(tools, nameless, opts.Inputs, outputs, func() error { return linkAfresh(ctx, tools, opts) })
}

func linkAfresh(ctx context.Context, tools toolchain.Toolchain, opts LinkOptions) error {
	entry := cmp.Or(opts.Entry, "main")
	link := linkOne
	if opts.Pairing != nil {
		link = linkPair
	}
	module, err := link(ctx, tools, opts)
	if err != nil {
		return err
	}
	if root := module.Lookup(entry); root == nil || !root.Defined {
		return &NoEntryError{Entry: entry}
	}
	module.Define(inputBound(opts.InputBytes))
	module.Prune(append([]string{entry}, staticRoots(module)...), opts.Engine.Traits().implied)
	adaptToEngine(module, opts)
	group, ctx := errgroup.WithContext(ctx)
	short := prunedText(module)
	group.Go(func() error { return assemble(ctx, tools, short, opts.Out) })
	if opts.LongOut != "" {
		module.Define(inputBound(MaxInputBytes))
		group.Go(func() error { return assemble(ctx, tools, module.String(), opts.LongOut) })
	}
	return group.Wait()
}

// linkOne returns the program joined with its model.
func linkOne(ctx context.Context, tools toolchain.Toolchain, opts LinkOptions) (*irtext.Module, error) {
	module, err := linkRuntime(ctx, tools, opts)
	if err != nil {
		return nil, err
	}
	wrap(module, opts.Wrap)
	if bindModel(module); !opts.isVersion {
		opts.Engine.Traits().adapt(module)
	}
	return module, give(module, opts.Setting)
}

func inputBound(bytes int) string { return fmt.Sprintf("@hunt_input_bytes = constant i64 %d", bytes) }

// staticRoots list the functions that run before and after the entry. Nothing mentions a table in
// .init_array, so it marks those as used, or a later link would drop them.
func staticRoots(module *irtext.Module) []string {
	roots := []string{"llvm.global_ctors", "llvm.global_dtors"}
	tables := module.HookTables()
	if len(tables) == 0 {
		return roots
	}
	module.Define(fmt.Sprintf(`@llvm.used = appending global [%d x ptr] [ptr @%s], section "llvm.metadata"`, len(tables), strings.Join(tables, ", ptr @")))
	return append(roots, "llvm.used")
}

// Trim writes as much of a module from Join as the roots can reach, without the runtime. Like
// Link's, its output does not depend on the rest. It uses opt.
func Trim(ctx context.Context, tools toolchain.Toolchain, module *irtext.Module, roots []string, out string) error {
	module.Prune(slices.Concat(roots, staticRoots(module)), Builtin.Traits().implied)
	return assemble(ctx, tools, prunedText(module), out)
}

func prunedText(module *irtext.Module) string {
	module.Canonicalize()
	module.PruneMetadata()
	return module.String()
}

func assemble(ctx context.Context, tools toolchain.Toolchain, text, out string) error {
	args := []string{"-passes=default<O0>,strip-nonlinetable-debuginfo", "-preserve-bc-uselistorder=false", "-o", "-"}
	code, err := invocation{tool: "opt", args: args, stdin: []byte(text)}.run(ctx, tools)
	if err != nil {
		return err
	}
	return outdir.WriteFile(out, code)
}

// Merge joins modules and drops nothing, as a library needs. It uses llvm-link.
func Merge(ctx context.Context, tools toolchain.Toolchain, inputs []string, out string) error {
	args := append(operands(inputs), "--suppress-warnings", "-o", "-")
	code, err := invocation{tool: "llvm-link", args: args}.run(ctx, tools)
	if err != nil {
		return blameProgram(err)
	}
	return outdir.WriteFile(out, code)
}

// NoEntryError says that there is nowhere to start.
type NoEntryError struct{ Entry string }

func (e *NoEntryError) Error() string {
	return fmt.Sprintf("the program defines no function %s to start from", e.Entry)
}

// Join reads the inputs as one module for our target. It uses llvm-link.
func Join(ctx context.Context, tools toolchain.Toolchain, inputs []string) (*irtext.Module, error) {
	if err := checkSize(inputs); err != nil {
		return nil, err
	}
	text, err := invocation{tool: "llvm-link", args: append(operands(inputs), "--suppress-warnings", "-S", "-o", "-")}.run(ctx, tools)
	if err != nil {
		return nil, blameProgram(err)
	}
	program := irtext.Parse(string(text))
	return program, setTarget(program)
}

// linkRuntime returns the whole program with the runtime definitions that it lacks.
func linkRuntime(ctx context.Context, tools toolchain.Toolchain, opts LinkOptions) (*irtext.Module, error) {
	program, err := Join(ctx, tools, opts.Inputs)
	if err != nil {
		return nil, err
	}
	demandImplied(program, opts)

	libraries, err := cxxModules(ctx, tools, program)
	if err != nil {
		return nil, err
	}
	for _, name := range runtimes[opts.Runtime].libraries {
		path, err := runtimeFile(tools, name)
		if err != nil {
			return nil, err
		}
		libraries = append(libraries, path)
	}
	args := []string{"--only-needed", "--suppress-warnings", "--disable-verify", "-S", "-o", "-", "-"}
	text, err := invocation{tool: "llvm-link", args: append(args, operands(libraries)...), stdin: []byte(program.String())}.run(ctx, tools)
	if err != nil {
		return nil, err
	}
	return irtext.Parse(string(text)), nil
}

func checkSize(inputs []string) error {
	var total int64
	for _, input := range inputs {
		info, err := os.Stat(input)
		if err != nil {
			return err
		}
		if total += info.Size(); total > MaxModuleBytes {
			return fmt.Errorf("%s takes the program past the limit of %d MiB of LLVM code; hunt a smaller part of it", input, MaxModuleBytes>>20)
		}
	}
	return nil
}

const dataLayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"

// setTarget gives the module our one triple, and refuses code laid out for another machine.
func setTarget(module *irtext.Module) error {
	for _, line := range module.Header {
		if triple, ok := strings.CutPrefix(line, "target triple = "); ok && !strings.HasPrefix(triple, `"x86_64-`) {
			return fmt.Errorf("the module is for %s; compile it with --target=%s", triple, Triple)
		}
	}
	module.Header = slices.DeleteFunc(module.Header, func(line string) bool { return strings.HasPrefix(line, "target ") })
	module.Header = slices.Insert(module.Header, 0,
		fmt.Sprintf("target datalayout = %q", dataLayout), fmt.Sprintf("target triple = %q", Triple))
	return nil
}

// demandImplied mentions the functions that the program needs without naming them, so that
// llvm-link takes them from the model. Prune drops the mention.
func demandImplied(program *irtext.Module, opts LinkOptions) {
	wanted := slices.Concat(opts.Wrap, opts.wanted)
	implied := opts.Engine.Traits().implied
	for _, symbol := range program.Symbols {
		wanted = append(wanted, implied(symbol)...)
	}
	for i, name := range wanted {
		program.Declare(fmt.Sprintf("declare void @%s()", name))
		program.Define(fmt.Sprintf("@hunt.wanted.%d = global ptr @%s", i, name))
	}
}

func wrap(module *irtext.Module, symbols []string) {
	if len(symbols) == 0 {
		return
	}
	to := map[string]string{}
	for _, name := range symbols {
		to["__real_"+name] = name
		if module.Lookup("__wrap_"+name) != nil {
			to[name] = "__wrap_" + name
		}
	}
	for _, symbol := range module.Symbols {
		symbol.Redirect(to)
	}
	// A bare declaration gives way to the one with the right type.
	for _, name := range symbols {
		real, target := module.Lookup("__real_"+name), module.Lookup(name)
		if real != nil && (target == nil || !target.Defined) {
			module.Define(strings.Replace(real.Text, "@__real_"+name, "@"+name, 1))
		}
	}
	if to["main"] != "" {
		module.Rename(map[string]string{"__real_main": "hunt.unused", "main": "__real_main", "__wrap_main": "main"})
	}
}
