package main

import (
	"bytes"
	"encoding/json"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"rules_hunt/tools/internal/pipeline"
	"rules_hunt/tools/internal/report"
	"rules_hunt/tools/internal/testenv"
	"rules_hunt/tools/internal/toolchain"
)

const actAsHunt = "HUNT_TEST_ACT_AS_HUNT"

// TestMain lets the tests run the real command, by starting their own binary again.
func TestMain(m *testing.M) {
	if os.Getenv(actAsHunt) != "" {
		main()
	}
	var err error
	if sharedCache, err = os.MkdirTemp("", "hunt-cache-"); err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(sharedCache)
	m.Run()
}

// sharedCache spares each test the compilation of its driver.
var sharedCache string

// user types commands in a folder of their own.
type user struct {
	*testing.T
	dir, tmp string
	env      []string
}

// newUser makes a folder with the given files, as names and contents in turn.
func newUser(t *testing.T, files ...string) *user {
	t.Helper()
	tools := testenv.Toolchain(t)
	u := &user{T: t, dir: t.TempDir(), tmp: t.TempDir()}
	u.must(pipeline.EnsureRuntime(t.Context(), &tools))
	u.env = []string{
		actAsHunt + "=1", "TMPDIR=" + u.tmp, "XDG_CACHE_HOME=" + sharedCache, toolchain.EnvCxx + "=" + tools.Cxx,
		toolchain.EnvLLVM + "=" + tools.LLVM, toolchain.EnvZ3 + "=" + tools.Z3, toolchain.EnvRuntime + "=" + tools.Runtime,
		toolchain.EnvSymex + "=" + tools.Symex, toolchain.EnvKLEE + "=" + tools.KLEE,
	}
	for i := 0; i < len(files); i += 2 {
		u.write(files[i], files[i+1])
	}
	return u
}

func (u *user) must(err error) {
	u.Helper()
	if err != nil {
		u.Fatal(err)
	}
}

func (u *user) path(name string) string { return filepath.Join(u.dir, name) }

func (u *user) write(name, text string) {
	u.Helper()
	u.must(os.MkdirAll(filepath.Dir(u.path(name)), 0o755))
	u.must(os.WriteFile(u.path(name), []byte(text), 0o644))
}

func (u *user) has(name string) bool {
	_, err := os.Lstat(u.path(name))
	return err == nil
}

// typed is a command and, once it has ended, its result.
type typed struct {
	*user
	*exec.Cmd
	stdout, stderr bytes.Buffer
}

func (u *user) command(args ...string) *typed {
	u.Helper()
	self, err := os.Executable()
	u.must(err)
	c := &typed{user: u, Cmd: exec.CommandContext(u.Context(), self, args...)}
	c.Dir, c.Env, c.Stdout, c.Stderr = u.dir, u.env, &c.stdout, &c.stderr
	return c
}

// hunt runs a command and checks its exit status.
func (u *user) hunt(status int, args ...string) *typed {
	u.Helper()
	return u.command(args...).finish(status)
}

// finish also checks that the command left no scratch file and no process behind.
func (c *typed) finish(status int) *typed {
	c.Helper()
	if c.Process == nil {
		c.must(c.Start())
	}
	_ = c.Wait() // the status says how it ended
	if got := c.ProcessState.ExitCode(); got != status {
		c.Fatalf("%q: exit status %d, want %d\n%s%s", c.Args[1:], got, status, &c.stdout, &c.stderr)
	}
	if left, _ := os.ReadDir(c.tmp); len(left) > 0 {
		c.Errorf("%q left %v behind", c.Args[1:], left)
	}
	if left := c.children(); len(left) > 0 {
		c.Errorf("%q left the processes %v behind", c.Args[1:], left)
	}
	return c
}

// children lists the processes whose arguments name this user's scratch folder.
func (u *user) children() []string {
	var ids []string
	all, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, path := range all {
		if line, _ := os.ReadFile(path); bytes.Contains(line, []byte(u.tmp+"/")) {
			ids = append(ids, filepath.Base(filepath.Dir(path)))
		}
	}
	return ids
}

func (c *typed) report() *report.Report {
	c.Helper()
	var result report.Report
	if err := json.Unmarshal(c.stdout.Bytes(), &result); err != nil {
		c.Fatalf("%v in %s", err, &c.stdout)
	}
	return &result
}

// only returns the report's one finding, which must have the key.
func (c *typed) only(key string) report.Finding {
	c.Helper()
	findings := c.report().Findings
	if len(findings) != 1 || findings[0].Key() != key {
		c.Fatalf("want only %s in %s", key, &c.stdout)
	}
	return findings[0]
}

func (c *typed) says(parts ...string) *typed {
	c.Helper()
	for _, part := range parts {
		if !strings.Contains(c.stdout.String()+c.stderr.String(), part) {
			c.Errorf("%q did not say %q:\n%s%s", c.Args[1:], part, &c.stdout, &c.stderr)
		}
	}
	return c
}
