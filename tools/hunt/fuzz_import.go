package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"rules_hunt/tools/internal/fuzzimport"
	"rules_hunt/tools/internal/outdir"
	"rules_hunt/tools/internal/pipeline"
	"rules_hunt/tools/internal/report"
)

// defaultHarnessFolder is where drivers are written, and looked up by name.
const defaultHarnessFolder = "harness"

// importFlags are those that a driver's header records.
type importFlags struct {
	fuzzimport.Options
	build      build
	inputBytes int
	harness    string
}

func (i *importFlags) define(flags *pflag.FlagSet) {
	defineInputBytes(flags, &i.inputBytes)
	i.Flags(flags)
	i.build.defineRecorded(flags)
	flags.StringVar(&i.harness, "harness", "", "write `NAME`.c (default: the target's name, with _driver)")
}

func defineImport(flags *pflag.FlagSet) action {
	var options importFlags
	options.define(flags)
	var function shape
	function.defineKept(flags)
	out := flags.String("out", defaultHarnessFolder, "write the driver and the shim to `DIR`")
	noCheck := flags.Bool("no-check", false, "do not list the symbols that neither the target nor the libc model defines")
	return func(operands []string) (int, error) {
		if len(operands) > 1 && filepath.Ext(operands[0]) == "" {
			options.harness, operands = cmp.Or(options.harness, operands[0]), operands[1:]
		}
		if function.fns.Given() {
			return exitClean, importFunction(&options, &function, operands, flags, *out)
		}
		c, err := options.program(operands, flags)
		if err != nil {
			return 0, err
		}
		w, err := openWorkspace()
		if err != nil {
			return 0, err
		}
		defer w.close()
		t, err := w.importC(c)
		if err != nil {
			return 0, err
		}
		driver, err := os.ReadFile(t.Driver())
		if err != nil {
			return 0, err
		}
		name := cmp.Or(c.harness, strings.TrimSuffix(filepath.Base(c.sources[0]), filepath.Ext(c.sources[0]))+"_driver")
		if err := writeHarness(filepath.Join(*out, name+".c"), driver); err != nil || *noCheck {
			return exitClean, err
		}
		_, err = w.linkC(t, false)
		if open := (*pipeline.OpenModuleError)(nil); errors.As(err, &open) {
			warn(open)
			return exitClean, nil
		}
		return exitClean, err
	}
}

func (i *importFlags) program(operands []string, flags *pflag.FlagSet) (*cProgram, error) {
	p, err := newProgram(operands)
	if err != nil {
		return nil, err
	}
	if err := checkRanges(intRange{"input-bytes", i.inputBytes, 0, pipeline.MaxInputBytes}); err != nil {
		return nil, err
	}
	c, err := newCProgram(p, i.Options, &shape{build: i.build, inputBytes: i.inputBytes, engine: string(pipeline.Builtin)}, flags)
	switch {
	case err != nil:
		return nil, err
	case len(c.compiled) > 0:
		return nil, usageError("import-fuzz takes C files, and %s is not one", c.compiled[0])
	case c.stored != "":
		return nil, usageError("%s is a driver already; the command in its header regenerates it", c.stored)
	case strings.Contains(i.harness, "/"):
		return nil, usageError("--harness %s is a name, not a path; --out chooses the folder", i.harness)
	}
	c.harness = i.harness
	return c, nil
}

// writeHarness writes a driver and its shim. It replaces no file that an import did not write.
func writeHarness(path string, driver []byte) error {
	if old, err := os.ReadFile(path); err == nil {
		if _, isDriver := fuzzimport.CommandOf(old); !isDriver {
			return usageError("%s exists and is not a driver; choose another --harness or --out", path)
		}
	} else if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return cmp.Or(refresh(path, driver), refresh(filepath.Join(filepath.Dir(path), fuzzimport.ShimName), fuzzimport.Shim))
}

func refresh(path string, content []byte) error {
	if old, err := os.ReadFile(path); err == nil && bytes.Equal(old, content) {
		fmt.Println("unchanged", report.Plain(path))
		return nil
	}
	if err := outdir.WriteFile(path, content); err != nil {
		return err
	}
	fmt.Println("wrote", report.Plain(path))
	return nil
}

// provenance names every file by a relative path, so that the driver is the same on any machine.
// The paths start from the current folder, or from the target's if that is given as a path outside it.
func (c *cProgram) provenance() (fuzzimport.Provenance, error) {
	provenance := fuzzimport.Provenance{InputBytes: c.inputBytes}
	if len(c.sources) == 0 {
		return provenance, nil
	}
	root, err := os.Getwd()
	if err != nil {
		return provenance, err
	}
	here, target := root, c.sources[0]
	if filepath.IsAbs(target) && !outdir.Contains(root, target) {
		root = filepath.Dir(target)
	}
	relative := func(paths []string) []string {
		names := slices.Clone(paths)
		for i, path := range paths {
			if !filepath.IsAbs(path) {
				path = filepath.Join(here, path)
			}
			names[i], _ = filepath.Rel(root, path) // both are absolute
			if strings.HasPrefix(names[i], "-") {
				names[i] = "./" + names[i]
			}
		}
		return names
	}
	names, options := relative(c.sources), c.Options
	options.Support, options.Includes = names[1:], relative(c.Includes)
	provenance.Command = slices.Concat(names[:1], []string{"--input-bytes", strconv.Itoa(c.inputBytes)}, options.Args(), c.build.recorded())
	if c.harness != "" {
		provenance.Command = append(provenance.Command, "--harness", c.harness)
	}
	for i, path := range c.sources {
		content, err := os.ReadFile(path)
		if err != nil {
			return provenance, err
		}
		provenance.Sources = append(provenance.Sources, fuzzimport.Source{Name: names[i], Content: content})
	}
	return provenance, nil
}
