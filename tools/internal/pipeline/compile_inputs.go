package pipeline

import (
	"bytes"
	"cmp"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"
)

// inputs settle a compilation, beside its command: the files that the preprocessor read, and the folders in
// which a new file could change which those are. While the folders hold the same names, it need not run again.
type inputs struct {
	Files, Folders  []string
	Content, Naming string // digests of the two
}

var (
	listedFile    = regexp.MustCompile(`(\\[ #]|[^\s\\])+`)
	unescapeMake  = strings.NewReplacer(`\ `, " ", `\#`, "#", "$$", "$").Replace
	includeBinary = []byte(".incbin")
)

// listedFiles reads a Make rule.
func listedFiles(listing []byte) (files []string) {
	for _, name := range listedFile.FindAllString(strings.TrimPrefix(string(listing), "x:"), -1) {
		files = append(files, unescapeMake(name))
	}
	return files
}

// A header is what the cache knows of a file's text.
type header struct {
	digest string // empty if the text does not settle the output
	// named lists the folders in the names that it may ask the preprocessor for.
	named func() []string
}

// A version is a file as it is between two changes.
type version struct {
	device, inode uint64
	changed       syscall.Timespec
}

// headers spares reading the system's headers again for each source.
var headers = struct {
	sync.Mutex
	known map[version]header
}{known: map[version]header{}}

// coarsestClock is that of any file system: two changes within it may get the same time.
const coarsestClock = 2 * time.Second

// readHeader gives no digest for a file that has changed since the start, as clang may have read an earlier text.
func readHeader(name string, start time.Time) header {
	var status syscall.Stat_t
	if syscall.Stat(name, &status) != nil {
		return header{}
	}
	id := version{status.Dev, status.Ino, status.Ctim}
	headers.Lock()
	h, isKnown := headers.known[id]
	headers.Unlock()
	if isKnown {
		return h
	}
	text, err := os.ReadFile(name)
	if err != nil || bytes.Contains(text, includeBinary) || hasChanged(name, start) {
		return header{}
	}
	h = header{digest(string(text)), sync.OnceValue(func() []string { return foldersNamedIn(text) })}
	if start.Sub(time.Unix(status.Ctim.Unix())) > coarsestClock {
		headers.Lock()
		headers.known[id] = h
		headers.Unlock()
	}
	return h
}

func hasChanged(name string, start time.Time) bool {
	info, err := os.Stat(name)
	return err == nil && info.ModTime().After(start) && info.ModTime().Before(time.Now())
}

// contentOf is empty if the files do not settle the output.
func (c compilation) contentOf(files []string, start time.Time) string {
	var parts []string
	for _, name := range files {
		h := readHeader(within(c.dir, name), start)
		if h.digest == "" {
			return ""
		}
		parts = append(parts, name, h.digest)
	}
	if len(parts) == 0 {
		return ""
	}
	return digest(parts...)
}

// namingOf is empty if a folder has changed since the start.
func (c compilation) namingOf(folders []string, start time.Time) string {
	var parts []string
	for _, folder := range folders {
		folder = within(c.dir, folder)
		entries, _ := os.ReadDir(folder) // one that is missing holds nothing
		if hasChanged(folder, start) {
			return ""
		}
		parts = append(parts, "/")
		for _, entry := range entries {
			kind := entry.Type()
			if kind == fs.ModeSymlink {
				if target, err := os.Stat(folder + "/" + entry.Name()); err == nil {
					kind = target.Mode().Type()
				}
			}
			parts = append(parts, entry.Name(), kind.String())
		}
	}
	return digest(parts...)
}

var (
	directive = regexp.MustCompile(`(?m)^[^\w\n]*#(.*\\\r?\n)*.*`)
	// A macro may turn bare words into a name, so that need not have quotes.
	quotedFolder, bareFolder = regexp.MustCompile(`[^<>"]*/`), regexp.MustCompile(`[^\s<>"(),=*]*/`)

	searchFlag = regexp.MustCompile(`^(-I|-i(system|quote|dirafter|nclude|macros)|-stdlib\+\+-isystem|--include-directory(-after)?=?)`)
	// rareSearchFlag matches what is left of any other way to name a folder of headers.
	rareSearchFlag = regexp.MustCompile(`^(=|-F|-i|--i|-after|-[\w+]+-i(system|quote))`)
)

// foldersNamedIn has each run of text before a slash in a directive. That is more than the preprocessor
// looks for, and covers the names that it did not find.
func foldersNamedIn(text []byte) (named []string) {
	for _, line := range directive.FindAll(text, -1) {
		if bytes.ContainsRune(line, '/') {
			named = slices.Concat(named, quotedFolder.FindAllString(string(line), -1), bareFolder.FindAllString(string(line), -1))
		}
	}
	return named
}

// foldersSearched lists the folders that the preprocessor can have looked in, or none if those are not known.
// It leaves out those of the pinned toolchain, which do not change.
func (c compilation) foldersSearched(files []string, pinned string, start time.Time) []string {
	roots, named := map[string]bool{}, map[string]bool{}
	name := func(folders ...string) {
		for _, folder := range folders {
			named[folder] = true
		}
	}
	for _, arg := range c.args {
		switch rest := arg[len(searchFlag.FindString(arg)):]; {
		case rareSearchFlag.MatchString(rest):
			return nil
		case strings.HasPrefix(arg, "-D"):
			name(foldersNamedIn([]byte("#" + arg))...)
		case rest != "" && rest[0] != '-':
			roots[rest+"/"] = true
			if info, err := os.Stat(within(c.dir, rest)); err != nil || !info.IsDir() { // a header to include, or a macro
				name(foldersNamedIn([]byte("#" + rest))...)
			}
		}
		roots["./"] = roots["./"] || strings.HasPrefix(arg, "-include") || strings.HasPrefix(arg, "-imacros")
	}
	for _, file := range files {
		h := readHeader(within(c.dir, file), start)
		if h.digest == "" {
			return nil
		}
		name(h.named()...)
		folder, _ := path.Split(file)
		roots[cmp.Or(folder, "./")] = true
		for found := true; found; _, folder, found = strings.Cut(folder, "/") {
			if !path.IsAbs(folder) { // the name under which it was found is one of these
				name(folder)
			}
		}
	}
	searched := map[string]bool{}
	for root, isSearched := range roots {
		if isSearched && !strings.HasPrefix(root, filepath.Clean(pinned)+"/") {
			searched[root] = true
			for folder := range named {
				searched[c.deepest(root, folder)] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(searched))
}

// deepest follows a path from a root as far as it exists. That the rest does not is among the names there.
func (c compilation) deepest(at, folder string) string {
	if path.IsAbs(folder) {
		at = ""
	}
	for part := range strings.SplitAfterSeq(folder, "/") {
		if !exists(within(c.dir, at+part)) {
			break
		}
		at += part
	}
	return at
}
