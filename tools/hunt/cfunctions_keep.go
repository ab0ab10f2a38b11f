package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"rules_hunt/tools/internal/cfn"
	"rules_hunt/tools/internal/cfn/plan"
	"rules_hunt/tools/internal/ktest"
	"rules_hunt/tools/internal/osprey"
	"rules_hunt/tools/internal/pipeline"
	"rules_hunt/tools/internal/regress"
	"rules_hunt/tools/internal/report"
)

// writeCTests serves --write-tests for C and C++.
func (h *hunt) writeCTests(suite *cfn.Suite, result *report.Report) (notes []string, err error) {
	for _, f := range result.Findings {
		if f.Replay != report.ReplayReproduced {
			continue
		}
		witness, err := ktest.Read(filepath.Join(h.stage, f.Witness))
		if err != nil {
			return notes, err
		}
		test, err := suite.Test(&f, witness)
		if err != nil {
			notes = append(notes, fmt.Sprintf("no test was written for %s:%d, as %v", f.File, f.Line, err))
			continue
		}
		test.Flags = withoutOwnFlags(test.Flags, pipeline.KLEEHeaderFlags(h.tools))
		written, err := regress.WriteC(h.writeTests, test)
		if err != nil {
			return notes, err
		}
		verb := map[bool]string{false: "wrote", true: "kept"}[written.Existed]
		notes = append(notes, fmt.Sprintf("%s %s (target %s in %s)", verb, written.File, written.Target, written.Build),
			"  run it: "+shellLine(written.Command)+" && ./a.out")
	}
	if len(notes) == 0 {
		notes = []string{"no test was written, as no finding was reproduced"}
	}
	return notes, nil
}

func withoutOwnFlags(flags, own []string) []string {
	for i := range len(flags) - len(own) + 1 {
		if slices.Equal(flags[i:i+len(own)], own) {
			return slices.Concat(flags[:i], flags[i+len(own):])
		}
	}
	return flags
}

// A kept harness starts with this line, and then with what it is built from.
const keptHeading = "// A harness from `hunt import-fuzz --fn`. It is yours to edit.\n"

var keptLine = regexp.MustCompile(`(?m)^// (source|include|copt|linkopt): (".*")\r?$`)

// defineKept adds to import-fuzz the flags that shape a function's harness.
func (s *shape) defineKept(flags *pflag.FlagSet) {
	flags.StringArrayVar(&s.fns.Only, "fn", nil, "write a harness for the C or C++ function `NAME`, from its type")
	flags.IntVar(&s.collectionSize, "collection-size", plan.DefaultCollectionSize, "with --fn, a buffer of other than bytes holds 0 to `N` elements")
	flags.IntVar(&s.depth, "depth", osprey.DefaultDepth, "with --fn, at most `N` objects lie one behind another")
	s.defineAssume(flags)
}

// importFunction serves import-fuzz --fn.
func importFunction(i *importFlags, s *shape, operands []string, flags *pflag.FlagSet, out string) error {
	s.build, s.inputBytes, s.engine = i.build, i.inputBytes, string(pipeline.Builtin)
	c, err := i.program(operands, flags)
	bounds := checkRanges(intRange{"collection-size", s.collectionSize, 1, maxCollectionSize}, intRange{"depth", s.depth, 1, maxDepth})
	if err = cmp.Or(err, bounds); err != nil {
		return err
	} else if s.fns.One() == "" {
		return usageError("import-fuzz takes one --fn, with a function's name")
	}
	w, err := openWorkspace()
	if err != nil {
		return err
	}
	defer w.close()
	p, _ := newProgram(operands) // i.program has checked them
	suite, err := w.openSuite(p, i.Options, s, flags)
	if err != nil {
		return err
	}
	chosen, err := s.fns.Choose(suite.Functions())
	if err != nil {
		return err
	}
	base, _, _ := strings.Cut(chosen[0].Name, "(")
	name := cmp.Or(i.harness, strings.Trim(regexp.MustCompile(`\W+`).ReplaceAllString(base, "_"), "_")+"_driver") + ".c"
	files, err := suite.Standalone(chosen[0].Name, name)
	if err != nil {
		return err
	}
	if err := cmp.Or(suite.Build(w.ctx, w.tools, []string{chosen[0].Name}), os.MkdirAll(out, 0o755)); err != nil {
		return err
	}
	for other := range files {
		if filepath.Ext(other) != ".h" && other != name {
			c.sources = append(c.sources, filepath.Join(out, other))
		}
	}
	files[name] = append(c.keptHeader(out), files[name]...)
	if old, err := os.ReadFile(filepath.Join(out, name)); !errors.Is(err, fs.ErrNotExist) && !bytes.Equal(old, files[name]) {
		return usageError("%s exists, and may hold your edits; delete it, or choose another --harness or --out", filepath.Join(out, name))
	}
	for _, file := range slices.Sorted(maps.Keys(files)) {
		if err := refresh(filepath.Join(out, file), files[file]); err != nil {
			return err
		}
	}
	return nil
}

// keptHeader names each path from the harness's folder.
func (c *cProgram) keptHeader(dir string) []byte {
	text := []byte(keptHeading)
	add := func(key string, isPath bool, values []string) {
		for _, value := range values {
			if isPath {
				from, _ := filepath.Abs(dir) // the current folder is known by now
				to, _ := filepath.Abs(value)
				value, _ = filepath.Rel(from, to)
			}
			text = fmt.Appendf(text, "// %s: %q\n", key, value)
		}
	}
	add("source", true, c.sources)
	add("include", true, c.Includes)
	for _, define := range c.Defines {
		add("copt", false, []string{"-D" + define})
	}
	add("copt", false, c.build.copts)
	add("linkopt", false, c.build.linkopts)
	return text
}

// openKept adds what the first source is built from, if it is a kept harness.
func (c *cProgram) openKept(text []byte) error {
	if !bytes.Contains(text, []byte(strings.TrimSpace(keptHeading))) {
		return nil
	}
	for _, line := range keptLine.FindAllSubmatch(text, -1) {
		value, err := strconv.Unquote(string(line[2]))
		if err != nil {
			return fmt.Errorf("the line %q in the header of %s is damaged", line[0], c.sources[0])
		}
		path := filepath.Join(filepath.Dir(c.sources[0]), value)
		switch string(line[1]) {
		case "source":
			info, err := os.Stat(path)
			if err != nil {
				return fmt.Errorf("%s is built with a source that is gone; mend its header: %w", c.sources[0], err)
			}
			if !slices.ContainsFunc(c.sources, func(given string) bool { other, _ := os.Stat(given); return os.SameFile(info, other) }) {
				c.sources = append(c.sources, path)
			}
		case "include":
			c.Includes = append(c.Includes, path)
		case "copt":
			c.build.copts = append(c.build.copts, value)
		default:
			c.build.linkopts = append(c.build.linkopts, value)
		}
	}
	return nil
}
