package runtimetest_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"rules_hunt/tools/internal/pipeline"
	"rules_hunt/tools/internal/report"
	"rules_hunt/tools/internal/testenv"
	"rules_hunt/tools/internal/toolchain"
)

// A subject is one C source, compiled for hunts on one engine.
type subject struct {
	tools   toolchain.Toolchain
	engine  pipeline.Engine
	bitcode string
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func onBothEngines(t *testing.T, source string, test func(*testing.T, subject)) {
	for _, engine := range []pipeline.Engine{pipeline.Builtin, pipeline.KLEE} {
		t.Run(string(engine), func(t *testing.T) {
			s := subject{testenv.Toolchain(t), engine, filepath.Join(t.TempDir(), "subject.bc")}
			if engine == pipeline.KLEE {
				s.tools = testenv.KLEE(t)
			} else if _, err := os.Stat(s.tools.Symex); err != nil {
				t.Skipf("no built-in engine: set %s", toolchain.EnvSymex)
			}
			must(t, pipeline.EnsureRuntime(t.Context(), &s.tools))
			flags := []string{"-D_GNU_SOURCE", "-I", runtimeDir, "-I", runtimeDir + "/libc/include"}
			must(t, pipeline.CompileC(t.Context(), s.tools, pipeline.CompileOptions{Source: source, Flags: flags, Out: s.bitcode}))
			test(t, s)
		})
	}
}

func (s subject) hunt(t *testing.T, entry string, inputBytes int, replayer *pipeline.Replayer) *report.Report {
	t.Helper()
	module, run := filepath.Join(t.TempDir(), "linked.bc"), t.TempDir()
	must(t, pipeline.Link(t.Context(), s.tools, pipeline.LinkOptions{
		Inputs: []string{s.bitcode}, Runtime: pipeline.OspreyRuntime, Entry: entry, InputBytes: inputBytes, Engine: s.engine, Out: module,
	}))
	must(t, pipeline.ClosedCheck(t.Context(), s.tools, module, s.engine))
	_, err := pipeline.Hunt(t.Context(), s.tools, pipeline.HuntOptions{
		Module: module, Entry: entry, Engine: s.engine, Out: run, Backstop: 4 * time.Minute,
	})
	must(t, err)
	result, err := pipeline.Report(t.Context(), pipeline.ReportOptions{Runs: []string{run}, Replayer: replayer})
	must(t, err)
	return result
}

func requireExhausted(t *testing.T, result *report.Report) {
	t.Helper()
	if result.Verdict != report.VerdictExhausted || result.Explored.Completed == 0 {
		t.Fatalf("%s after %+v\n%+v\n%+v", result.Verdict, result.Explored, result.Findings, result.Incomplete)
	}
}

func TestFormulasAgreeWithPlainC(t *testing.T) {
	rules := []string{
		"compare", "search", "slice", "trim", "split", "split_overlapping", "words", "lines", "parse_int",
		"second_line", "second_line_after_length", "spelling", "map", "json_outline", "file_read_back",
		"search_in_parts", "replace_longer", "replace_shorter", "split_as_value", "words_as_value", "int_as_value", "trimmed_split_as_value",
	}
	inputBytes := map[pipeline.Engine]int{pipeline.Builtin: 4, pipeline.KLEE: 3}
	onBothEngines(t, "testdata/osprey/symbolic.c", func(t *testing.T, s subject) {
		for _, rule := range rules {
			t.Run(rule, func(t *testing.T) {
				requireExhausted(t, s.hunt(t, "agrees_"+rule, inputBytes[s.engine], nil))
			})
		}
	})
}

func TestPrintingAndSearchingDoNotFork(t *testing.T) {
	onBothEngines(t, "testdata/osprey/symbolic.c", func(t *testing.T, s subject) {
		for _, entry := range []string{"one_path_printing", "one_path_searching"} {
			result := s.hunt(t, entry, 16, nil)
			requireExhausted(t, result)
			if result.Explored.Paths != 1 {
				t.Errorf("%s took %d paths", entry, result.Explored.Paths)
			}
		}
	})
}

func TestReplayServesFilesEntropyAndTime(t *testing.T) {
	onBothEngines(t, "testdata/replay.c", func(t *testing.T, s subject) {
		replayer := &pipeline.Replayer{Tools: s.tools, Native: pipeline.NativeOptions{Inputs: []string{s.bitcode}}}
		defer replayer.Close()
		found := s.hunt(t, "main", 4, replayer).Findings
		if len(found) != 1 || found[0].Function != "last_words" || found[0].Replay != report.ReplayReproduced {
			t.Fatalf("want one reproduced finding in last_words, got %+v", found)
		}
	})
}
