package engine

import (
	"fmt"
	"slices"
	"testing"

	"rules_hunt/tools/dev/rig"
)

const functionsPerProgram = 8

func forEachProgram(t *testing.T, count uint64, withDefects bool, check func(w workbench, source string)) {
	for seed := range count * *scale {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			w, text := newWorkbench(t), generate(seed, functionsPerProgram, withDefects)
			t.Cleanup(func() {
				if t.Failed() {
					t.Log(text)
				}
			})
			check(w, w.write("program.c", text))
		})
	}
}

func TestResultsEqualNativeOnes(t *testing.T) {
	forEachProgram(t, 4, false, func(w workbench, source string) {
		native := w.replayer([]string{"-DCLAIM_RESULT"}, source)
		for _, level := range []string{"-O0", "-O1", "-O2"} {
			_, witnesses := w.explore(w.bitcode(source, level, "-DCLAIM_RESULT"))
			reached := map[byte]bool{}
			for _, witness := range witnesses {
				reached[witness.Objects[0][0]] = true
			}
			if len(reached) != functionsPerProgram {
				w.t.Errorf("%s: only functions %v ran", level, reached)
			}
			w.checkEndings(native, witnesses)
		}
	})
}

func TestFindingsEqualThoseOfEveryInput(t *testing.T) {
	var everyInput []rig.Witness
	for i := range functionsPerProgram * 256 * secondByteValues {
		in := []byte{byte(i / 256 / secondByteValues), byte(i), byte(i / 256 % secondByteValues)}
		everyInput = append(everyInput, rig.Witness{Objects: [][]byte{in}})
	}
	forEachProgram(t, 6, true, func(w workbench, source string) {
		native := w.replayer(nil, source)
		endings := slices.DeleteFunc(w.replay(native, everyInput), func(ending string) bool { return ending == "ok" })
		slices.Sort(endings)
		want := slices.Compact(endings)
		if len(want) == 0 {
			w.t.Fatal("the program has no defect to find")
		}
		module := w.bitcode(source)
		for _, merge := range []string{"--merge=on", "--merge=off"} {
			outcome, witnesses := w.explore(module, merge, "--emit-all-errors")
			if !slices.Equal(outcome.Errors, want) {
				w.t.Errorf("%s found %v, but trying every input finds %v", merge, outcome.Errors, want)
			}
			w.checkEndings(native, witnesses)
		}
	})
}
