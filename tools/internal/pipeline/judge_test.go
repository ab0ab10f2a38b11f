package pipeline_test

import (
	"os"
	"testing"

	"rules_hunt/tools/internal/ktest"
	"rules_hunt/tools/internal/outcome"
	"rules_hunt/tools/internal/pipeline"
	"rules_hunt/tools/internal/replay"
	"rules_hunt/tools/internal/report"
)

func TestAFuzzersInputThatRunsOutOfMemoryIsAFinding(t *testing.T) {
	f := newFixture(t, pipeline.Builtin)
	f.must(os.WriteFile(f.path("grow.c"), []byte(`#include <stdlib.h>
		#include <string.h>
		#include <unistd.h>
		int main(void) { memset(malloc(128 << 20), 1, 128 << 20); pause(); }`), 0o644))
	f.must(os.WriteFile(f.path("empty.ktest"), new(ktest.Test).Encode(), 0o644))
	run := outcome.Run{Counts: outcome.Counts{Completed: 1}, Trials: []outcome.Trial{{Witness: f.path("empty.ktest"), Origin: outcome.FromFuzzer}}}
	f.must(run.Save(f.dir))

	replayer := pipeline.Module{Code: pipeline.Code{Units: []pipeline.Unit{{Source: f.path("grow.c")}}}}.Replayer(f.tools)
	replayer.Limits = replay.Limits{MemoryMB: 64}
	defer replayer.Close()
	result, err := pipeline.Report(t.Context(), pipeline.ReportOptions{Runs: []string{f.dir}, Engine: f.engine, Replayer: replayer, Dir: t.TempDir()})
	f.must(err)
	if result.Reproduced() != 1 || result.Findings[0].Class != report.ClassAbort {
		t.Errorf("got %s: %+v", result.Verdict, result.Findings)
	}
}
