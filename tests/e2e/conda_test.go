package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// A package in the user's own cache would not be downloaded, and its checksum could not be checked.
func TestSetUpKeepsTheUsersCondaSettingsButNotTheirPackageCache(t *testing.T) {
	if _, err := exec.LookPath("micromamba"); err != nil {
		t.Skip("no micromamba on PATH")
	}
	home, own := t.TempDir(), t.TempDir()
	settings := "pkgs_dirs:\n  - " + home + "/packages\nremote_max_retries: 7\n"
	check(t, os.WriteFile(filepath.Join(home, ".condarc"), []byte(settings), 0o644))
	command := exec.Command("bash", "../../toolchains/llvm/conda.sh", own, "config", "list")
	command.Env = []string{"HOME=" + home, "PATH=" + os.Getenv("PATH")}
	used := output(t, command)
	if strings.Contains(used, home+"/packages") || !strings.Contains(used, own) || !strings.Contains(used, "remote_max_retries: 7") {
		t.Errorf("the client's settings are:\n%s", used)
	}
	if now := read(t, home, ".condarc"); now != settings {
		t.Errorf("the user's file now holds:\n%s", now)
	}
}
