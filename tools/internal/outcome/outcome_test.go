package outcome

import (
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestAdviceFitsTheRun(t *testing.T) {
	for _, test := range []struct {
		kind      LossKind
		situation Situation
		want      string
	}{
		{LossTime, Situation{}, "raise --max-time"},
		{LossTime, Situation{ReadsStream: true, WholeRun: true}, "raise --max-time, lower --input-bytes, or hunt one function with --fn"},
		{LossSteps, Situation{InRule: true, ReadsStream: true}, "raise max_steps, or lower input_bytes"},
		{LossSolver, Situation{Arguments: true}, "narrow the arguments with a precondition"},
		{LossSolver, Situation{}, ""},
		{LossFloat, Situation{}, ""},
		{LossFloat, Situation{InRule: true, OtherEngine: "builtin"}, "set hunt_engine to builtin, which solves for such values"},
		{LossAssumptions, Situation{}, "check the calls of assume"},
	} {
		if got := test.kind.Advice(test.situation); got != test.want {
			t.Errorf("%s in %+v: got %q, want %q", test.kind, test.situation, got, test.want)
		}
	}
}

func TestEveryEndingHasItsWords(t *testing.T) {
	for name, row := range endings {
		if row.class != "" && Meanings[row.class] == "" || row.loss != "" && losses[row.loss].wording == "" {
			t.Errorf("%s has no wording", name)
		}
	}
}

func TestASampleAddsEvidenceAndClaimsNoPath(t *testing.T) {
	gap, defect := Fault{Ending: "unmodelled"}, Fault{Ending: "ptr"}
	cut := &Run{
		Faults: []Fault{gap, defect}, Losses: []Loss{{Kind: LossSteps}}, Counts: Counts{Paths: 9, Completed: 7, Steps: 5},
		Coverage: []Coverage{{File: "a.c", Covered: []int{2}, Uncovered: []int{1}}},
	}
	whole := &Run{Counts: Counts{Paths: 1, Completed: 1, Steps: 1}, Coverage: []Coverage{{File: "a.c", Covered: []int{1}, Uncovered: []int{2}}}}
	want := &Run{Faults: []Fault{defect}, Counts: Counts{Paths: 1, Completed: 1, Steps: 6}, Coverage: []Coverage{{File: "a.c", Covered: []int{1, 2}}}}
	if diff := cmp.Diff(want, Merge(cut.Beyond(), whole)); diff != "" {
		t.Error(diff)
	}
	if Merge(cut, whole).Whole() || Merge(cut.Sample(), whole).Whole() || !Merge(cut.Beyond(), whole).Whole() {
		t.Error("only a loss or a gap within the bounds must count")
	}
}

func TestASavedOutcomeFindsItsWitnesses(t *testing.T) {
	dir := t.TempDir()
	run := &Run{
		Faults: []Fault{{Ending: "ptr", Witness: filepath.Join(dir, "run01/test1.ktest")}},
		Trials: []Trial{{Witness: filepath.Join(dir, "a.ktest"), Retries: []string{filepath.Join(dir, "b.ktest")}}},
	}
	if err := run.Save(dir); err != nil {
		t.Fatal(err)
	}
	if loaded, err := Load(dir); err != nil || !cmp.Equal(run, loaded) {
		t.Errorf("got %+v, %v", loaded, err)
	}
	if _, err := Load(dir, t.TempDir()); err == nil {
		t.Error("a shard without an outcome was taken for an empty one")
	}
}
