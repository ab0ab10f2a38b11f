package pipeline

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"rules_hunt/tools/internal/outdir"
	"rules_hunt/tools/internal/toolchain"
)

// Remember runs a step that makes files from the content of others, or takes them from the cache of compiled
// sources. Beside those inputs, the step may depend only on its options, this program and the toolchain.
func Remember[Options any](tools toolchain.Toolchain, options Options, inputs, outputs []string, step func() error) error {
	folder := ""
	if text, err := json.Marshal(options); err == nil && tools.Cache != "" {
		folder = stepFolder(tools, fmt.Sprintf("%T %s %d", options, text, len(outputs)), inputs)
	}
	if folder == "" {
		return step()
	}
	entry := func(i int) string { return filepath.Join(folder, fmt.Sprint(i)) }
	restored := 0
	for i, output := range outputs {
		if content, found := readCached(entry(i)); found && outdir.WriteFile(output, content) == nil {
			restored++
		}
	}
	if restored == len(outputs) {
		return nil
	}
	if err := step(); err != nil {
		return err
	}
	for i, output := range outputs {
		if content, err := os.ReadFile(output); err == nil {
			writeCached(tools, entry(i), content)
		}
	}
	return nil
}

// stepFolder is empty if an input cannot be read, which the step then reports.
func stepFolder(tools toolchain.Toolchain, step string, inputs []string) string {
	parts := slices.Concat([]string{step}, versionsOf("/proc/self/exe", tools.Bin("opt"), tools.Bin("llvm-link")))
	for _, folder := range []string{tools.Runtime, tools.Cxx, tools.CxxPort(".")} {
		_ = fs.WalkDir(os.DirFS(folder), ".", func(name string, _ fs.DirEntry, err error) error {
			parts = append(parts, versionsOf(filepath.Join(folder, name))...)
			return err // as for a folder that this toolchain lacks
		})
	}
	for _, input := range inputs {
		content, err := os.ReadFile(input)
		if err != nil {
			return ""
		}
		parts = append(parts, fmt.Sprint(sha256.Sum256(content)))
	}
	return filepath.Join(tools.Cache, digest(parts...))
}

func versionsOf(files ...string) (versions []string) {
	for _, file := range files {
		var status syscall.Stat_t
		if syscall.Stat(file, &status) == nil && status.Mode&syscall.S_IFMT == syscall.S_IFREG {
			versions = append(versions, fmt.Sprint(status.Ino, status.Size, status.Mtim))
		}
	}
	return versions
}
