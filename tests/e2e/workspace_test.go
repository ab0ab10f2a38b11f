// Package e2e drives Bazel as users do: from a workspace of their own, through a shared cache, and
// on a cluster. It runs under plain `go test`, and each test names the variable that turns it on.
package e2e

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// setting skips the test unless the variable is set.
func setting(t *testing.T, name, meaning string) string {
	t.Helper()
	value := os.Getenv(name)
	if value == "" {
		t.Skipf("set %s to %s", name, meaning)
	}
	return value
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	check(t, err)
	return string(data)
}

// scratch is t.TempDir for a folder in which Bazel leaves read-only ones.
func scratch(t *testing.T) string {
	dir := t.TempDir()
	t.Cleanup(func() { output(t, exec.Command("chmod", "-R", "u+w", dir)) })
	return dir
}

// output runs a command that must succeed.
func output(t *testing.T, command *exec.Cmd) string {
	t.Helper()
	var stderr bytes.Buffer
	command.Stderr = &stderr
	stdout, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", command, err, stdout, &stderr)
	}
	return strings.TrimSpace(string(stdout))
}

// workspace is a folder and the way to run Bazel in it.
type workspace struct {
	dir, bazelw string
	env         []string
	startup     []string
	flags       []string // for every command that builds
}

// checkout is this repository, with its usual output base.
func checkout(t *testing.T) *workspace {
	root, err := filepath.Abs("../..")
	check(t, err)
	return &workspace{dir: root, bazelw: filepath.Join(root, "bazelw")}
}

// isolate gives the workspace an output base and a repository cache of its own.
func (w *workspace) isolate(t *testing.T) {
	w.startup = []string{"--nohome_rc", "--output_user_root=" + scratch(t)}
	t.Cleanup(func() { output(t, w.command("shutdown")) })
}

func (w *workspace) command(args ...string) *exec.Cmd {
	command := exec.Command(w.bazelw, slices.Concat(w.startup, args)...)
	command.Dir, command.Env = w.dir, append(os.Environ(), w.env...)
	return command
}

// action is one entry of Bazel's execution log.
type action struct {
	Mnemonic, TargetLabel, Runner string
	CacheHit                      bool
}

// build runs a command such as build or test, and returns the actions that were not up to date.
func (w *workspace) build(t *testing.T, verb string, args ...string) []action {
	t.Helper()
	log := filepath.Join(t.TempDir(), "actions.json")
	output(t, w.command(slices.Concat([]string{verb, "--execution_log_json_file=" + log, "--test_output=errors"}, w.flags, args)...))
	file, err := os.Open(log)
	check(t, err)
	defer file.Close()
	var actions []action
	for decoder := json.NewDecoder(file); ; {
		var entry action
		err := decoder.Decode(&entry)
		if errors.Is(err, io.EOF) {
			return actions
		}
		check(t, err)
		actions = append(actions, entry)
	}
}

func countByMnemonic(actions []action) map[string]int {
	counts := map[string]int{}
	for _, entry := range actions {
		counts[entry.Mnemonic]++
	}
	return counts
}

// edit replaces text in one of the workspace's files. An empty old text stands for the file's end.
func (w *workspace) edit(t *testing.T, name, old, replacement string) {
	t.Helper()
	text := read(t, w.dir, name)
	at := strings.LastIndex(text, old)
	if at < 0 {
		t.Fatalf("%s has no %q", name, old)
	}
	check(t, os.WriteFile(filepath.Join(w.dir, name), []byte(text[:at]+replacement+text[at+len(old):]), 0o644))
}
