package main

import (
	"encoding/hex"
	"fmt"
	"os"
	"slices"

	"rules_hunt/tools/internal/pipeline"
	"rules_hunt/tools/internal/regress"
	"rules_hunt/tools/internal/report"
)

// writeRegressionTests serves --write-tests. It must run while the witnesses are still in the stage.
// It returns what to tell the user, which belongs after the report.
func (h *hunt) writeRegressionTests(result *report.Report) (notes []string, err error) {
	if h.writeTests == "" {
		return nil, nil
	} else if h.writeTestsOf != nil {
		return h.writeTestsOf(result)
	}
	shape := regress.Shape{
		Dialect: result.Dialect, InputBytes: h.bytesFor(result.Findings), Arith: h.arith,
		CollectionSize: h.collectionSize, Depth: h.depth, Schedules: h.schedules, Switches: h.switchBound(), AnyExterns: h.anyExterns,
	}
	if pipeline.Engine(h.engine) != pipeline.Builtin {
		shape.Engine = h.engine
	}
	tests, err := regress.Write(result.Findings, regress.Options{
		Dir: h.writeTests, Sources: h.program.files[languageOsprey], CSources: h.program.files[languageC], Witnesses: h.stage, Shape: shape,
	})
	for _, test := range tests {
		file, verb := test.Witness, "wrote"
		test.Finding.Witness = test.Witness
		command := h.reproduceCommand(&test.Finding, "")
		if test.Source != "" {
			words := slices.Concat(h.flags.Args(), []string{test.Source, "--fn=" + test.Function, "--dialect=" + result.Dialect})
			words = append(words, h.externFlags()...)
			if h.arith {
				words = append(words, "--arith")
			}
			file, command = test.Source, shellCommand(words...)
		}
		if test.Existed {
			verb = "kept"
		}
		notes = append(notes, fmt.Sprintf("%s %s (target %s in %s)", verb, file, test.Target, test.Build), "  run it: "+command)
	}
	if len(tests) == 0 && err == nil {
		notes = []string{"no test was written, as no finding was reproduced"}
	}
	return notes, err
}

// bytesFor is a bound that holds the findings' inputs, which may be longer than a bound that the user did not give.
func (h *hunt) bytesFor(findings []report.Finding) int {
	bound := h.inputBytes
	for _, finding := range findings {
		for _, input := range finding.Inputs {
			if !h.lengthGiven {
				bound = max(bound, min(hex.DecodedLen(len(input.Hex)), pipeline.MaxInputBytes))
			}
		}
	}
	return bound
}

// tell prints notes after the report, and keeps them out of its JSON.
func (h *hunt) tell(notes []string) {
	out := os.Stdout
	if h.json {
		out = os.Stderr
	}
	for _, note := range notes {
		fmt.Fprintln(out, report.Plain(note))
	}
}
