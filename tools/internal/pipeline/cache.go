package pipeline

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"rules_hunt/tools/internal/toolchain"
)

// EnvRuntimeSource names the runtime's sources, for work outside Bazel.
const EnvRuntimeSource = "HUNT_RUNTIME_SRC"

// EnsureRuntime fills in tools.Runtime when nothing has built one: it builds the sources that
// EnvRuntimeSource names into the user's cache folder, once for each content.
func EnsureRuntime(ctx context.Context, tools *toolchain.Toolchain) error {
	source := os.Getenv(EnvRuntimeSource)
	if tools.Runtime != "" {
		return nil
	}
	if source == "" {
		return fmt.Errorf("no runtime: start this tool with `bazel run`, or set %s to the runtime folder of a checkout", EnvRuntimeSource)
	}
	content, err := digestTree(source, func(string) bool { return true })
	if err != nil {
		return fmt.Errorf("%s: %w", EnvRuntimeSource, err)
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return err
	}
	cache = filepath.Join(cache, "rules_hunt", "runtime")
	recipe := slices.Concat(clangFlags(*tools), runtimeFlags, objectFlags, muslFlags)
	for _, part := range runtimeParts {
		recipe = append(append(recipe, part.out), part.flags...)
	}
	built := filepath.Join(cache, digest(content, strings.Join(recipe, " "), kleeHeader))
	err = fillOnce(built, func(out string) error {
		modules := filepath.Join(cache, "modules")
		if err := os.MkdirAll(modules, 0o755); err != nil {
			return err
		}
		return BuildRuntime(ctx, *tools, RuntimeOptions{Source: source, Out: out, Cache: modules})
	})
	if err == nil {
		tools.Runtime = built
	}
	return err
}

// fillOnce makes a folder whole or not at all. Processes that want it together share one build.
func fillOnce(folder string, fill func(out string) error) error {
	if exists(folder) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(folder), 0o755); err != nil {
		return err
	}
	lock, err := os.Create(folder + ".lock")
	if err != nil {
		return err
	}
	defer lock.Close()
	if err := syscall.Flock(int(lock.Fd()), syscall.LOCK_EX); err != nil || exists(folder) {
		return err
	}
	partial := folder + ".partial"
	defer os.RemoveAll(partial)
	if err := fill(partial); err != nil {
		return err
	}
	return os.Rename(partial, folder)
}

// digestTree hashes the names and content of the C sources and headers that include accepts.
func digestTree(root string, include func(name string) bool) (string, error) {
	var parts []string
	tree := os.DirFS(root)
	err := fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		isC := slices.Contains([]string{".c", ".h", ".inc", ".def"}, filepath.Ext(name))
		if err != nil || entry.IsDir() || !isC || !include(name) {
			return err
		}
		text, err := fs.ReadFile(tree, name)
		parts = append(parts, name, string(text))
		return err
	})
	return digest(parts...), err
}

func digest(parts ...string) string {
	hash := sha256.New()
	for _, part := range parts {
		fmt.Fprintf(hash, "%d:%s", len(part), part)
	}
	return hex.EncodeToString(hash.Sum(nil)[:16])
}
