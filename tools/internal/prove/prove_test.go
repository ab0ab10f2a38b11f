package prove_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rules_hunt/tools/internal/pipeline"
	"rules_hunt/tools/internal/prove"
	"rules_hunt/tools/internal/toolchain"
)

func targets(t *testing.T) []string {
	t.Helper()
	paths, err := filepath.Glob("testdata/proved/*.c")
	must(t, err)
	if len(paths) < 12 {
		t.Fatalf("only %d targets", len(paths))
	}
	return paths
}

func TestSummariesAgreeWithTheModel(t *testing.T) {
	tools := toolsFor(t)
	if tools.Symex == "" {
		t.Skipf("no built-in engine: set %s", toolchain.EnvSymex)
	}
	// The engine runs the model on every input of 7 bytes, which holds two strings of up to 2.
	module, err := link(t, tools, read(t, "testdata/summaries.c")+`
		void klee_make_symbolic(void *, size_t, const char *);
		int main(void) { uint8_t data[7]; klee_make_symbolic(data, 7, "data"); return LLVMFuzzerTestOneInput(data, 7); }`, "main")
	must(t, err)
	hunted, err := pipeline.Hunt(t.Context(), tools, pipeline.HuntOptions{Module: module, Engine: pipeline.Builtin, Out: t.TempDir(), Workers: 1})
	must(t, err)
	if !hunted.Whole() || hunted.HasDefect() || hunted.Counts.Completed < 10 {
		t.Errorf("the model breaks a statement: %+v %+v", hunted.Faults, hunted.Losses)
	}
	if open := run(t, tools, prove.Options{Module: module, Goal: prove.Goal{Claim: fuzzClaim(fuzzEntry)}}).Open; open != nil {
		t.Errorf("the summaries do not give a statement: %+v at %+v", open, open.At)
	}

	// Summaries that contradicted themselves would prove the opposite too.
	lines := strings.Split(read(t, "testdata/summaries.c"), "\n")
	for i, line := range lines {
		if !strings.Contains(line, "assert(") {
			continue
		}
		spoilt := slices.Clone(lines)
		spoilt[i] = strings.Replace(line, "assert(", "(abort(), ", 1)
		module, err := link(t, tools, strings.Join(spoilt, "\n"), fuzzEntry)
		must(t, err)
		if open := run(t, tools, prove.Options{Module: module, Goal: prove.Goal{Claim: fuzzClaim(fuzzEntry)}}).Open; open == nil || open.At.Line != i+1 {
			t.Errorf("line %d seems out of reach: %+v", i+1, open)
		}
	}
}

func TestParsersAreProvedWithoutHelp(t *testing.T) {
	tools := toolsFor(t)
	for _, path := range targets(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			module, err := link(t, tools, read(t, path), fuzzEntry)
			must(t, err)
			proof := run(t, tools, prove.Options{Module: module, Goal: prove.Goal{Claim: fuzzClaim(fuzzEntry)}})
			if proof.Open != nil {
				t.Fatalf("open: %+v at %+v", proof.Open, proof.Open.At)
			}
			if len(proof.Loops) == 0 || proof.Conditions == 0 {
				t.Errorf("nothing was proved: %+v", proof)
			}
		})
	}
}
