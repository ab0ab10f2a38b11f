package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"rules_hunt/tools/internal/outdir"
	"rules_hunt/tools/internal/report"
)

// testStep is a hunt test. It only judges the report that the build made.
type testStep struct {
	Label       string
	Report      string // its folder
	Expectation report.Expectation
	// ExpectedReport is a file with the part of report.json to demand, in place of the findings
	// of Expectation. Its file names are relative to Package.
	ExpectedReport string
	Package        string
}

func (s *testStep) run(context.Context, environment) error {
	result, err := report.Read(filepath.Join(s.Report, jsonFile))
	if err != nil {
		return err
	}
	text, err := os.ReadFile(filepath.Join(s.Report, textFile))
	if err != nil {
		return err
	}
	fmt.Printf("%s\n\n%s", result.Headline(), text)
	if err := s.publish(result); err != nil {
		return err
	}
	if s.ExpectedReport != "" {
		if err := s.acceptMatching(result); err != nil {
			return fmt.Errorf("FAIL: the report differs from %s: %w", s.ExpectedReport, err)
		}
	}
	if path := os.Getenv("XML_OUTPUT_FILE"); path != "" {
		err := outdir.Write(path, func(w io.Writer) error { return report.WriteJUnit(w, s.Label, result, s.Expectation) })
		if err != nil {
			return err
		}
	}
	failures := s.Expectation.Check(result)
	for _, failure := range failures {
		fmt.Println("FAIL:", failure)
	}
	if len(failures) > 0 {
		return errReported
	}
	return nil
}

// publish gives Bazel the report, its witnesses and its coverage.
func (s *testStep) publish(result *report.Report) error {
	if folder := os.Getenv("TEST_UNDECLARED_OUTPUTS_DIR"); folder != "" {
		if _, err := copyReport(s.Report, folder); err != nil {
			return err
		}
	}
	if folder := os.Getenv("COVERAGE_DIR"); folder != "" {
		return outdir.Write(filepath.Join(folder, "hunt.dat"), func(w io.Writer) error { return report.WriteLCOV(w, result) })
	}
	return nil
}

// acceptMatching expects the reproduced findings of a report that matches ExpectedReport.
func (s *testStep) acceptMatching(result *report.Report) error {
	want, err := os.ReadFile(s.ExpectedReport)
	if err != nil {
		return err
	}
	got, err := os.ReadFile(filepath.Join(s.Report, jsonFile))
	if err != nil {
		return err
	}
	got = bytes.ReplaceAll(got, []byte(`"file": "`+s.Package+"/"), []byte(`"file": "`))
	if err := report.Match(want, got); err != nil {
		return err
	}
	for _, found := range result.Findings {
		if found.Replay == report.ReplayReproduced {
			s.Expectation.Findings = append(s.Expectation.Findings, found.Key())
		}
	}
	return nil
}
