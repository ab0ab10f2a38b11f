// Package members holds the headers that make a program check its own copies into and out of array
// members. No sanitizer sees a copy that runs into the next field, and only the compiler's front end
// knows that an argument is a member, so the check goes into every build from the source.
package members

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

//go:embed include
var embedded embed.FS

// Install puts the headers in a folder under parent whose name stands for their text, and returns
// it. Several processes may do so at once.
func Install(parent string) (string, error) {
	headers, err := fs.Sub(embedded, "include")
	if err != nil {
		return "", err
	}
	names, err := fs.Glob(headers, "*")
	if err != nil {
		return "", err
	}
	sum := sha256.New()
	for _, name := range names {
		text, err := fs.ReadFile(headers, name)
		if err != nil {
			return "", err
		}
		fmt.Fprintf(sum, "%q%q", name, text)
	}
	folder := filepath.Join(parent, fmt.Sprintf("members-%.8x", sum.Sum(nil)))
	if exists(folder) {
		return folder, nil
	}
	draft, err := os.MkdirTemp(parent, "draft-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(draft)
	if err := os.CopyFS(draft, headers); err != nil {
		return "", err
	}
	if err := os.Rename(draft, folder); err != nil && !exists(folder) {
		return "", err
	}
	return folder, nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
