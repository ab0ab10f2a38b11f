package replay_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"rules_hunt/tools/internal/ktest"
	"rules_hunt/tools/internal/proc"
	"rules_hunt/tools/internal/replay"
	"rules_hunt/tools/internal/report"
	"rules_hunt/tools/internal/testenv"
)

// subject builds testdata/subject.c, which does what its standard input says.
func subject(t *testing.T) replay.Options {
	tools := testenv.Toolchain(t)
	binary := filepath.Join(t.TempDir(), "subject")
	testenv.Clang(t, append(tools.LinkFlags(), "-g", "-fsanitize=address,undefined", "testdata/subject.c", "-o", binary)...)
	return replay.Options{Binary: binary, Symbolizer: tools.Bin("llvm-symbolizer")}
}

func witness(stdin string) *ktest.Test {
	var test ktest.Test
	test.AddStream("stdin", "stdin.len", []byte(stdin), 16)
	return &test
}

func withFile(test *ktest.Test, path, content string) *ktest.Test {
	test.Objects = append(test.Objects, ktest.Object{Name: "file.ok:" + path, Bytes: []byte{1, 0, 0, 0}})
	test.AddStream("file.data:"+path, "file.len:"+path, []byte(content), 16)
	return test
}

// lineOf returns the line on which the subject carries out a command.
func lineOf(t *testing.T, command string) int {
	text, err := os.ReadFile("testdata/subject.c")
	before, _, found := strings.Cut(string(text), `is("`+command+`")`)
	if err != nil || !found {
		t.Fatalf("no command %s: %v", command, err)
	}
	return strings.Count(before, "\n") + 2
}

func TestVerdicts(t *testing.T) {
	opts := subject(t)
	kept := filepath.Join(t.TempDir(), "kept")
	if err := os.WriteFile(kept, []byte("given"), 0o644); err != nil {
		t.Fatal(err)
	}
	opts.Setting = replay.Setting{Data: []replay.Data{{Name: "data/given", Path: kept}}, Env: []string{"KEPT=" + kept}}
	for _, test := range []struct {
		command string
		class   report.Class
		at      string // the command whose line the finding names, if it is another
		limits  replay.Limits
		want    report.Replay
		detail  string
	}{
		{command: "abort", class: report.ClassAbort, want: report.ReplayReproduced, detail: "SIGABRT"},
		{command: "overrun", class: report.ClassMemory, want: report.ReplayReproduced, detail: "heap-buffer-overflow"},
		{command: "overflow", class: report.ClassArith, want: report.ReplayReproduced, detail: "signed-integer-overflow"},
		{command: "oracle", class: report.ClassExpect, want: report.ReplayReproduced, detail: "expect: 1 is not 2"},
		{command: "file", class: report.ClassAbort, want: report.ReplayReproduced, detail: "SIGABRT"},
		{command: "handled", class: report.ClassMemory, want: report.ReplayReproduced, detail: "SEGV"},
		{command: "twice", class: report.ClassArith, want: report.ReplayReproduced, detail: "signed-integer-overflow"},
		{command: "twice", class: report.ClassMemory, want: report.ReplayReproduced, detail: "heap-buffer-overflow"},
		// It aborts if it can read its data, and can change neither that nor any other file.
		{command: "given", class: report.ClassAbort, want: report.ReplayReproduced, detail: "SIGABRT"},

		{command: "oracle", class: report.ClassAbort, want: report.ReplayEngineOnly, detail: "another way"},
		{command: "abort", class: report.ClassMemory, want: report.ReplayEngineOnly, detail: "another way"},
		{command: "abort", class: report.ClassAbort, at: "exit", want: report.ReplayEngineOnly, detail: "elsewhere"},
		{command: "exit", class: report.ClassAbort, want: report.ReplayEngineOnly, detail: "status 134"},

		{command: "wait", class: report.ClassHang, limits: replay.Limits{Time: time.Second / 4}, want: report.ReplayReproduced, detail: "still running"},
		{command: "wait", class: report.ClassAbort, limits: replay.Limits{Time: time.Second / 4}, want: report.ReplaySkipped, detail: "stopped after"},
		{command: "print", class: report.ClassAbort, limits: replay.Limits{OutputBytes: 1 << 20}, want: report.ReplaySkipped, detail: "limit on output"},
		{command: "write", class: report.ClassAbort, limits: replay.Limits{OutputBytes: 1 << 20}, want: report.ReplaySkipped, detail: "limit on output"},
		{command: "grow", class: report.ClassMemory, limits: replay.Limits{MemoryMB: 64}, want: report.ReplaySkipped, detail: "limit on memory"},
	} {
		if test.command == "given" && proc.Unconfined() != "" {
			t.Run(test.command, func(t *testing.T) { t.Skip(proc.Unconfined()) })
			continue
		}
		opts.Witness, opts.Limits = withFile(witness(test.command), "conf/key", "k"), test.limits
		outcome, err := replay.Run(t.Context(), opts)
		if err != nil {
			t.Fatal(err)
		}
		if test.at == "" {
			test.at = test.command
		}
		got, detail := outcome.Judge(&report.Finding{Class: test.class, File: "testdata/subject.c", Line: lineOf(t, test.at)})
		if got != test.want || !strings.Contains(detail, test.detail) {
			t.Errorf("%s as %s: got %s (%s), want %s (%s)\n%s", test.command, test.class, got, detail, test.want, test.detail, outcome.Stderr)
		}
	}
}

func TestARecordedPathOutsideTheScratchFolderIsNotWritten(t *testing.T) {
	root := t.TempDir()
	t.Setenv("TMPDIR", root)
	for _, path := range []string{filepath.Join(root, "absolute"), "../../relative", "a/../../../relative"} {
		_, err := replay.Run(t.Context(), replay.Options{Binary: filepath.Join(root, "absent"), Witness: withFile(witness(""), path, "x")})
		if failed := (*replay.CannotRunError)(nil); !errors.As(err, &failed) {
			t.Errorf("%s: got %v", path, err)
		}
	}
	if left, _ := os.ReadDir(root); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}
