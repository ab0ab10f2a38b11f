package prove_test

import (
	"os"
	"path/filepath"
	"testing"

	"rules_hunt/tools/internal/outcome"
	"rules_hunt/tools/internal/pipeline"
	"rules_hunt/tools/internal/prove"
	"rules_hunt/tools/internal/prove/check"
	"rules_hunt/tools/internal/testenv"
	"rules_hunt/tools/internal/toolchain"
)

const fuzzEntry = "LLVMFuzzerTestOneInput"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	must(t, err)
	return string(text)
}

func toolsFor(t *testing.T) toolchain.Toolchain {
	t.Helper()
	tools := testenv.Toolchain(t)
	must(t, pipeline.EnsureRuntime(t.Context(), &tools))
	return tools
}

// link compiles a source as target.c, and links what the entry reaches with the libc model.
func link(t *testing.T, tools toolchain.Toolchain, source, entry string) (string, error) {
	t.Helper()
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "target.c"), []byte(source), 0o644))
	compiled, linked := filepath.Join(dir, "target.bc"), filepath.Join(dir, "linked.bc")
	if err := pipeline.CompileC(t.Context(), tools, pipeline.CompileOptions{Source: "target.c", Dir: dir, Build: pipeline.ForEngine, Out: compiled}); err != nil {
		return "", err
	}
	return linked, pipeline.Link(t.Context(), tools, pipeline.LinkOptions{Inputs: []string{compiled}, Entry: entry, Engine: pipeline.Builtin, Out: linked})
}

// fuzzClaim is that of a libFuzzer target under the default options.
func fuzzClaim(entry string) check.Claim {
	return check.Claim{Entry: entry, TakesBuffer: true, ConstInput: true, Leaks: true, AllocationLimit: 2048 << 20}
}

func run(t *testing.T, tools toolchain.Toolchain, opts prove.Options) *outcome.Proof {
	t.Helper()
	result, err := prove.Run(t.Context(), tools, opts)
	must(t, err)
	return result.Proof
}
