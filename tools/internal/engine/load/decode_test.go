package load_test

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"rules_hunt/tools/internal/engine/code"
	"rules_hunt/tools/internal/engine/load"
	"rules_hunt/tools/internal/testenv"
)

var update = flag.Bool("update", false, "rewrite testdata/passes.txt")

func TestDecodingGivesTheExpectedCode(t *testing.T) {
	const golden = "testdata/passes.txt"
	program, err := load.Open(testenv.Toolchain(t).LibLLVM(), "testdata/passes.ll")
	if err != nil {
		t.Fatal(err)
	}
	var got strings.Builder
	if err := program.Disassemble(&got); err != nil {
		t.Fatal(err)
	}
	if *update {
		if err := os.WriteFile(golden, []byte(got.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(golden)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(string(want), got.String()); diff != "" {
		t.Error(diff)
	}
}

func TestTheLastOperationsHaveTheirOwnNames(t *testing.T) {
	if got := fmt.Sprint(code.Apply, code.Fail, code.FAdd, code.NumFuncs-1); got != "apply fail fadd uitof" {
		t.Errorf("got %s", got)
	}
}
