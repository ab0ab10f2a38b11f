package main

import (
	"os"
	"regexp"
	"slices"

	"rules_hunt/tools/internal/fuzz"
	"rules_hunt/tools/internal/fuzzimport"
	"rules_hunt/tools/internal/pipeline"
)

// importC compiles the program, with any further flags, and builds its driver. A fuzz target is
// compiled in fuzzing mode and any other program is not, but only the compiled code says for
// certain which this is. So a wrong guess costs a second compilation.
func (w *workspace) importC(c *cProgram, flags ...string) (*fuzz.Target, error) {
	provenance, err := c.provenance()
	if err != nil {
		return nil, err
	}
	setting, err := c.build.setting()
	if err != nil {
		return nil, err
	}
	importAs := func(isFuzzTarget bool) (*fuzz.Target, error) {
		all := slices.Concat(c.CompileFlags(), flags)
		if isFuzzTarget {
			all = slices.Insert(all, 0, pipeline.FuzzingMode)
		}
		code, err := w.compile(&c.build, slices.Concat(c.sources, c.compiled), all)
		if err != nil {
			return nil, err
		}
		return fuzz.Import(w.ctx, w.tools, fuzz.ImportOptions{
			Options: c.Options, Code: code, Setting: setting, Provenance: provenance,
			Stored: c.stored, Engine: c.engine, Out: w.newPath("target"),
		})
	}
	declared := c.Style != "" || c.Entry != "" || c.mentions(aflMacro)
	guess := declared || c.mentions(fuzzerFunction)
	t, err := importAs(guess)
	if err != nil || declared || guess == slices.Contains(fuzzerChannels, t.Plan.Channel) {
		return t, err
	}
	return importAs(!guess)
}

var (
	aflMacro       = regexp.MustCompile(`__AFL_(LOOP|INIT|FUZZ_INIT)\(`)
	fuzzerFunction = regexp.MustCompile(fuzzimport.DefaultEntry + `|HF_ITER|HonggfuzzFetchData`)
	// fuzzerChannels are those that only a fuzzer feeds.
	fuzzerChannels = []fuzzimport.Channel{fuzzimport.Call, fuzzimport.Fetch, fuzzimport.Shared}
)

func (c *cProgram) mentions(pattern *regexp.Regexp) bool {
	return slices.ContainsFunc(c.sources, func(path string) bool {
		text, _ := os.ReadFile(path) // the compiler reports what cannot be read
		return pattern.Match(text)
	})
}
