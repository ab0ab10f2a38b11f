package report

import (
	"strings"
	"testing"
)

func TestMatch(t *testing.T) {
	const got = `{"verdict": "findings", "findings": [{"line": 4, "stdin": "9"}], "incomplete": []}`
	for want, failure := range map[string]string{
		`{"findings": [{"line": 4}], "incomplete": []}`: "",
		`{"findings": [{"line": 5}]}`:                   "report.findings[0].line is 4, want 5",
		`{"findings": []}`:                              "report.findings is [",
		`{"dialect": "0.16"}`:                           `report.dialect is null, want "0.16"`,
		`{"findings": 3}`:                               "want 3",
	} {
		err := Match([]byte(want), []byte(got))
		if (err == nil) != (failure == "") || err != nil && !strings.Contains(err.Error(), failure) {
			t.Errorf("%s: got %v, want %q", want, err, failure)
		}
	}
}
