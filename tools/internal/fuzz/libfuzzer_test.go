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
		f := newFuzzer(replay.Setting{Unconfined: true}, t.TempDir())
		f.binary = filepath.Join(t.TempDir(), "fuzzer")
		oneRun := fmt.Sprintf("#!/bin/sh\nprintf '%%24s\\1%%23s' '' '' | /usr/bin/tr ' ' '\\0' >../%s\nexit %d\n", controlFile, status)
		if err := os.WriteFile(f.binary, []byte(oneRun), 0o755); err != nil {
			t.Fatal(err)
		}
		for range 2 {
			if _, err := f.run(t.Context(), nil, nil, leastRuns); err != nil {
				t.Fatal(err)
			}
		}
		if f.starts != want {
			t.Errorf("with status %d there were %d starts, want %d", status, f.starts, want)
		}
	}
}
