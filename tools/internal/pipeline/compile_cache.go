package pipeline

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"time"

	"rules_hunt/tools/internal/outdir"
	"rules_hunt/tools/internal/toolchain"
)

// The cache has a folder for each command and source text, and in it a file for each content of the headers.
// Beside those are the inputs of the last compilation. If they have changed, the preprocessor lists them afresh.
const lastInputs = "inputs"

// EnvCacheMB bounds the cache of compiled sources; 0 turns it off.
const EnvCacheMB = "HUNT_CACHE_MB"

const defaultCacheMB = 1024

// OpenCache gives the toolchain the user's cache of compiled sources, if the user has a cache folder.
// Call trim at the end: it drops what was used longest ago, until the rest fits the limit.
func OpenCache(tools *toolchain.Toolchain) (trim func(), err error) {
	megabytes := uint64(defaultCacheMB)
	if text := os.Getenv(EnvCacheMB); text != "" {
		if megabytes, err = strconv.ParseUint(text, 10, 32); err != nil {
			return nil, fmt.Errorf("%s must be a number of megabytes, not %q", EnvCacheMB, text)
		}
	}
	home, noHome := os.UserCacheDir()
	if noHome != nil || megabytes == 0 {
		return func() {}, nil
	}
	tools.Cache = filepath.Join(home, "rules_hunt", "compiled")
	opened := time.Now().Add(-time.Second)
	return func() {
		if info, err := os.Stat(tools.Cache); err == nil && info.ModTime().After(opened) {
			trimCache(tools.Cache, int64(megabytes)<<20)
		}
	}, nil
}

func trimCache(folder string, limit int64) {
	type entry struct {
		path string
		fs.FileInfo
	}
	var entries []entry
	_ = filepath.Walk(folder, func(path string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().IsRegular() {
			entries = append(entries, entry{path, info})
		}
		return nil // another hunt may be trimming too
	})
	slices.SortFunc(entries, func(a, b entry) int { return b.ModTime().Compare(a.ModTime()) })
	const block = 4096 // the least that a file, and its folder, each take
	for _, entry := range entries {
		if limit -= entry.Size() + 2*block; limit < 0 {
			_ = os.Remove(entry.path)
			_ = os.Remove(filepath.Dir(entry.path)) // if it is now empty
		}
	}
}

// compilation is one run of clang on a source.
type compilation struct {
	args        []string
	source, dir string
}

func (c compilation) run(ctx context.Context, tools toolchain.Toolchain, mode ...string) ([]byte, error) {
	return invocation{tool: "clang", args: slices.Concat(c.args, mode, []string{operand(c.source)}), dir: c.dir}.run(ctx, tools)
}

// unlistedInput matches the flags that make clang read what the preprocessor does not list.
var unlistedInput = regexp.MustCompile(`^(@|--config|-ivfsoverlay|-include-pch|-fmodule|-f(pass-)?plugin|-remap-file|-m\w+=native|-Wp,)`)

// compileCached never fails for the cache's sake: what cannot be read or kept is compiled.
func compileCached(ctx context.Context, tools toolchain.Toolchain, c compilation) ([]byte, error) {
	toOutput, start := []string{"-c", "-o", "-"}, time.Now()
	folder := c.cacheFolder(tools)
	if folder == "" {
		return c.run(ctx, tools, toOutput...)
	}
	if code, found := c.lookUp(ctx, tools, folder, start); found {
		return code, nil
	}
	listed, err := os.CreateTemp("", "hunt-headers-")
	if err != nil {
		return nil, err
	}
	defer os.Remove(listed.Name())
	defer listed.Close()
	code, err := c.run(ctx, tools, append(toOutput, "-MD", "-MT", "x", "-MF", absolute(listed.Name()))...)
	if err != nil {
		return nil, err
	}
	listing, _ := os.ReadFile(listed.Name())
	if name := c.keepInputs(tools, folder, listing, start); name != "" {
		writeCached(tools, filepath.Join(folder, name), code)
	}
	return code, nil
}

func (c compilation) lookUp(ctx context.Context, tools toolchain.Toolchain, folder string, start time.Time) ([]byte, bool) {
	if !exists(folder) {
		return nil, false
	}
	var last inputs
	text, _ := readCached(filepath.Join(folder, lastInputs))
	if json.Unmarshal(text, &last) != nil || last.Naming != c.namingOf(last.Folders, start) || last.Content != c.contentOf(last.Files, start) {
		listing, _ := c.run(ctx, tools, "-M", "-MT", "x")
		last.Content = c.keepInputs(tools, folder, listing, start)
	}
	return readCached(filepath.Join(folder, last.Content))
}

// keepInputs gives the name of the entry for the files of a Make rule. It is empty if they do not settle the output.
func (c compilation) keepInputs(tools toolchain.Toolchain, folder string, listing []byte, start time.Time) string {
	now := inputs{Files: listedFiles(listing)}
	now.Content, now.Folders = c.contentOf(now.Files, start), c.foldersSearched(now.Files, tools.LLVM, start)
	now.Naming = c.namingOf(now.Folders, start)
	if text, err := json.Marshal(now); err == nil && now.Content != "" && now.Folders != nil && now.Naming != "" {
		writeCached(tools, filepath.Join(folder, lastInputs), text)
	}
	return now.Content
}

// readCached also marks the entry as lately used.
func readCached(entry string) ([]byte, bool) {
	content, err := os.ReadFile(entry)
	_ = os.Chtimes(entry, time.Now(), time.Now())
	return content, err == nil && len(content) > 0
}

func writeCached(tools toolchain.Toolchain, entry string, content []byte) {
	if os.MkdirAll(filepath.Dir(entry), 0o700) == nil {
		_ = outdir.WriteFile(entry, content)
		_ = os.Chtimes(tools.Cache, time.Now(), time.Now()) // which asks for a trim
	}
}

func toolVersion(tools toolchain.Toolchain, tool string) (string, error) {
	info, err := os.Stat(tools.Bin(tool))
	if err != nil {
		return "", err
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano()), nil
}

// cacheFolder is empty for a compilation that is not cached.
func (c compilation) cacheFolder(tools toolchain.Toolchain) string {
	if tools.Cache == "" || languageOf(c.source) == languageAssembly || slices.ContainsFunc(c.args, unlistedInput.MatchString) {
		return ""
	}
	clang, err := toolVersion(tools, "clang")
	text, readErr := os.ReadFile(within(c.dir, c.source))
	if err != nil || readErr != nil {
		return ""
	}
	return filepath.Join(tools.Cache, digest(append([]string{clang, c.source, string(text)}, c.args...)...))
}
