package e2e

import (
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const hunts = "//tests/hunt/..."

// TestRemoteExecution runs the hunts on a cluster with local fallback off, and compares their
// reports with those of a local run. With OSPREY_KLEE_PREFIX set, that covers both engines.
func TestRemoteExecution(t *testing.T) {
	endpoint := setting(t, "HUNT_REMOTE_EXECUTOR", "a cluster's address, such as grpc://127.0.0.1:8980")
	local, remote := checkout(t), checkout(t)
	local.build(t, "test", hunts)

	remote.isolate(t)
	remote.flags = []string{
		"--config=remote", "--remote_executor=" + endpoint, "--disk_cache=", "--symlink_prefix=/",
		`--remote_download_regex=.*\.report/report\.json`,
		// No earlier run's result may stand in for an execution.
		"--noremote_accept_cached",
	}
	executed := 0
	actions := remote.build(t, "test", hunts)
	for _, entry := range actions {
		if entry.Runner == "remote" {
			executed++
		} else if entry.Runner != "deduplicated" {
			t.Errorf("%s of %s ran as %q", entry.Mnemonic, entry.TargetLabel, entry.Runner)
		}
	}
	t.Logf("%d of %d actions were executed remotely: %v", executed, len(actions), countByMnemonic(actions))

	want, got := reports(t, local), reports(t, remote)
	if diff := cmp.Diff(want, got); diff != "" || len(got) == 0 || executed < len(got) {
		t.Errorf("%d reports from %d remote actions (-local +remote):\n%s", len(got), executed, diff)
	}
}

func reports(t *testing.T, w *workspace) map[string]string {
	paths, err := filepath.Glob(output(t, w.command("info", "bazel-bin")) + "/tests/hunt/*.report/report.json")
	check(t, err)
	texts := map[string]string{}
	for _, path := range paths {
		texts[filepath.Base(filepath.Dir(path))] = read(t, path)
	}
	return texts
}
