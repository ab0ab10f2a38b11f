// Package output writes a run's results in the layout of KLEE's output directory, and as an outcome.
// Nothing in it depends on the time or the machine, and each file appears whole or not at all.
package output

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"

	"rules_hunt/tools/internal/engine/exec"
	"rules_hunt/tools/internal/outcome"
)

// A Directory is an exec.Sink.
type Directory struct {
	path string
	live io.Writer // gets progress lines, unless it is nil

	mu       sync.Mutex
	faults   map[int]outcome.Fault // the errors on disk
	passes   []int                 // the tests of paths that ended normally
	progress []outcome.Progress
}

// Create makes the directory, which must be absent or empty.
func Create(path string, live io.Writer) (*Directory, error) {
	if entries, _ := os.ReadDir(path); len(entries) > 0 {
		return nil, fmt.Errorf("%s is not empty: remove it or choose another --output-dir", path)
	}
	if err := os.MkdirAll(path, 0o777); err != nil {
		return nil, err
	}
	d := &Directory{path: path, live: live, faults: map[int]outcome.Fault{}}
	return d, d.put("info", []byte(infoHeader))
}

// NextBeside names the first free klee-out-N in a module's folder.
func NextBeside(module string) string {
	for n := 0; ; n++ {
		path := filepath.Join(filepath.Dir(module), "klee-out-"+strconv.Itoa(n))
		if _, err := os.Lstat(path); err != nil {
			return path
		}
	}
}

const infoHeader = "symex: the built-in engine of rules_hunt\n"

func (d *Directory) put(name string, content []byte) error {
	temporary := filepath.Join(d.path, "."+name+".part")
	if err := os.WriteFile(temporary, content, 0o666); err != nil {
		return err
	}
	return os.Rename(temporary, filepath.Join(d.path, name))
}

func testName(number int, suffix string) string { return fmt.Sprintf("test%06d.%s", number, suffix) }

// Write stores the witness first, so that an error file never lacks one.
func (d *Directory) Write(number int, test *exec.Test) error {
	if err := d.put(testName(number, "ktest"), test.Input.Encode()); err != nil {
		return err
	}
	if test.Dropped {
		return d.put(testName(number, "early"), []byte(test.Message+"\n"))
	}
	d.remember(number, test)
	if test.Ending == "" {
		return nil
	}
	var branches bytes.Buffer
	for _, branch := range test.Branches {
		fmt.Fprintf(&branches, "%s:%d %t\n", branch.Position.File, branch.Position.Line, branch.Taken)
	}
	if err := d.put(testName(number, "branches"), branches.Bytes()); err != nil {
		return err
	}
	return d.put(testName(number, test.Ending.Suffix()), errorText(test))
}

var oneLine = strings.NewReplacer("\n", " ", "\r", " ")

func errorText(test *exec.Test) []byte {
	var text bytes.Buffer
	fmt.Fprintf(&text, "Error: %s\n", oneLine.Replace(test.Message))
	if top := test.Stack[0]; top.File != "" {
		fmt.Fprintf(&text, "File: %s\nLine: %d\n", top.File, top.Line)
	}
	text.WriteString("Stack: \n")
	for i, frame := range test.Stack {
		fmt.Fprintf(&text, "\t#%03d in %s()", i, frame.Function)
		if frame.File != "" {
			fmt.Fprintf(&text, " at %s:%d", frame.File, frame.Line)
			if frame.Column > 0 {
				fmt.Fprintf(&text, ":%d", frame.Column)
			}
		}
		text.WriteByte('\n')
	}
	return text.Bytes()
}

// Remove deletes an error's files.
func (d *Directory) Remove(number int) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, suffix := range []string{d.faults[number].Ending.Suffix(), "branches", "ktest"} {
		_ = os.Remove(filepath.Join(d.path, testName(number, suffix))) // it may never have been written
	}
	delete(d.faults, number)
}

// Progress adds a line to run.progress.
func (d *Directory) Progress(p exec.Progress) {
	d.progress = append(d.progress, outcome.Progress{Steps: p.Steps, Paths: p.Completed + p.Partial, Covered: p.Covered})
	if d.live != nil {
		fmt.Fprintln(d.live, p.Steps, p.Completed+p.Partial, p.Covered, p.Errors)
	}
}

// Finish writes the summaries. The "done" lines of info come last: without them, the run crashed.
func (d *Directory) Finish(module string, result *exec.Result) error {
	var waiting, progress bytes.Buffer
	for _, p := range d.progress {
		fmt.Fprintln(&progress, p.Steps, p.Paths, p.Covered)
	}
	for _, w := range result.Waiting {
		fmt.Fprint(&waiting, w.Paths)
		for _, frame := range w.Stack {
			fmt.Fprintf(&waiting, "\t%s:%d", frame.File, frame.Line)
		}
		waiting.WriteByte('\n')
	}
	err := errors.Join(
		d.put("run.istats", statistics(module, result.Coverage)),
		d.put("run.progress", progress.Bytes()),
		d.put("run.waiting", waiting.Bytes()),
		d.outcome(result).Save(d.path))
	if err != nil {
		return err
	}
	return d.put("info", []byte(infoHeader+Summary(result)))
}

// Summary is the closing lines of info.
func Summary(result *exec.Result) string {
	var text strings.Builder
	for _, loss := range result.Losses {
		fmt.Fprintf(&text, "KLEE: incomplete: %s\n", oneLine.Replace(loss.Reason()))
	}
	for _, count := range []struct {
		name  string
		value uint64
	}{
		{"explored paths", result.Completed + result.Partial},
		{"steps", result.Steps},
		{"total instructions", result.Instructions},
		{"completed paths", result.Completed},
		{"partially completed paths", result.Partial},
		{"generated tests", uint64(result.Tests)},
	} {
		fmt.Fprintf(&text, "KLEE: done: %s = %d\n", count.name, count.value)
	}
	return text.String()
}

// statistics is run.istats, in Callgrind's format: for each instruction, its number, its line,
// whether it ran, how often, and whether it did not.
func statistics(module string, functions []exec.FunctionCoverage) []byte {
	text := fmt.Appendf(nil, "version: 1\ncreator: symex\ncmd: %s\n\n\npositions: instr line\n"+
		"event: Icov : CoveredInstructions\nevent: I : Instructions\nevent: Iuncov : UncoveredInstructions\n"+
		"events: Icov I Iuncov \nob=%[1]s\n", module)
	var file string
	var number uint64
	for _, f := range functions {
		for i, line := range f.Lines {
			if line.File != file {
				file = line.File
				text = fmt.Appendf(text, "fl=%s\n", file)
			}
			if i == 0 {
				text = fmt.Appendf(text, "fn=%s\n", f.Name)
			}
			number++
			covered := min(f.Counts[i], 1)
			for _, field := range [...]uint64{number, uint64(line.Line), covered, f.Counts[i], 1 - covered} {
				text = append(strconv.AppendUint(text, field, 10), ' ')
			}
			text = append(text, '\n')
		}
	}
	return text
}
