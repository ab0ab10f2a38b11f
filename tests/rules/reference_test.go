// Package rules tests the Bazel rules: their actions in Starlark, and their outputs here.
package rules

import (
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var update = flag.Bool("update", false, "rewrite docs/rule-reference.md")

const referencePage = "docs/rule-reference.md"

// built reads a file that Bazel put beside the test.
func built(t *testing.T, path string) []byte {
	t.Helper()
	if os.Getenv("TEST_SRCDIR") == "" {
		t.Skip("only Bazel builds this test's inputs")
	}
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestRuleReferenceIsCurrent(t *testing.T) {
	generated := built(t, "reference.md")
	if *update {
		if err := os.WriteFile(filepath.Join(os.Getenv("BUILD_WORKSPACE_DIRECTORY"), referencePage), generated, 0o644); err != nil {
			t.Fatal(err)
		}
		return
	}
	if diff := cmp.Diff(string(built(t, "../../"+referencePage)), string(generated)); diff != "" {
		t.Errorf("%s is out of date; its first lines say how to update it:\n%s", referencePage, diff)
	}
}
