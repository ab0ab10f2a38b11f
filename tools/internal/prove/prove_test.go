package prove_test

import (
	"path/filepath"
	"testing"

	"rules_hunt/tools/internal/prove"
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
