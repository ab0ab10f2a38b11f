package e2e

import (
	"bufio"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

var huntMnemonics = []string{"HuntRuntime", "OspreyLower", "BitcodeCompile", "BitcodeLink", "ClosedModuleCheck", "Hunt", "HuntReplay"}

// TestConsumers builds one consumer from a git URL, and fills a remote cache. The second takes the
// release archive, and shares with the first nothing but that cache.
func TestConsumers(t *testing.T) {
	cache := []string{"--remote_cache=" + startCache(t, setting(t, "HUNT_BAZEL_REMOTE", "a bazel-remote program"))}
	source := checkout(t)

	repository, commit := commitWorkTree(t, source.dir)
	archive, bazelw := unpackRelease(t, source)
	first := newConsumer(t, source.bazelw, fmt.Sprintf(`git_override(module_name = "rules_hunt", remote = "file://%s", commit = %q)`, repository, commit))
	first.flags = cache
	t.Run("toolchains download only when used", func(t *testing.T) {
		first.build(t, "build", "//:plain")
		if fetched, _ := filepath.Glob(output(t, first.command("info", "output_base")) + "/external/*hunt_llvm"); len(fetched) > 0 {
			t.Errorf("fetched %q", fetched)
		}
	})
	if !t.Run("from a git URL", func(t *testing.T) { huntBoth(t, first) }) {
		return
	}
	t.Run("the command line tool", func(t *testing.T) { runHunt(t, first) })
	t.Run("coverage", func(t *testing.T) {
		first.build(t, "coverage", "--combined_report=lcov", "//:door_hunt", "//:frame_hunt")
		lcov := read(t, first.dir, "bazel-out/_coverage/_coverage_report.dat")
		if strings.Count(lcov, "SF:") != 3 || !strings.Contains(lcov, "SF:door.osp\n") || !strings.Contains(lcov, "SF:frame.c\n") {
			t.Errorf("want the lines of the three sources, got:\n%s", lcov)
		}
	})
	t.Run("pull requests and nights", func(t *testing.T) { workInAMonorepo(t, first) })
	t.Run("Gazelle writes tests that pass", func(t *testing.T) { runGazelle(t, first) })
	t.Run("a KLEE on an older LLVM is refused", func(t *testing.T) { refuseOldKLEE(t, first) })
	llvm, _ := filepath.Glob(output(t, first.command("info", "output_base")) + "/external/*hunt_llvm")
	output(t, first.command("shutdown"))

	second := newConsumer(t, bazelw, fmt.Sprintf(`archive_override(module_name = "rules_hunt", urls = ["file://%s"], strip_prefix = "rules_hunt")`, archive), "BAZELW_CACHE="+scratch(t))
	second.flags = cache
	t.Run("set-up survives an interruption and a second run", func(t *testing.T) { disturbSetUp(t, second) })
	t.Run("from the archive, every action is a cache hit", func(t *testing.T) {
		actions := huntBoth(t, second)
		for _, entry := range actions {
			if !entry.CacheHit && entry.Mnemonic != "TestRunner" {
				t.Errorf("%s of %s missed the cache", entry.Mnemonic, entry.TargetLabel)
			}
		}
		t.Log(len(actions), "actions:", countByMnemonic(actions))
	})
	t.Run("a second test runs no action", func(t *testing.T) {
		if actions := second.build(t, "test", "//..."); len(actions) > 0 {
			t.Errorf("ran %v", actions)
		}
	})
	t.Run("an edit reruns only that program", func(t *testing.T) {
		second.edit(t, "greeting.osp", "hello", "welcome")
		actions := second.build(t, "test", "//...")
		for _, entry := range actions {
			if !strings.HasSuffix(entry.TargetLabel, "//:greeting_hunt") {
				t.Errorf("reran %v", entry)
			}
		}
		if countByMnemonic(actions)["Hunt"] != 1 {
			t.Errorf("ran %v", actions)
		}
	})
	t.Run("an edit to unreached code reruns no hunt", func(t *testing.T) {
		second.edit(t, "door.osp", "", "\nfn unused(n: int) -> string = \"never ${n}\"\n")
		second.edit(t, "frame.c", "", "\nint unused(int n) { return n / 3; }\n")
		counts := countByMnemonic(second.build(t, "test", "//..."))
		if counts["Hunt"] > 0 || counts["OspreyLower"] == 0 || counts["BitcodeCompile"] == 0 {
			t.Errorf("ran %v", counts)
		}
	})
	t.Run("with the user's own LLVM", func(t *testing.T) {
		second.edit(t, "MODULE.bazel", "", fmt.Sprintf("use_extension(\"@rules_hunt//rules:extensions.bzl\", \"hunt\").llvm(path = %q)\n", llvm[0]))
		if counts := countByMnemonic(second.build(t, "test", "//:door_hunt")); counts["HuntRuntime"] == 0 || counts["HuntReplay"] == 0 {
			t.Errorf("the new toolchain did not rebuild everything: %v", counts)
		}
	})
}

func newConsumer(t *testing.T, bazelw, override string, env ...string) *workspace {
	w := &workspace{dir: t.TempDir(), bazelw: bazelw, env: env}
	check(t, os.CopyFS(w.dir, os.DirFS("testdata/consumer")))
	check(t, os.WriteFile(filepath.Join(w.dir, "MODULE.bazel"), []byte("bazel_dep(name = \"rules_hunt\")\n"+override+"\n"), 0o644))
	w.isolate(t)
	return w
}

// huntBoth runs the consumer's tests, which demand a finding in an Osprey program and in a C target.
func huntBoth(t *testing.T, w *workspace) []action {
	actions := w.build(t, "test", "//...")
	counts := countByMnemonic(actions)
	for _, mnemonic := range huntMnemonics {
		if counts[mnemonic] == 0 {
			t.Errorf("no %s action among %v", mnemonic, counts)
		}
	}
	if counts["GoStdlib"] != 1 {
		t.Errorf("the rules' tools build Go's library %d times", counts["GoStdlib"])
	}
	return actions
}

func runHunt(t *testing.T, w *workspace) {
	command := w.command("run", w.flags[0], "@rules_hunt//:hunt", "--", "door.osp", "--input-bytes", "4", "--json")
	report, _ := command.CombinedOutput()
	if status := command.ProcessState.ExitCode(); status != 1 || !strings.Contains(string(report), `"stdin": "open"`) {
		t.Errorf("status %d:\n%s", status, report)
	}
}

func runGazelle(t *testing.T, w *workspace) {
	w.edit(t, "MODULE.bazel", "", "bazel_dep(name = \"gazelle\", version = \"0.47.0\")\n")
	check(t, os.CopyFS(w.dir, os.DirFS("testdata/gazelle")))
	w.build(t, "run", "//tools:gazelle", "--", "generated")
	if counts := countByMnemonic(w.build(t, "test", "--build_tests_only", "//generated/...")); counts["Hunt"] != 2 {
		t.Errorf("want a hunt for each of two sources, got %v from:\n%s", counts, read(t, w.dir, "generated/BUILD.bazel"))
	}
}

func refuseOldKLEE(t *testing.T, w *workspace) {
	prefix := t.TempDir()
	check(t, os.MkdirAll(filepath.Join(prefix, "lib/klee/runtime"), 0o755))
	check(t, os.Mkdir(filepath.Join(prefix, "bin"), 0o755))
	check(t, os.WriteFile(filepath.Join(prefix, "bin/klee"), []byte("#!/bin/sh\necho LLVM version 13.0.1\n"), 0o755))
	text, err := w.command("build", "--nobuild", "--repo_env=OSPREY_KLEE_PREFIX="+prefix, "--@rules_hunt//toolchains:engine=klee", "//:door_hunt").CombinedOutput()
	if err == nil || !strings.Contains(string(text), "built on LLVM 13.0.1, which cannot read the bitcode of our LLVM 19.1.7") {
		t.Errorf("%v:\n%s", err, text)
	}
}

// commitWorkTree makes a repository of the files as they are now, which is also what the archive holds.
func commitWorkTree(t *testing.T, tree string) (repository, commit string) {
	repository = t.TempDir()
	git := func(args ...string) string {
		common := []string{"--git-dir=" + repository, "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"}
		return output(t, exec.Command("git", append(common, args...)...))
	}
	git("init", "--bare")
	git("--work-tree="+tree, "add", "--all", ":/")
	git("--work-tree="+tree, "commit", "--message=Snapshot")
	return repository, git("rev-parse", "HEAD")
}

func unpackRelease(t *testing.T, source *workspace) (archive, bazelw string) {
	source.build(t, "build", "//:release")
	folder := t.TempDir()
	archive = filepath.Join(folder, "rules_hunt.tar.gz")
	check(t, os.WriteFile(archive, []byte(read(t, source.dir, "bazel-bin/rules_hunt.tar.gz")), 0o644))
	output(t, exec.Command("tar", "--extract", "--file", archive, "--directory", folder))
	return archive, filepath.Join(folder, "rules_hunt", "bazelw")
}

// disturbSetUp kills a first set-up midway, and then starts two at once.
func disturbSetUp(t *testing.T, w *workspace) {
	version := func() *exec.Cmd {
		return (&workspace{dir: w.dir, bazelw: w.bazelw, env: w.env}).command("--version")
	}
	victim := version()
	victim.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	progress, err := victim.StderrPipe()
	check(t, err)
	check(t, victim.Start())
	for lines := bufio.NewScanner(progress); lines.Scan() && !strings.Contains(lines.Text(), "installing"); {
		t.Log(lines.Text())
	}
	time.Sleep(300 * time.Millisecond)
	check(t, syscall.Kill(-victim.Process.Pid, syscall.SIGKILL))
	if victim.Wait() == nil {
		t.Fatal("the set-up ended before it was interrupted")
	}

	var both sync.WaitGroup
	for range 2 {
		both.Go(func() {
			if text, err := version().CombinedOutput(); err != nil || !strings.Contains(string(text), "\nbazel 7") {
				t.Errorf("%v:\n%s", err, text)
			}
		})
	}
	both.Wait()
}

// startCache starts bazel-remote on loopback, and returns its address.
func startCache(t *testing.T, program string) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	address := listener.Addr().String()
	check(t, listener.Close())
	server := exec.Command(program, "--dir", t.TempDir(), "--max_size", "8", "--http_address", address, "--grpc_address", "none", "--access_log_level", "none")
	server.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	check(t, server.Start())
	t.Cleanup(func() {
		check(t, server.Process.Kill())
		_ = server.Wait() // it was killed
	})
	for range 300 {
		if connection, err := net.Dial("tcp", address); err == nil {
			check(t, connection.Close())
			return "http://" + address
		}
		time.Sleep(100 * time.Millisecond)
	}
	t.Fatal("bazel-remote did not start")
	return ""
}
