// Package engine holds the built-in engine against native runs of the same programs.
package engine

import (
	"bytes"
	"encoding/binary"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"rules_hunt/tools/dev/rig"
)

var scale = flag.Uint64("scale", 1, "multiplies the number of generated programs")

// workbench is a rig with a scratch folder. Its methods fail the test on any error.
type workbench struct {
	rig.Rig
	t   *testing.T
	dir string
}

func newWorkbench(t *testing.T) workbench {
	t.Helper()
	tools, err := rig.New()
	if err != nil {
		t.Skip(err)
	}
	return workbench{tools, t, t.TempDir()}
}

func (w workbench) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w workbench) path(name string) string { return filepath.Join(w.dir, name) }

func (w workbench) write(name, text string) string {
	w.t.Helper()
	w.must(os.WriteFile(w.path(name), []byte(text), 0o644))
	return w.path(name)
}

func (w workbench) bitcode(source string, flags ...string) string {
	w.t.Helper()
	w.must(w.Bitcode(w.path("module.bc"), source, append(flags, "-Itestdata", "-w")...))
	return w.path("module.bc")
}

// explore runs the engine, which must leave nothing unexplored.
func (w workbench) explore(module string, flags ...string) (rig.Outcome, []rig.Witness) {
	w.t.Helper()
	output := w.path("output")
	defer os.RemoveAll(output)
	outcome, err := w.Explore(rig.Job{Module: module, Output: output, Flags: flags, Limit: 4 * time.Minute})
	w.must(err)
	if len(outcome.Incomplete) > 0 {
		w.t.Fatalf("incomplete: %q", outcome.Incomplete)
	}
	witnesses, err := rig.Witnesses(output)
	w.must(err)
	return outcome, witnesses
}

// replayer builds C sources with testdata/replay.c.
func (w workbench) replayer(flags []string, sources ...string) string {
	w.t.Helper()
	harness, program := w.path("replay.o"), w.path("replayer")
	w.must(w.Clang(harness, append([]string{"-c", "testdata/replay.c"}, flags...)...))
	args := append([]string{"-Dmain=program_main", "-DNATIVE", "-Itestdata", "-w", harness}, flags...)
	w.must(w.Native(program, append(args, sources...)...))
	return program
}

func replayCommand(program string, witnesses []rig.Witness) *exec.Cmd {
	var input []byte
	for _, witness := range witnesses {
		data := bytes.Join(witness.Objects, nil)
		input = append(binary.LittleEndian.AppendUint32(input, uint32(len(data))), data...)
	}
	command := exec.Command(program)
	command.Stdin = bytes.NewReader(input)
	return command
}

// replay returns how the native run of each witness ended.
func (w workbench) replay(program string, witnesses []rig.Witness) []string {
	w.t.Helper()
	output, err := replayCommand(program, witnesses).Output()
	w.must(err)
	endings := strings.Split(strings.TrimSpace(string(output)), "\n")
	if len(endings) != len(witnesses) {
		w.t.Fatalf("%d witnesses gave %d endings", len(witnesses), len(endings))
	}
	return endings
}

// checkEndings requires each witness to end natively as it did in the engine.
func (w workbench) checkEndings(program string, witnesses []rig.Witness) {
	w.t.Helper()
	for i, ending := range w.replay(program, witnesses) {
		if want := witnesses[i].Error; ending != want && (ending != "ok" || want != "") {
			w.t.Fatalf("%x ends natively with %q, but in the engine with %q", witnesses[i].Objects, ending, want)
		}
	}
}
