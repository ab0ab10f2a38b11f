package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

type program struct {
	name, path string
	expected   string // what it prints
}

// hostServices finds a call of the network, of a child process or of SQLite.
var hostServices = regexp.MustCompile(`\b(http[A-Z]\w*|websocket[A-Z]\w*|spawnProcess|sqlite3_\w+) ?[ (]`)

// findPrograms lists the programs that have an expected output and need no host service.
// An ML program without an expected output of its own shares that of its Default twin.
func findPrograms(root string, wanted *regexp.Regexp) ([]program, error) {
	var programs []program
	err := filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		name := strings.TrimPrefix(path, root+string(filepath.Separator))
		if ext := filepath.Ext(path); err != nil || ext != ".osp" && ext != ".ospml" || !wanted.MatchString(name) {
			return err
		}
		source, err := os.ReadFile(path)
		if err != nil || hostServices.Match(source) {
			return err
		}
		for _, twin := range []string{path, strings.TrimSuffix(path, "ml"), strings.TrimSuffix(path, filepath.Ext(path))} {
			if expected, err := os.ReadFile(twin + ".expectedoutput"); err == nil {
				programs = append(programs, program{name, path, string(expected)})
				break
			}
		}
		return nil
	})
	return programs, err
}
