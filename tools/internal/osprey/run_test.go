package osprey_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var expectedLine = regexp.MustCompile(`(?m)^\s*// > (.*\n)`)

func TestProgramsPrintWhatTheySay(t *testing.T) {
	for _, path := range samplePrograms(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			source, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			var want strings.Builder
			for _, line := range expectedLine.FindAllSubmatch(source, -1) {
				want.Write(line[1])
			}
			got, stderr, status := runNative(t, checkFile(t, "", path))
			if diff := cmp.Diff(want.String(), got); diff != "" || status != 0 {
				t.Errorf("exit status %d, %q; output (-want +got):\n%s", status, stderr, diff)
			}
		})
	}
}

// fatalPrograms each fail on their last line.
var fatalPrograms = []struct{ name, class, message, source string }{
	{"match", "match", "no arm", `print(match length("abc") { 0 => "none" 1 => "one" })`},
	{"stack", "stack", "stack overflow", "fn main() = print(down(1))\nfn down(n: int) = (down(n) + 1) ?: 0"},
	{"deadlock", "abort", "deadlock", "let c = Channel(1)\nlet f = spawn length(recv(c) + \"\")\nprint(await(f))"},
	{"empty channel", "abort", "capacity", `send(Channel(length("")), 1)`},
	{"second resume", "abort", "second time",
		"effect Ask { n: fn() -> int }\nprint(handle Ask n => (resume(1) + resume(2)) ?: 0 in perform Ask.n())"},
}

func TestFatalPathsExitNatively(t *testing.T) {
	for _, p := range fatalPrograms {
		t.Run(p.name, func(t *testing.T) {
			t.Parallel()
			stdout, stderr, status := runNative(t, check(t, p.source))
			if status != 1 || !strings.Contains(stdout+stderr, p.message) {
				t.Errorf("exit status %d after %q; want 1 after a message with %q", status, stdout+stderr, p.message)
			}
		})
	}
}
