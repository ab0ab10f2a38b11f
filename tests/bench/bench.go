// Package bench holds the engine's workloads: small C programs of different
// shapes, which //tools/dev/enginebench times and //tests/engine checks.
package bench

import (
	"embed"
	"io/fs"
	"os"
	"path/filepath"
)

//go:embed workloads
var files embed.FS

// Unpack writes the workloads into an empty folder and returns the paths of the programs.
func Unpack(dir string) ([]string, error) {
	workloads, err := fs.Sub(files, "workloads")
	if err != nil {
		return nil, err
	}
	if err := os.CopyFS(dir, workloads); err != nil {
		return nil, err
	}
	return filepath.Glob(filepath.Join(dir, "*.c"))
}
