package solver

import (
	"bytes"
	"encoding/json"
	"log"
	"testing"

	"rules_hunt/tools/internal/engine/expr"
	"rules_hunt/tools/internal/engine/expr/exprtest"
)

// shuffledCells compares cells of an array after writes at symbolic indices.
func shuffledCells(g *exprtest.Generator) *expr.Expr {
	index := func() *expr.Expr { return expr.Extract(expr.Input(uint32(g.IntN(g.Inputs))), g.IntN(7), 2) }
	cells := []*expr.Expr{expr.Const(0, 16), expr.Const(7, 16), g.Term(16, 1).Expr, expr.ZExt(expr.Input(0), 16)}
	for range 3 {
		at, stored := index(), expr.Choose(index(), 0, cells)
		for i := range cells {
			cells[i] = expr.Select(expr.Eq(at, expr.Const(uint64(i), 2)), stored, cells[i])
		}
	}
	return expr.Eq(expr.ZExt(expr.Choose(index(), 0, cells), 32), expr.ZExt(cells[g.IntN(4)], 32))
}

func TestSavedQueriesGetTheirAnswersFromAnyStages(t *testing.T) {
	var saved bytes.Buffer
	var want []Result
	recorder := NewShared(Config{Queries: log.New(&saved, "", 0), Without: 1 << byListing}).NewSolver()
	for seed := range 150 * *scale {
		g := exprtest.New(seed, 2+int(seed%3))
		p, models := smallWorld(recorder, g)
		for _, cond := range []*expr.Expr{shuffledCells(g), g.Condition(2).Expr, expr.Not(shuffledCells(g))} {
			before := saved.Len()
			next, result := recorder.Assume(p, cond)
			satisfying := split(models, cond)[1]
			if (result == Sat) != (len(satisfying) > 0) {
				t.Fatalf("seed %d: %v is %v, with %d models", seed, cond, result, len(satisfying))
			}
			if saved.Len() > before {
				want = append(want, result)
			}
			if next != nil {
				p, models = next, satisfying
			}
		}
	}
	if len(want) < 100 {
		t.Fatalf("only %d questions needed a search", len(want))
	}
	const everything = 1<<len(rungNames) - 1
	choices := []Stages{everything &^ (1 << byBlasting), everything &^ (1 << bySweeping)}
	for method := range rungNames {
		choices = append(choices, 1<<method|1<<byZ3)
	}
	for _, without := range choices {
		s, queries := NewShared(Config{Without: without}).NewSolver(), json.NewDecoder(bytes.NewReader(saved.Bytes()))
		for i, result := range want {
			var query Query
			if err := queries.Decode(&query); err != nil {
				t.Fatal(err)
			}
			if got, err := s.Answer(&query); got != result || err != nil {
				t.Fatalf("without stages %b, query %d is %v (%v), not %v", without, i, got, err, result)
			}
		}
		for method, count := range s.counts {
			if count > 0 && without>>method&1 != 0 && rung(method) != byEditing {
				t.Errorf("%s answered while it was off", rungNames[method])
			}
		}
	}
}
