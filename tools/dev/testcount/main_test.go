package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"testing"
)

const configured = `{"id":{"targetConfigured":{"label":"//:t"}},"configured":{"testSize":"SMALL"}}`

func result(status, xmlPath string) string {
	return fmt.Sprintf(`{"id":{"testResult":{"label":"//:t"}},"testResult":{"status":%q,"testActionOutput":[{"name":"test.xml","uri":"file://%s"}]}}`, status, xmlPath)
}

func write(t *testing.T, text string) string {
	t.Helper()
	file, err := os.CreateTemp(t.TempDir(), "")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if _, err := file.WriteString(text); err != nil {
		t.Fatal(err)
	}
	return file.Name()
}

func TestCounts(t *testing.T) {
	cases := write(t, `<testsuites><testsuite>
		<testcase name="TestA"/>
		<testcase name="TestB"/><testcase name="TestB/klee"><skipped/></testcase>
	</testsuite></testsuites>`)
	skip := `{"id":{"targetCompleted":{"label":"//:t"}},"aborted":{"reason":"SKIPPED"}}`
	for name, test := range map[string]struct {
		events string
		want   tally
	}{
		"a skipped subtest is no pass": {configured + result("PASSED", cases), tally{passed: 1, skipped: 1}},
		"a failure outside the XML":    {configured + result("TIMEOUT", cases), tally{1, 1, 1}},
		"no XML":                       {configured + result("PASSED", filepath.Join(t.TempDir(), "none")), tally{passed: 1}},
		"an incompatible test":         {configured + skip, tally{skipped: 1}},
		"an incompatible library":      {skip, tally{}},
		"go test":                      {`{"Action":"run","Test":"A"}{"Action":"skip","Test":"A"}{"Action":"pass","Test":"B"}{"Action":"pass"}`, tally{passed: 1, skipped: 1}},
		"a test that never ran":        {configured, tally{failed: 1}},
	} {
		t.Run(name, func(t *testing.T) {
			if got, err := countRun(write(t, test.events), io.Discard); err != nil || got != test.want {
				t.Errorf("got %v, %v; want %v", got, err, test.want)
			}
		})
	}
}
