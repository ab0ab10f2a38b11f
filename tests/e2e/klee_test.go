package e2e

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// TestPackedKLEE packs a copy of an installation, and hunts with the archive once the copy is gone
// and the sandbox hides the original.
func TestPackedKLEE(t *testing.T) {
	original := setting(t, "OSPREY_KLEE_PREFIX", "a KLEE installation")
	folder := t.TempDir()
	prefix, archive := filepath.Join(folder, "prefix"), filepath.Join(folder, "klee.tar.gz")
	output(t, exec.Command("cp", "--recursive", "--dereference", original, prefix))

	w := checkout(t)
	w.env = []string{"OSPREY_KLEE_PREFIX=" + prefix}
	w.build(t, "build", "//toolchains/engine:klee_archive")
	packed := []byte(read(t, w.dir, "bazel-bin/toolchains/engine/klee.tar.gz"))
	check(t, os.WriteFile(archive, packed, 0o644))
	check(t, os.RemoveAll(prefix))

	// The action cache knows the same files from the prefix, so it must start empty.
	w.isolate(t)
	w.env = []string{"OSPREY_KLEE_PREFIX=", "HUNT_KLEE_ARCHIVE=file://" + archive, fmt.Sprintf("HUNT_KLEE_SHA256=%x", sha256.Sum256(packed))}
	w.flags = []string{"--symlink_prefix=/", "--sandbox_block_path=" + original, "--strategy=Hunt=linux-sandbox", "--modify_execution_info=Hunt=+no-cache"}
	executed := 0
	for _, entry := range w.build(t, "test", "--test_tag_filters=klee", "--build_tests_only", hunts) {
		if entry.Mnemonic == "Hunt" && entry.Runner == "linux-sandbox" {
			executed++
		}
	}
	if t.Log(executed, "hunts ran from the archive"); executed == 0 {
		t.Fail()
	}
}
