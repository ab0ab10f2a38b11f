package prove_test

import (
	"math/big"
	"testing"

	"rules_hunt/tools/internal/engine/llvm"
	"rules_hunt/tools/internal/outcome"
	"rules_hunt/tools/internal/prove"
	"rules_hunt/tools/internal/prove/check"
	"rules_hunt/tools/internal/prove/search"
	"rules_hunt/tools/internal/prove/term"
)

// A search that is wrong, or hostile, must not get a proof past the checker.
func TestSpoiltCertificatesAreRefused(t *testing.T) {
	tools := toolsFor(t)
	path, err := link(t, tools, read(t, "testdata/proved/nesting.c"), fuzzEntry)
	must(t, err)
	program, err := llvm.Parse(tools.LibLLVM(), path)
	must(t, err)
	z3, err := term.OpenZ3(tools.Z3)
	must(t, err)
	z3.Budget = prove.DefaultBudget
	module, claim := check.NewModule(program, outcome.RuntimePrefix), fuzzClaim(fuzzEntry)
	found, err := search.Search(z3, module, claim, nil)
	must(t, err)

	never := []check.Formula{check.Or{}}
	nowhere := []check.Formula{check.All{Object: "input", Size: 1, Body: check.Or{}}}
	for name, spoil := range map[string]func(*check.Plan){
		"":                   func(*check.Plan) {},
		"no invariants":      func(p *check.Plan) { p.Invariants = nil },
		"a false invariant":  func(p *check.Plan) { p.Invariants = never },
		"a false universal":  func(p *check.Plan) { p.Invariants = append(nowhere, p.Invariants...) },
		"a false contract":   func(p *check.Plan) { p.Ensures = never },
		"nothing changes":    func(p *check.Plan) { *p = check.Plan{Measure: check.Constant{Int: new(big.Int)}} },
		"no measure":         func(p *check.Plan) { p.Measure = nil },
		"a constant measure": func(p *check.Plan) { p.Measure = check.Constant{Int: new(big.Int)} },
		"too shallow":        func(p *check.Plan) { p.Depth-- },
		"too deep":           func(p *check.Plan) { p.Depth = 1 << 62 },
		"false, rehearsed":   func(p *check.Plan) { p.Rehearsed, p.Invariants = 1, never },
	} {
		certificate := check.Certificate{}
		for key, plan := range found.Certificate {
			copied := *plan
			spoil(&copied)
			certificate[key] = &copied
		}
		_, open, err := check.Verify(z3, prove.DefaultBudget, module, claim, certificate)
		must(t, err)
		if (open == nil) != (name == "") || z3.Spent() {
			t.Errorf("certificate %q: the open condition is %+v", name, open)
		}
	}
}
