package term_test

import (
	"math/big"
	"testing"

	"rules_hunt/tools/internal/prove/term"
	"rules_hunt/tools/internal/testenv"
)

func TestASolverWithoutBudgetKeepsNothingAndNeverAnswersAgain(t *testing.T) {
	z3, err := term.OpenZ3(testenv.Toolchain(t).Z3)
	if err != nil {
		t.Fatal(err)
	}
	table, solver := term.NewTable(), z3.NewSolver()
	defer solver.Close()
	formula := table.Fresh(big.NewInt(0), big.NewInt(9)).Eq(table.Int(3))
	if kept := testing.AllocsPerRun(10, func() { solver.Assert(formula) }); kept > 0 {
		t.Errorf("a formula takes %v allocations", kept)
	}
	z3.Budget = 1_000_000
	if answer := solver.Check(z3.Budget, formula.Not()); answer != term.Undecided {
		t.Errorf("a solver that has dropped a formula answers %v", answer)
	}
}
