// Builder does the work of every action and test that the rules declare.
//
//	builder STEP REQUEST [ARG...]
//
// REQUEST is a JSON object with the fields of the step's type, or @FILE for a file that holds one.
// The fields may be spread over several objects.
// The tools' locations come from the variables of package toolchain, and may be relative.
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"rules_hunt/tools/internal/toolchain"
)

// A step is a request that can be carried out.
type step interface {
	run(ctx context.Context, env environment) error
}

// environment is what a step has beside its request.
type environment struct {
	tools toolchain.Toolchain
	args  []string // what the user typed after `bazel run`
}

var steps = map[string]step{
	"runtime":       &runtimeStep{},
	"cxx":           &cxxStep{},
	"typecheck":     &typecheckStep{},
	"lower":         &lowerStep{},
	"compile":       &compileStep{},
	"import":        &importStep{},
	"functions":     &functionsStep{},
	"fuzzer":        &fuzzerStep{},
	"merge":         &mergeStep{},
	"link":          &linkStep{},
	"check":         &checkStep{},
	"native":        &nativeStep{},
	"hunt":          &huntStep{},
	"prove":         &proveStep{},
	"report":        &reportStep{},
	"combine":       &combineStep{},
	"index":         &indexStep{},
	"test":          &testStep{},
	"replay":        &replayStep{},
	"run":           &runStep{},
	"update_corpus": &corpusStep{},
}

// errReported fails a step that has already said why.
var errReported = errors.New("reported")

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, os.Args[1:])
	stop()
	if err != nil {
		if !errors.Is(err, errReported) {
			fmt.Fprintln(os.Stderr, err)
		}
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string) error {
	if len(args) < 2 || steps[args[0]] == nil {
		return errors.New("usage: builder STEP REQUEST; only the rules call this program")
	}
	chosen := steps[args[0]]
	if err := decode(args[1], chosen); err != nil {
		return fmt.Errorf("builder %s: bad request: %w", args[0], err)
	}
	if err := chosen.run(ctx, environment{tools: declaredTools(), args: args[2:]}); err != nil {
		return err
	}
	if _, isRun := chosen.(*runStep); isRun {
		return nil // Ctrl-C is a way to end it
	}
	// An interrupted step leaves partial outputs, which must never reach a cache.
	return ctx.Err()
}

func decode(request string, into step) error {
	text := []byte(request)
	if path, inFile := strings.CutPrefix(request, "@"); inFile {
		var err error
		if text, err = os.ReadFile(path); err != nil {
			return err
		}
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	for more := true; more; more = decoder.More() {
		if err := decoder.Decode(into); err != nil {
			return err
		}
	}
	return nil
}

func readJSON[T any](path string, into *T) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return json.Unmarshal(text, into)
}

// declaredTools leaves the paths as the rule gave them, so that no output can name the execution root.
func declaredTools() toolchain.Toolchain {
	llvm := os.Getenv(toolchain.EnvLLVM)
	return toolchain.Toolchain{
		LLVM:    llvm,
		Z3:      filepath.Join(llvm, "lib", "libz3.so"),
		Runtime: os.Getenv(toolchain.EnvRuntime),
		Cxx:     os.Getenv(toolchain.EnvCxx),
		Symex:   os.Getenv(toolchain.EnvSymex),
		KLEE:    os.Getenv(toolchain.EnvKLEE),
	}
}
