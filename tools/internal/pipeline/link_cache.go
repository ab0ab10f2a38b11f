package pipeline

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"rules_hunt/tools/internal/toolchain"
)

// transform runs a tool whose output depends only on its arguments, its standard input and the content
// of the files, which become its last operands. It shares the cache of compiled sources.
func (in invocation) transform(ctx context.Context, tools toolchain.Toolchain, files ...string) ([]byte, error) {
	entry := in.cacheEntry(tools, files)
	if output, found := readCached(entry); found {
		return output, nil
	}
	in.args = slices.Concat(in.args, operands(files))
	output, err := in.run(ctx, tools)
	if err == nil && entry != "" {
		writeCached(tools, entry, output)
	}
	return output, err
}

// cacheEntry is empty for a run that is not cached.
func (in invocation) cacheEntry(tools toolchain.Toolchain, files []string) string {
	version, err := toolVersion(tools, in.tool)
	if tools.Cache == "" || err != nil {
		return ""
	}
	parts := append([]string{in.tool, version, fmt.Sprint(sha256.Sum256(in.stdin))}, in.args...)
	for _, file := range files {
		content, err := os.ReadFile(file)
		if err != nil {
			return ""
		}
		parts = append(parts, fmt.Sprint(sha256.Sum256(content)))
	}
	return filepath.Join(tools.Cache, digest(parts...), "output")
}
