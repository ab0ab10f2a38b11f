// Kleesuite runs the C programs of KLEE's own test suite on KLEE and on the built-in engine, and
// prints where their errors differ.
//
// Usage: kleesuite KLEE_SOURCE_DIR [NAME_PATTERN]
//
// KLEE calls the host's libc, as in its suite. The built-in engine gets the libc model, as in a hunt.
package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"rules_hunt/tools/internal/pipeline"
	"rules_hunt/tools/internal/toolchain"
)

var folders = []string{"Feature", "regression", "VectorInstructions"}

func main() {
	if err := run(context.Background(), os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "kleesuite:", err)
		os.Exit(2)
	}
}

func run(ctx context.Context, arguments []string) error {
	if len(arguments) == 0 || len(arguments) > 2 {
		return errors.New("usage: kleesuite KLEE_SOURCE_DIR [NAME_PATTERN]")
	}
	only, err := regexp.Compile(strings.Join(arguments[1:], ""))
	if err != nil {
		return err
	}
	root, err := filepath.Abs(arguments[0])
	if err != nil {
		return err
	}
	tools, err := toolchain.FromEnv()
	if err != nil {
		return err
	}
	if tools.KLEE == "" || tools.Symex == "" {
		return fmt.Errorf("set %s and %s", toolchain.EnvKLEE, toolchain.EnvSymex)
	}
	if err := pipeline.EnsureRuntime(ctx, &tools); err != nil {
		return err
	}
	counts := map[string]int{}
	for _, folder := range folders {
		sources, _ := filepath.Glob(filepath.Join(root, "test", folder, "*.c"))
		if len(sources) == 0 {
			return fmt.Errorf("%s has no test/%s/*.c: is it a KLEE checkout?", root, folder)
		}
		for _, source := range sources {
			if !only.MatchString(filepath.Base(source)) {
				continue
			}
			outcome, detail, err := compare(ctx, tools, filepath.Join(root, "include"), source)
			if err != nil {
				return fmt.Errorf("%s: %w", source, err)
			}
			counts[outcome]++
			fmt.Printf("%-9s %s/%s  %s\n", outcome, folder, filepath.Base(source), detail)
		}
	}
	fmt.Printf("%d same, %d different, %d left out\n", counts["same"], counts["different"], counts["left out"])
	return nil
}

func compare(ctx context.Context, tools toolchain.Toolchain, include, source string) (outcome, detail string, err error) {
	text, err := os.ReadFile(source)
	if err != nil {
		return "", "", err
	}
	recipe := readRecipe(string(text))
	if recipe.needs != "" {
		return "left out", "needs " + recipe.needs, nil
	}
	dir, err := os.MkdirTemp("", "kleesuite")
	if err != nil {
		return "", "", err
	}
	defer os.RemoveAll(dir)
	compile := slices.Concat(tools.NativeFlags(), []string{"-emit-llvm", "-c", "-g", "-w", "-O0", "-Xclang", "-disable-O0-optnone", "-I", include},
		recipe.compiler, []string{source, "-o", "plain.bc"})
	if log, err := command(ctx, dir, tools.Bin("clang"), compile...); err != nil {
		return "", "", fmt.Errorf("clang: %w\n%s", err, log)
	}
	// An engine that refuses the module leaves no "done" line, which the ending shows.
	flags := slices.Concat(recipe.both, recipe.klee, []string{"--output-dir=klee", "--max-time=20s", "plain.bc"})
	_, _ = command(ctx, dir, filepath.Join(tools.KLEE, "bin", "klee"), flags...)
	link := pipeline.LinkOptions{
		Inputs: []string{filepath.Join(dir, "plain.bc")}, Entry: recipe.entry, InputBytes: 64,
		Engine: pipeline.Builtin, AllowUndefined: true, Out: filepath.Join(dir, "linked.bc"),
	}
	if pipeline.Link(ctx, tools, link) == nil {
		_, _ = command(ctx, dir, tools.Symex, slices.Concat(recipe.both, []string{"--output-dir=builtin", "--max-time=20s", "linked.bc"})...)
	}
	theirs, ours := ending(filepath.Join(dir, "klee"), source), ending(filepath.Join(dir, "builtin"), source)
	if theirs == ours {
		return "same", ours, nil
	}
	return "different", fmt.Sprintf("KLEE: %s; builtin: %s", theirs, ours), nil
}

func command(ctx context.Context, dir, program string, arguments ...string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, arguments...)
	cmd.Dir = dir
	return cmd.CombinedOutput()
}

// ending lists an output directory's errors by suffix and innermost line in the program.
func ending(dir, source string) string {
	if info, _ := os.ReadFile(filepath.Join(dir, "info")); !strings.Contains(string(info), "KLEE: done:") {
		return "refused"
	}
	frame := regexp.MustCompile(`(?m)^\t#.* at \S*` + regexp.QuoteMeta(filepath.Base(source)) + `(:\d+)`)
	found := map[string]bool{}
	files, _ := filepath.Glob(filepath.Join(dir, "*.err"))
	for _, file := range files {
		_, name, _ := strings.Cut(strings.TrimSuffix(filepath.Base(file), ".err"), ".")
		text, _ := os.ReadFile(file)
		if strings.Contains(string(text), "external call with symbolic argument") {
			name = "unmodelled" // KLEE's way to say that it cannot run a function that the module lacks
		}
		if match := frame.FindSubmatch(text); match != nil {
			name += string(match[1])
		}
		found[name] = true
	}
	if len(found) == 0 {
		return "no error"
	}
	return strings.Join(slices.Sorted(maps.Keys(found)), " ")
}
