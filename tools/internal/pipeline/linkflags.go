package pipeline

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"rules_hunt/tools/internal/irtext"
)

// decidedLinkFlag matches what a native build decides for itself.
var decidedLinkFlag = regexp.MustCompile(`^(-f(no-)?sanitize.*|-fuse-ld=.*|--ld-path=.*|-flto.*|-fprofile-.*|--?coverage|-static.*|-(no-)?pie|-shared|-s|` +
	`-stdlib=.*|-Wl,(-s|-S|--strip-all|--strip-debug|--fatal-warnings|--no-undefined|-z,defs|-z,now|-z,relro,-z,now))$`)

// fitLinkFlags keeps those of the user's flags that say what the program is.
func (c Code) fitLinkFlags() []string {
	return slices.DeleteFunc(slices.Clone(c.LinkFlags), decidedLinkFlag.MatchString)
}

var wrapFlag = regexp.MustCompile(`(?:^|,)--?wrap[=,](?:-Wl,|-Xlinker,)?([^,]+)`)

// Wrapped lists the symbols that the link flags name with --wrap.
func (c Code) Wrapped() []string {
	var symbols []string
	for _, match := range wrapFlag.FindAllStringSubmatch(strings.Join(c.LinkFlags, ","), -1) {
		symbols = append(symbols, match[1])
	}
	return slices.Compact(slices.Sorted(slices.Values(symbols)))
}

// ApplyWraps does to the program's own module what its link flags ask. A wrapper that has the name of one
// of ours is renamed, and calls ours in turn.
func (c Code) ApplyWraps(module *irtext.Module, ours []string) {
	symbols := c.Wrapped()
	wrap(module, symbols)
	for _, symbol := range symbols {
		if slices.Contains(ours, symbol) {
			module.Rename(map[string]string{"__wrap_" + symbol: "__wrap_" + symbol + ".1", "__real_" + symbol: "hunt.unused." + symbol})
		}
	}
}

// ownLibraries are those that every native build has, from the pinned toolchain.
var ownLibraries = []string{"atomic", "c", "c++", "c++abi", "dl", "gcc", "gcc_s", "m", "pthread", "resolv", "rt", "stdc++", "stdc++fs", "util"}

var systemLibraryFolders = []string{"/usr/local/lib", "/usr/lib/x86_64-linux-gnu", "/usr/lib64", "/usr/lib"}

// findLibraries makes a unit of each library that the link flags name, so that its symbols are known.
func (c *Code) findLibraries() error {
	var flags, folders, names []string
	c.Units = slices.Clone(c.Units)
	for i := 0; i < len(c.LinkFlags); i++ {
		flag := c.LinkFlags[i]
		if (flag == "-l" || flag == "-L") && i+1 < len(c.LinkFlags) {
			i++
			flag += c.LinkFlags[i]
		}
		if folder, found := strings.CutPrefix(flag, "-L"); found {
			folders = append(folders, folder)
		} else if name, found := strings.CutPrefix(flag, "-l"); found {
			names = append(names, name)
		} else if !strings.HasPrefix(flag, "-") && IsMachineCode(flag) {
			c.Units = append(c.Units, Unit{Machine: flag, Archived: filepath.Ext(flag) == ".a"})
		} else {
			flags = append(flags, flag)
		}
	}
	c.LinkFlags = flags
	for _, name := range names {
		if slices.Contains(ownLibraries, name) {
			continue
		}
		path := findLibrary(name, append(folders, systemLibraryFolders...))
		if path == "" {
			return fmt.Errorf("the link flag -l%s names a library that is in no -L folder and not on this system", name)
		}
		c.Units = append(c.Units, Unit{Machine: path, Archived: true})
	}
	return nil
}

func findLibrary(name string, folders []string) string {
	files := []string{"lib" + name + ".so", "lib" + name + ".a"}
	if exact, found := strings.CutPrefix(name, ":"); found {
		files = []string{exact}
	}
	for _, folder := range folders {
		for _, file := range files {
			if path := filepath.Join(folder, file); exists(path) {
				return path
			}
		}
	}
	return ""
}
