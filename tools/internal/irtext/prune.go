package irtext

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Prune keeps the symbols that the roots can reach, in the order in which they are reached.
// Implied names further symbols that one needs without mentioning them.
func (m *Module) Prune(roots []string, implied func(*Symbol) []string) {
	unreached := make(map[string]*Symbol, len(m.Symbols))
	for _, s := range m.Symbols {
		unreached[s.Name] = s
	}
	var kept []*Symbol
	reach := func(names []string) {
		for _, name := range names {
			if s := unreached[name]; s != nil {
				delete(unreached, name)
				kept = append(kept, s)
			}
		}
	}
	reach(roots)
	for i := 0; i < len(kept); i++ {
		reach(kept[i].Uses())
		reach(implied(kept[i]))
	}
	m.Symbols = kept

	// Metadata may mention a symbol, as a template argument does, without keeping it alive.
	for i, line := range m.Trailer {
		for _, name := range names(line, '@') {
			if unreached[name] != nil {
				m.Trailer[i] = strings.Replace(m.Trailer[i], "@"+name, "null", 1)
			}
		}
	}
}

var (
	// counterSuffix is what compilers and the linker append to make a name unique.
	counterSuffix = regexp.MustCompile(`(\.\d+)+("?)$`)
	fileChecksum  = regexp.MustCompile(`, checksumkind: \w+, checksum: "\w+"`)
)

// Canonicalize removes the traces of code that Prune dropped: the counters in local names, which
// it numbers afresh, and the checksums of source files.
func (m *Module) Canonicalize() {
	m.renumberSymbols()
	m.renumberTypes()
	m.Header = slices.DeleteFunc(m.Header, func(line string) bool {
		return strings.HasPrefix(line, "source_filename")
	})
	m.Trailer = slices.DeleteFunc(m.Trailer, func(line string) bool {
		return strings.HasPrefix(line, "!llvm.ident ")
	})
	for i, line := range m.Trailer {
		if strings.Contains(line, "!DIFile(") {
			m.Trailer[i] = fileChecksum.ReplaceAllString(line, "")
		}
	}
}

// BaseName strips the counters that make a name unique.
func BaseName(name string) string {
	return counterSuffix.ReplaceAllString(name, "$2")
}

func (m *Module) renumberSymbols() {
	fresh := namer{}
	for _, s := range m.Symbols {
		if !s.Local {
			fresh[s.Name] = 1
		}
	}
	to := map[string]string{}
	for _, s := range m.Symbols {
		switch {
		case !s.Local:
		case isNumber(s.Name) || s.Kind == Data && strings.Contains(s.Text, " = private "):
			to[s.Name] = fresh.next(".const")
		default:
			to[s.Name] = fresh.next(BaseName(s.Name))
		}
	}
	m.Rename(to)
}

func (m *Module) renumberTypes() {
	unreached := map[string]string{}
	var numbered []string
	for _, line := range m.Types {
		// A numbered type is spelled like a register, so it cannot be renamed by its spelling.
		if name := line[1:nameEnd(line, 1)]; isNumber(name) {
			numbered = append(numbered, line)
		} else {
			unreached[name] = line
		}
	}
	fresh, to, kept := namer{}, map[string]string{}, slices.Clone(numbered)
	var reach func(text string)
	reach = func(text string) {
		for _, name := range names(text, '%') {
			if line, ok := unreached[name]; ok {
				delete(unreached, name)
				to[name] = fresh.next(BaseName(name))
				kept = append(kept, line)
				reach(line)
			}
		}
	}
	for _, s := range m.Symbols {
		reach(s.Text)
	}
	for _, line := range slices.Concat(numbered, m.Trailer) {
		reach(line)
	}

	rename := lookupIn(to)
	for _, lines := range [][]string{kept, m.Trailer} {
		for i, line := range lines {
			lines[i] = substitute(line, '%', rename)
		}
	}
	for _, s := range m.Symbols {
		s.Text = substitute(s.Text, '%', rename)
	}
	m.Types = kept
}

// namer hands out unique names; it counts the uses of each.
type namer map[string]int

func (n namer) next(base string) string {
	stem, quoted := strings.CutSuffix(base, `"`)
	for name := base; ; {
		if n[name] == 0 {
			n[name] = 1
			return name
		}
		name = stem + "." + strconv.Itoa(n[base])
		if quoted {
			name += `"`
		}
		n[base]++
	}
}

func isNumber(name string) bool {
	return strings.Trim(name, "0123456789") == ""
}
