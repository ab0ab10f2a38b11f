// Package testenv gives tests their tools, and skips a test whose tools are absent.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"rules_hunt/tools/internal/toolchain"
)

// Toolchain returns the tools that the environment names.
func Toolchain(t testing.TB) toolchain.Toolchain {
	t.Helper()
	tools, err := toolchain.FromEnv()
	if err != nil {
		t.Skip(err)
	}
	return tools
}

// KLEE is Toolchain for a test that needs a KLEE installation.
func KLEE(t testing.TB) toolchain.Toolchain {
	t.Helper()
	tools := Toolchain(t)
	if tools.KLEE == "" {
		t.Skipf("no KLEE: set %s", toolchain.EnvKLEE)
	}
	if _, err := os.Stat(filepath.Join(tools.KLEE, "bin", "klee")); err != nil {
		t.Fatalf("%s: %v", toolchain.EnvKLEE, err)
	}
	return tools
}

// Clang runs the pinned clang against the pinned sysroot, and fails the test if it fails.
func Clang(t testing.TB, args ...string) {
	t.Helper()
	tools := Toolchain(t)
	command := exec.Command(tools.Bin("clang"), append(tools.NativeFlags(), args...)...)
	command.Env = []string{"TMPDIR=" + t.TempDir()}
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("clang %v: %v\n%s", args, err, output)
	}
}
