package report

import (
	"encoding/json"
	"encoding/xml"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/santhosh-tekuri/jsonschema/v6"
)

func stored(t *testing.T, content string) (*Report, error) {
	path := filepath.Join(t.TempDir(), "report.json")
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	return Read(path)
}

func TestJSONReadsBackWhole(t *testing.T) {
	content := rendered(t, func(w io.Writer) error { return WriteJSON(w, sampleReport()) })
	wantAll(t, content, `"incomplete": []`, `"skipped": []`, `"files": []`, `"arguments": []`)
	wantNone(t, content, "null", "elapsed", "context")
	got, err := stored(t, content)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(sampleReport(), got, cmpopts.EquateEmpty()); diff != "" {
		t.Error(diff)
	}
}

func TestOtherJSONIsRefused(t *testing.T) {
	for content, want := range map[string]string{`{"version": 2}`: "format version 2", "{": "is not a hunt report"} {
		if _, err := stored(t, content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %q", content, err, want)
		}
	}
}

func TestLCOV(t *testing.T) {
	got := rendered(t, func(w io.Writer) error { return WriteLCOV(w, sampleReport()) })
	if want := "SF:src/prog.osp\nDA:2,1\nDA:3,0\nDA:4,1\nLH:2\nLF:3\nend_of_record\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func junit(t *testing.T, r *Report, expectation Expectation) junitSuite {
	var document struct {
		Suite junitSuite `xml:"testsuite"`
	}
	content := rendered(t, func(w io.Writer) error { return WriteJUnit(w, "//p:t", r, expectation) })
	if err := xml.Unmarshal([]byte(content), &document); err != nil {
		t.Fatal(err)
	}
	return document.Suite
}

func TestJUnitFailsWhenTheTestDoes(t *testing.T) {
	for name, test := range expectations {
		if suite := junit(t, decided(test.report), test.expectation); (suite.Failures > 0) != (test.failures > 0) {
			t.Errorf("%s: %d failed cases for %d failures", name, suite.Failures, test.failures)
		}
	}
}

func TestJUnitKeepsHostileTextAsText(t *testing.T) {
	r, _ := hostileReport()
	suite := junit(t, r, Expectation{})
	if suite.Tests != 4 || suite.Failures != 2 || suite.Skipped != 1 || suite.Cases[2].Name != Plain(hostile) {
		t.Errorf("suite = %+v", suite)
	}
}

func sarif(t *testing.T, r *Report) string {
	return rendered(t, func(w io.Writer) error { return WriteSARIF(w, r) })
}

func TestSARIFPassesTheSchema(t *testing.T) {
	path := os.Getenv("HUNT_SARIF_SCHEMA")
	if path == "" {
		t.Skip("no schema: set HUNT_SARIF_SCHEMA to OASIS's sarif-schema-2.1.0.json")
	}
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	schema, err := compiler.Compile(path)
	if err != nil {
		t.Fatal(err)
	}
	odd, _ := hostileReport()
	for _, r := range []*Report{decided(Report{}), decided(Report{Findings: []Finding{{Class: ClassHang}, gap}}), sampleReport(), odd} {
		document, err := jsonschema.UnmarshalJSON(strings.NewReader(sarif(t, r)))
		if err != nil {
			t.Fatal(err)
		}
		if err := schema.Validate(document); err != nil {
			t.Error(err)
		}
	}
}

func TestSARIFLocatesAFinding(t *testing.T) {
	wantAll(t, sarif(t, sampleReport()), `"version": "2.1.0"`, `"ruleId": "arith"`, `"level": "error"`, `"uri": "src/prog.osp"`, `"startLine": 2`)
}

func TestSARIFKeepsHostileTextAsText(t *testing.T) {
	r, _ := hostileReport()
	var log sarifLog
	if err := json.Unmarshal([]byte(sarif(t, r)), &log); err != nil {
		t.Fatal(err)
	}
	result := log.Runs[0].Results[0]
	wantAll(t, result.Message.Text, `{{0}}\[a\](b)`)
	if uri, err := url.Parse(result.Locations[0].Physical.Artifact.URI); err != nil || uri.Path != hostile {
		t.Errorf("uri = %v, %v", uri, err)
	}
}
