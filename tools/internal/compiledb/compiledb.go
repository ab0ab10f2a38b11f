// Package compiledb reads the compile_commands.json that CMake, Meson and Bear write.
package compiledb

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"
)

// Entry is how one source is compiled, with every path valid in the current folder.
type Entry struct {
	Source string // relative, if it lies under the current folder
	Flags  []string
}

// Database holds one entry for each source, in the file's order.
type Database []Entry

// command is an entry as it is stored.
type command struct {
	Directory, File, Command string
	Arguments                []string
}

// Read reads the file, or the compile_commands.json in a folder.
func Read(path string) (Database, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, "compile_commands.json")
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var commands []command
	if err := json.Unmarshal(bytes.TrimPrefix(text, []byte("\uFEFF")), &commands); err != nil {
		return nil, fmt.Errorf("%s is not a list of compile commands: %w", path, err)
	}
	if len(commands) == 0 {
		return nil, fmt.Errorf("%s lists no source", path)
	}
	here, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	var database Database
	seen := map[string]bool{}
	for i, c := range commands {
		c.Directory = join(join(here, filepath.Dir(path)), c.Directory)
		entry, err := c.entry(here)
		if err != nil {
			return nil, fmt.Errorf("%s: entry %d: %w", path, i+1, err)
		}
		// A source of both a static and a shared library is listed twice.
		if source := resolved(entry.Source); !seen[source] {
			database, seen[source] = append(database, entry), true
		}
	}
	return database, nil
}

var (
	// pathFlags take a path, joined or as the next word.
	pathFlags = []string{"-I", "-isystem", "-iquote", "-idirafter", "-include", "-imacros", "@"}
	// valueFlags take as the next word what may look like a file.
	valueFlags = []string{"-D", "-U", "-x", "-Xclang", "-mllvm", "--param", "-Xassembler", "-Xpreprocessor"}
	// droppedFlags take an output or a sysroot as the next word.
	droppedFlags = []string{"-o", "-MF", "-MT", "-MQ", "--sysroot", "-isysroot"}
)

func (c command) entry(here string) (Entry, error) {
	words := c.Arguments
	if words == nil {
		var err error
		if words, err = shellquote.Split(c.Command); err != nil {
			return Entry{}, err
		}
	}
	if c.File == "" || len(words) == 0 {
		return Entry{}, errors.New(`it needs a "file", and a "command" or "arguments"`)
	}
	// Findings then name a header as the user would.
	entry := Entry{Source: join(c.Directory, c.File), Flags: []string{"-ffile-prefix-map=" + here + "/="}}
	if relative, err := filepath.Rel(here, entry.Source); err == nil && filepath.IsLocal(relative) {
		entry.Source = relative
	}
	for i := 0; i < len(words); i++ {
		word, hasNext := words[i], i+1 < len(words)
		switch at := slices.IndexFunc(pathFlags, func(flag string) bool { return strings.HasPrefix(word, flag) }); {
		case at >= 0:
			if word == pathFlags[at] && hasNext {
				i++
				word += words[i]
			}
			// A forced header that is not there is one to search for.
			if path := join(c.Directory, word[len(pathFlags[at]):]); exists(path) {
				word = pathFlags[at] + path
			}
			entry.Flags = append(entry.Flags, word)
		case slices.Contains(valueFlags, word) && hasNext:
			i++
			entry.Flags = append(entry.Flags, word, words[i])
		case slices.Contains(droppedFlags, word):
			i++
		case strings.HasPrefix(word, "-") && word != "--" && !strings.HasPrefix(word, "--sysroot="):
			entry.Flags = append(entry.Flags, word)
		} // What remains is the compiler, its launcher and the source.
	}
	return entry, nil
}

// FlagsFor gives a source's own flags, or else those of the nearest source, by folder and then by ending.
func (d Database) FlagsFor(source string) []string {
	source = resolved(source)
	var flags []string
	best := -1
	for _, entry := range d {
		other := resolved(entry.Source)
		if other == source {
			return entry.Flags
		}
		nearness := 2 * sharedFolders(source, other)
		if filepath.Ext(other) == filepath.Ext(source) {
			nearness++
		}
		if nearness > best {
			flags, best = entry.Flags, nearness
		}
	}
	return flags
}

// Without leaves out the sources given.
func (d Database) Without(sources []string) Database {
	named := map[string]bool{}
	for _, source := range sources {
		named[resolved(source)] = true
	}
	return slices.DeleteFunc(slices.Clone(d), func(entry Entry) bool { return named[resolved(entry.Source)] })
}

func sharedFolders(a, b string) (count int) {
	first, second := strings.Split(filepath.Dir(a), "/"), strings.Split(filepath.Dir(b), "/")
	for count < min(len(first), len(second)) && first[count] == second[count] {
		count++
	}
	return count
}

func join(folder, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(folder, path)
}

// resolved is the one name of a file, as far as it exists.
func resolved(path string) string {
	path, _ = filepath.Abs(path) // Read has found the current folder
	if real, err := filepath.EvalSymlinks(path); err == nil {
		return real
	}
	return path
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
