package main

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"rules_hunt/tools/internal/engine/load"
	"rules_hunt/tools/internal/ktest"
	"rules_hunt/tools/internal/outcome"
	"rules_hunt/tools/internal/testenv"
)

// sanitized are the flags with which a hunt compiles the user's code.
var sanitized = strings.Fields("-fsanitize=address,undefined -Xclang -fsanitize=memory -Xclang -disable-llvm-passes -fno-builtin " +
	"-Xclang -default-function-attr -Xclang " + load.SanitizedAttribute)

func compile(t *testing.T, source string, flags ...string) string {
	t.Helper()
	module := filepath.Join(t.TempDir(), "module.bc")
	testenv.Clang(t, append([]string{"-emit-llvm", "-c", "-g", "-w", source, "-o", module}, flags...)...)
	return module
}

// results is an output directory, by file name.
type results map[string]string

func explore(t *testing.T, module string, flags ...string) results {
	t.Helper()
	return exploreWith(t, nil, io.Discard, module, flags...)
}

func exploreWith(t *testing.T, stdin io.Reader, stdout io.Writer, module string, flags ...string) results {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "out")
	var stderr bytes.Buffer
	flags = append([]string{"--output-dir", dir, "--only-output-states-covering-new", "--max-time=100"}, flags...)
	if status := run(append(flags, module), stdin, stdout, &stderr); status != 0 {
		t.Fatalf("exit status %d: %s", status, &stderr)
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		t.Fatal(err)
	}
	files := results{}
	for _, entry := range entries {
		content, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		if err != nil {
			t.Fatal(err)
		}
		files[entry.Name()] = string(content)
	}
	return files
}

// captures lists the first group of each match.
func captures(pattern, text string) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

func (r results) count(t *testing.T, name string) int {
	t.Helper()
	found := captures(`KLEE: done: `+name+` = (\d+)`, r["info"])
	if len(found) != 1 {
		t.Fatalf("info has no %q:\n%s", name, r["info"])
	}
	n, _ := strconv.Atoi(found[0])
	return n
}

func (r results) outcome(t *testing.T) (run outcome.Run) {
	t.Helper()
	if err := json.Unmarshal([]byte(r[outcome.File]), &run); err != nil {
		t.Fatal(err)
	}
	return run
}

func (r results) incomplete() []string { return captures(`KLEE: incomplete: (.*)`, r["info"]) }

// errors gives the witnesses of each "KIND:LINE", as the hex of all their objects.
func (r results) errors(t *testing.T) map[string][]string {
	t.Helper()
	errors := map[string][]string{}
	for name, text := range r {
		parts := strings.Split(name, ".")
		if len(parts) != 3 || parts[2] != "err" {
			continue
		}
		test, err := ktest.Decode([]byte(r[parts[0]+".ktest"]))
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		var witness string
		for _, object := range test.Objects {
			witness += hex.EncodeToString(object.Bytes)
		}
		key := parts[1] + ":" + strings.Join(captures(`(?m)^Line: (\d+)`, text), "")
		errors[key] = append(errors[key], witness)
	}
	return errors
}
