package syntax

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"rules_hunt/tools/internal/osprey/diag"
)

// Limits on a source file. Past one, the file is refused.
const (
	MaxFileBytes = 8 << 20
	MaxTokens    = 2000000
	MaxNesting   = 1000  // brackets, blocks, branches and prefix operators inside one another
	MaxParams    = 255   // parameters of one ML function, each of which may become a closure
	MaxDepth     = 10000 // the whole tree, where each link of an operator or call chain is a level
)

// Decode turns the bytes of a source file into its text: UTF-8 with no byte-order mark and with
// "\n" line ends. It reads UTF-8, and UTF-16 that has a mark. Any other file gives a diag.List.
func Decode(name string, data []byte) (string, error) {
	var errs diag.List
	if len(data) > MaxFileBytes {
		errs.Addf(diag.Pos{File: name, Line: 1, Col: 1}, "this file is over the limit of %d MiB for one source file; split it into modules", MaxFileBytes>>20)
		return "", errs
	}
	valid, _, err := transform.String(transform.Chain(unicode.BOMOverride(transform.Nop), encoding.UTF8Validator), string(data))
	valid, _, hasNUL := strings.Cut(valid, "\x00")
	text := strings.ReplaceAll(valid, "\r\n", "\n")
	if !strings.Contains(text, "\n") {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	if err != nil || hasNUL {
		errs.Addf(positionOf(name, text, len(text)), "this file is not UTF-8 text from here on; save it as UTF-8")
		return "", errs
	}
	return text, nil
}

func positionOf(name, text string, offset int) diag.Pos {
	before := text[:offset]
	line := before[strings.LastIndexByte(before, '\n')+1:]
	return diag.Pos{File: name, Line: strings.Count(before, "\n") + 1, Col: utf8.RuneCountInString(line) + 1}
}

var (
	markerLine       = regexp.MustCompile(`(?m)^[ \t]*(?://|#) ?osprey: (flavor|types)=(.*)$`)
	flavorExtensions = map[string]Flavor{".osp": FlavorDefault, ".ospml": FlavorML, ".py": "python", ".ts": "typescript"}
	unbuiltFlavors   = map[Flavor]string{"python": "Python", "typescript": "TypeScript", "ts": "TypeScript"}
)

// IsSource reports whether path has the extension of a Default or ML source file.
func IsSource(path string) bool {
	flavor := ExtensionFlavor(path)
	return flavor == FlavorDefault || flavor == FlavorML
}

// Check returns an error unless f is a flavor that can be parsed.
func (f Flavor) Check() error {
	if f == FlavorDefault || f == FlavorML {
		return nil
	}
	if name, ok := unbuiltFlavors[f]; ok {
		return fmt.Errorf("the %s flavor of Osprey is not supported; only the Default and ML flavors are", name)
	}
	return fmt.Errorf("unknown flavor %q; the flavors are `default` and `ml`", string(f))
}

// CheckDiscipline returns an error unless name, from a `types=` marker or setting, is the ordinary type system.
func CheckDiscipline(name string) error {
	if name == "" || name == "hm" {
		return nil
	}
	return fmt.Errorf("the type discipline %q is not supported; dependent types and other disciplines are not, only `hm` is", name)
}

// marker returns the value and the position of the first `// osprey: setting=value` line.
func marker(name, text, setting string) (string, diag.Pos) {
	if strings.Contains(text, "osprey: "+setting+"=") {
		for _, m := range markerLine.FindAllStringSubmatchIndex(text, -1) {
			if text[m[2]:m[3]] == setting {
				return strings.TrimSpace(text[m[4]:m[5]]), positionOf(name, text, m[0])
			}
		}
	}
	return "", positionOf(name, text, 0)
}

// flavorOf picks a file's flavor from its marker and its extension, which must agree.
func flavorOf(name, text string) (Flavor, diag.List) {
	var errs diag.List
	value, pos := marker(name, text, "flavor")
	marked, implied := Flavor(value), ExtensionFlavor(name)
	flavor := FlavorDefault
	if marked != "" {
		flavor = marked
	} else if implied != "" {
		flavor = implied
	}
	if err := flavor.Check(); err != nil {
		errs.Addf(pos, "%v", err)
	} else if implied != "" && implied != flavor {
		errs.Addf(pos, "this marker says flavor=%s, but the extension %s means flavor=%s; make them agree",
			marked, filepath.Ext(name), implied)
	}
	return flavor, errs
}

// ExtensionFlavor returns the flavor that the extension of path stands for, or "".
func ExtensionFlavor(path string) Flavor {
	return flavorExtensions[strings.ToLower(filepath.Ext(path))]
}
