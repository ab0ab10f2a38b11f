// Package regress turns reproduced findings into regression tests.
//
// Each test is an osprey_hunt_test with the finding's .ktest beside it. If the finding is a call
// whose arguments can be written as literals, the test is an Osprey function that makes that call.
// Otherwise it follows the witness. No file is ever overwritten, and a BUILD file is only added to.
package regress

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"rules_hunt/tools/internal/ktest"
	"rules_hunt/tools/internal/osprey"
	"rules_hunt/tools/internal/osprey/project"
	"rules_hunt/tools/internal/osprey/shape"
	"rules_hunt/tools/internal/report"
	"rules_hunt/tools/internal/selection"
	"rules_hunt/tools/internal/witness"
)

// TestSuffix ends the name of each Osprey file that Write makes.
const TestSuffix = "_regress.osp"

// Options describe the hunt that made the findings. Paths start in the working directory.
type Options struct {
	Dir       string   // where the tests go
	Sources   []string // the Osprey program, as the hunt was given it
	CSources  []string // the C that defines its externs
	Witnesses string   // the folder where Finding.Witness starts
	Shape     Shape
}

// Shape holds the settings that a witness was found with, and that it fits.
type Shape struct {
	Dialect               string // never auto, so that a fix cannot change it
	Engine                string // "" for the default
	InputBytes            int
	Arith                 bool
	CollectionSize, Depth int
	Schedules, Switches   int
	AnyExterns            []string
}

// Test is one regression test.
type Test struct {
	Finding  report.Finding
	Source   string // the Osprey file; "" if the test follows the witness
	Function string // the function in Source
	Witness  string
	Build    string // the BUILD file
	Target   string // the target's name
	Existed  bool   // an earlier run wrote the same test

	capacity int // the bound on streams that its witness was made with
}

// Write makes a test of each reproduced finding. After an error it returns those that it made.
func Write(findings []report.Finding, opts Options) ([]Test, error) {
	var tests []Test
	var w *writer
	for _, finding := range findings {
		if finding.Replay != report.ReplayReproduced || finding.Witness == "" {
			continue
		}
		var err error
		if w == nil {
			if w, err = newWriter(opts); err != nil {
				return nil, err
			}
		}
		test, err := w.write(finding)
		if err != nil {
			return tests, fmt.Errorf("cannot write the test for %s:%d: %w", finding.File, finding.Line, err)
		}
		tests = append(tests, test)
	}
	return tests, nil
}

type writer struct {
	Options
	files []string // every file of the program
	build *buildFile
}

func newWriter(opts Options) (*writer, error) {
	program, err := project.Load(project.Input{Srcs: opts.Sources, Library: true})
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(opts.Dir, 0o755); err != nil {
		return nil, err
	}
	w := &writer{Options: opts, files: slices.DeleteFunc(program.Files, func(f string) bool { return strings.HasSuffix(f, TestSuffix) })}
	if program.Manifest != "" { // first, so that a project with no BUILD file becomes one package
		w.files = slices.Insert(w.files, 0, program.Manifest)
	}
	w.build, err = openBuildFor(opts.Dir)
	return w, err
}

var unsafeInName = regexp.MustCompile(`[^A-Za-z0-9]+`)

func (w *writer) write(finding report.Finding) (Test, error) {
	values, err := ktest.Read(filepath.Join(w.Witnesses, finding.Witness))
	if err != nil {
		return Test{}, err
	}
	content := values.Encode()
	subject := cmp.Or(finding.Entry, strings.TrimSuffix(filepath.Base(finding.File), filepath.Ext(finding.File)))
	base := strings.Trim(unsafeInName.ReplaceAllString(fmt.Sprintf("%.80s_%s_%d", subject, finding.Class, finding.Line), "_"), "_")
	for n := 1; ; n++ {
		name := base
		if n > 1 {
			name = fmt.Sprintf("%s_%d", base, n)
		}
		test := Test{Finding: finding, Witness: filepath.Join(w.Dir, name+".ktest"), Build: w.build.path, Target: name + "_regress", capacity: witness.Capacity(values)}
		source := filepath.Join(w.Dir, name+TestSuffix)
		if earlier, err := os.ReadFile(test.Witness); err == nil && bytes.Equal(earlier, content) {
			test.Existed = true
		} else if exists(test.Witness) || exists(source) || w.build.has(test.Target) {
			continue
		} else if err := create(test.Witness, content); err != nil {
			return Test{}, err
		}
		if err := w.writeCall(&test, source, "regress_"+name); err != nil {
			return Test{}, err
		}
		return test, w.addTarget(test)
	}
}

// writeCall writes the test as source, if the finding is a call that source can make.
func (w *writer) writeCall(test *Test, path, function string) error {
	finding := test.Finding
	if !exists(path) {
		if test.Existed || finding.Handled == "" || needsWitness(finding) {
			return nil
		}
		text := fmt.Sprintf("// Regression test for the `%s` finding at %s:%d.\nfn %s() = {\n    %s\n}\n",
			finding.Class, report.Plain(filepath.Base(finding.File)), finding.Line, function, strings.ReplaceAll(finding.Handled, "\n", "\n    "))
		if err := create(path, []byte(text)); err != nil {
			return err
		}
		if !w.callable(path, function) { // the function or a constructor is private, or a value has no literal
			return os.Remove(path)
		}
	}
	test.Source, test.Function = path, function
	return nil
}

// needsWitness reports whether the failure may hang on more than source can give: the arguments,
// the answers of operations, and the default order of the fibers.
func needsWitness(finding report.Finding) bool {
	return slices.ContainsFunc(finding.Inputs, func(input report.Input) bool {
		given := slices.ContainsFunc(finding.Arguments, func(a report.Argument) bool { return report.IsPartOf(input.Name, a.Name) })
		answered := strings.HasPrefix(input.Name, shape.AnswerPrefix)
		return !given && !answered && !orderNotLeft.MatchString(input.Name)
	})
}

// orderNotLeft matches the objects of the scheduler that a path has even if it makes no switch.
var orderNotLeft = regexp.MustCompile(`^schedule\.(switches|at\.0)$`)

func (w *writer) callable(path, function string) bool {
	program, err := osprey.Check(osprey.Source{
		Paths: append(slices.Clone(w.Sources), path), Dialect: osprey.Dialect(w.Shape.Dialect), Library: true,
	})
	return err == nil && slices.ContainsFunc(program.Functions(osprey.Options{}), func(fn selection.Function) bool {
		return fn.Name == function && fn.Skip == ""
	})
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

// create writes a new file, and leaves none if it cannot write all of it.
func create(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}
