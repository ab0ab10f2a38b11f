// Testcount counts the test cases of `bazel test` runs, and prints "N passed, N failed, N skipped".
//
//	testcount [--failed=CHECK,...] EVENTS.json...
//
// Each file is from --build_event_json_file, or from `go test -json`. A target counts as the cases of its JUnit XML, so a
// case that skipped itself is never a pass. It exits with 1 if any case failed, or none passed.
package main

import (
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

type tally struct{ passed, failed, skipped int }

func (t *tally) add(other tally) {
	t.passed += other.passed
	t.failed += other.failed
	t.skipped += other.skipped
}

func (t tally) String() string {
	return fmt.Sprintf("%d passed, %d failed, %d skipped", t.passed, t.failed, t.skipped)
}

// event holds the fields that we need of a message of the Build Event Protocol, or of `go test`.
type event struct {
	Action, Test string

	ID struct {
		TargetConfigured, TargetCompleted, TestResult struct{ Label string }
	}
	Configured struct{ TestSize string }
	Aborted    struct{ Reason string }
	TestResult *struct {
		Status           string
		TestActionOutput []struct{ Name, URI string }
	}
}

var goOutcomes = map[string]tally{"pass": {passed: 1}, "fail": {failed: 1}, "skip": {skipped: 1}}

func main() {
	checks := pflag.StringSlice("failed", nil, "other checks that failed; each counts as a failed case")
	pflag.Parse()
	total := tally{failed: len(*checks)}
	for _, check := range *checks {
		fmt.Println("failed check:", check)
	}
	for _, path := range pflag.Args() {
		counted, err := countRun(path, os.Stdout)
		if err != nil {
			fmt.Println("testcount:", err)
			counted.failed++
		}
		total.add(counted)
	}
	fmt.Println(total)
	if total.failed > 0 || total.passed == 0 {
		os.Exit(1)
	}
}

// countRun also writes a line for each target with a case that did not pass.
func countRun(path string, log io.Writer) (tally, error) {
	file, err := os.Open(path)
	if err != nil {
		return tally{}, err
	}
	defer file.Close()
	targets, err := readEvents(file)
	var total tally
	for _, label := range slices.Sorted(maps.Keys(targets)) {
		counted := targets[label]
		if counted == (tally{}) {
			counted.failed = 1 // it did not build, or the run was cut short
		}
		if counted.failed+counted.skipped > 0 {
			fmt.Fprintf(log, "%s has failed=%d skipped=%d\n", label, counted.failed, counted.skipped)
		}
		total.add(counted)
	}
	return total, err
}

func readEvents(stream io.Reader) (map[string]tally, error) {
	targets := map[string]tally{}
	for decoder := json.NewDecoder(stream); ; {
		var e event
		if err := decoder.Decode(&e); errors.Is(err, io.EOF) {
			return targets, nil
		} else if err != nil {
			return targets, err
		}
		switch completed := e.ID.TargetCompleted.Label; {
		case e.Test != "" && goOutcomes[e.Action] != tally{}:
			targets[e.Test] = goOutcomes[e.Action]
		case e.Configured.TestSize != "":
			targets[e.ID.TargetConfigured.Label] = tally{}
		case e.Aborted.Reason == "SKIPPED":
			if _, isTest := targets[completed]; isTest {
				targets[completed] = tally{skipped: 1}
			}
		case e.TestResult != nil:
			counted := targets[e.ID.TestResult.Label]
			counted.add(countResult(e))
			targets[e.ID.TestResult.Label] = counted
		}
	}
}

func countResult(e event) tally {
	var counted tally
	for _, output := range e.TestResult.TestActionOutput {
		if location, err := url.Parse(output.URI); err == nil && output.Name == "test.xml" {
			counted = countCases(location.Path)
		}
	}
	// Bazel's verdict stands even where the XML is missing or says less.
	if e.TestResult.Status != "PASSED" {
		counted.failed = max(counted.failed, 1)
	} else if counted == (tally{}) {
		counted.passed = 1
	}
	return counted
}

type testCase struct {
	Name    string    `xml:"name,attr"`
	Failure *struct{} `xml:"failure"`
	Error   *struct{} `xml:"error"`
	Skipped *struct{} `xml:"skipped"`
}

func countCases(path string) tally {
	var document struct {
		Cases []testCase `xml:"testsuite>testcase"`
	}
	if text, err := os.ReadFile(path); err != nil || xml.Unmarshal(text, &document) != nil {
		return tally{}
	}
	// Go passes a test whose subtests all skipped, so only the subtests count.
	parents := map[string]bool{}
	for _, c := range document.Cases {
		if at := strings.LastIndexByte(c.Name, '/'); at >= 0 {
			parents[c.Name[:at]] = true
		}
	}
	var counted tally
	for _, c := range document.Cases {
		switch {
		case c.Failure != nil || c.Error != nil:
			counted.failed++
		case c.Skipped != nil:
			counted.skipped++
		case !parents[c.Name]:
			counted.passed++
		}
	}
	return counted
}
