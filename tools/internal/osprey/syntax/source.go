package syntax

import (
	"bytes"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"unicode/utf8"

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

// byteOrderMarks names the encodings that announce themselves. UTF-32LE's mark starts with UTF-16LE's.
var byteOrderMarks = []struct{ mark, encoding string }{
	{"\xff\xfe\x00\x00", "UTF-32LE"},
	{"\x00\x00\xfe\xff", "UTF-32BE"},
	{"\xff\xfe", "UTF-16LE"},
	{"\xfe\xff", "UTF-16BE"},
}

// Decode turns the bytes of a source file into its text: UTF-8 with no byte-order mark and with
// "\n" line ends. A file that is too large or in another encoding gives a diag.List.
func Decode(name string, data []byte) (string, error) {
	var errs diag.List
	start := diag.Pos{File: name, Line: 1, Col: 1}
	if len(data) > MaxFileBytes {
		errs.Addf(start, "this file is over the limit of %d MiB for one source file; split it into modules", MaxFileBytes>>20)
		return "", errs
	}
	if encoding := wideEncoding(data); encoding != "" {
		errs.Addf(start, "this file is encoded as %s; save it as UTF-8", encoding)
		return "", errs
	}
	text := strings.ReplaceAll(strings.TrimPrefix(string(data), "\ufeff"), "\r\n", "\n")
	if !strings.Contains(text, "\n") {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	for offset, r := range text {
		switch {
		case r == 0:
			errs.Addf(positionOf(name, text, offset), "this file holds a NUL byte, so it is binary data, not UTF-8 source text")
		case r == utf8.RuneError && !strings.HasPrefix(text[offset:], "\ufffd"):
			errs.Addf(positionOf(name, text, offset), "byte 0x%02X is not UTF-8: this file looks like %s; save it as UTF-8",
				text[offset], narrowEncoding(text[offset:]))
		default:
			continue
		}
		return "", errs
	}
	return text, nil
}

// wideEncoding names UTF-16 or UTF-32, by its mark or by the zero bytes around the first characters.
func wideEncoding(data []byte) string {
	for _, b := range byteOrderMarks {
		if bytes.HasPrefix(data, []byte(b.mark)) {
			return b.encoding
		}
	}
	if len(data) < 4 {
		return ""
	}
	zeros := [4]bool{data[0] == 0, data[1] == 0, data[2] == 0, data[3] == 0}
	return map[[4]bool]string{
		{false, true, false, true}: "UTF-16LE",
		{true, false, true, false}: "UTF-16BE",
		{false, true, true, true}:  "UTF-32LE",
		{true, true, true, false}:  "UTF-32BE",
	}[zeros]
}

// narrowEncoding guesses the encoding of text, which starts with a byte that is not UTF-8.
// Western text has its accents one or two at a time; other scripts come in runs.
func narrowEncoding(text string) string {
	high := 0
	for i := range min(len(text), 8) {
		if text[i] >= utf8.RuneSelf {
			high++
		}
	}
	if high > 3 {
		return "a legacy encoding such as Shift JIS, GBK or Windows-1251"
	}
	return "Latin-1 (ISO-8859-1) or Windows-1252"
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
func ExtensionFlavor(path string) Flavor { return flavorExtensions[filepath.Ext(path)] }
