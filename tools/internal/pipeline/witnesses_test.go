package pipeline

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"rules_hunt/tools/internal/ktest"
	"rules_hunt/tools/internal/outcome"
)

func TestWitnessesOfOneDefectAreKeptSimplestFirst(t *testing.T) {
	var faults []outcome.Fault
	for i, text := range []string{"z", "corrupt", "long", "\x01", "b", "ab", "b"} {
		var witness ktest.Test
		witness.AddStream("stdin", "stdin.len", []byte(text), 8)
		content := witness.Encode()
		if text == "corrupt" {
			content = content[:9]
		}
		fault := outcome.NewFault("abort", "", []outcome.Position{{File: "a.c", Line: 1 + min(i, 1)}})
		fault.Witness = filepath.Join(t.TempDir(), "test.ktest")
		if err := os.WriteFile(fault.Witness, content, 0o644); err != nil {
			t.Fatal(err)
		}
		faults = append(faults, fault)
	}
	var got [][]string
	for _, witnesses := range groupFaults(faults) {
		var inputs []string
		for _, witness := range witnesses {
			if witness.values == nil {
				witness.Stdin = "unreadable"
			}
			inputs = append(inputs, witness.Stdin)
		}
		got = append(got, inputs)
	}
	if diff := cmp.Diff([][]string{{"z"}, {"b", "\x01", "ab", "long", "unreadable"}}, got); diff != "" {
		t.Error(diff)
	}
}
