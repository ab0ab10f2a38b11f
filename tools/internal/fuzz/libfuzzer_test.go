package fuzz

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"rules_hunt/tools/internal/replay"
)

func TestATargetThatHangsAtOnceIsNotStartedAgainAndAgain(t *testing.T) {
	for status, want := range map[int]int{70: 2, 71: 2, 1: 2 * mostStarts} {
		f := &fuzzer{binary: filepath.Join(t.TempDir(), "fuzzer"), scratch: t.TempDir(), setting: replay.Setting{Unconfined: true}}
		oneRun := fmt.Sprintf("#!/bin/sh\nprintf '\\1\\0\\0\\0\\0\\0\\0\\0' >../%s\nexit %d\n", runsFile, status)
		if err := os.WriteFile(f.binary, []byte(oneRun), 0o755); err != nil {
			t.Fatal(err)
		}
		for range 2 {
			if _, err := f.run(t.Context(), corpus{}, leastRuns); err != nil {
				t.Fatal(err)
			}
		}
		if f.starts != want {
			t.Errorf("with status %d there were %d starts, want %d", status, f.starts, want)
		}
	}
}
