package irtext

import (
	"fmt"
	"strconv"
	"strings"
)

// nextSigil finds the next sigil at or after from that is outside strings and comments, or -1.
// LLVM writes a quote inside a string as \22, so a string always ends at the next quote.
func nextSigil(text string, from int, sigil byte) int {
	for i := from; i < len(text); i++ {
		var closer byte
		switch text[i] {
		case sigil:
			return i
		case '"':
			closer = '"'
		case ';':
			closer = '\n'
		default:
			continue
		}
		length := strings.IndexByte(text[i+1:], closer)
		if length < 0 {
			break
		}
		i += length + 1
	}
	return -1
}

// nameEnd returns where the name that starts at from ends.
func nameEnd(text string, from int) int {
	if from < len(text) && text[from] == '"' {
		return from + strings.IndexByte(text[from+1:], '"') + 2
	}
	for from < len(text) && isNameByte(text[from]) {
		from++
	}
	return from
}

func isNameByte(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' ||
		c == '_' || c == '.' || c == '$' || c == '-'
}

// names lists every name that follows the sigil.
func names(text string, sigil byte) []string {
	var found []string
	for at := nextSigil(text, 0, sigil); at >= 0; {
		end := nameEnd(text, at+1)
		found = append(found, text[at+1:end])
		at = nextSigil(text, end, sigil)
	}
	return found
}

// substitute maps every name that follows the sigil.
func substitute(text string, sigil byte, rename func(string) string) string {
	var b strings.Builder
	copied := 0
	for at := nextSigil(text, 0, sigil); at >= 0; {
		end := nameEnd(text, at+1)
		if name := rename(text[at+1 : end]); name != text[at+1:end] {
			b.WriteString(text[copied : at+1])
			b.WriteString(name)
			copied = end
		}
		at = nextSigil(text, end, sigil)
	}
	if copied == 0 {
		return text
	}
	return b.String() + text[copied:]
}

// Plain returns a printed name as the linker sees it, without quotes or escapes.
func Plain(name string) string {
	name = strings.Trim(name, `"`)
	var b strings.Builder
	for i := 0; i < len(name); i++ {
		if name[i] == '\\' && i+2 < len(name) {
			if c, err := strconv.ParseUint(name[i+1:i+3], 16, 8); err == nil {
				b.WriteByte(byte(c))
				i += 2
				continue
			}
		}
		b.WriteByte(name[i])
	}
	return b.String()
}

// CString returns the type and value of a constant that holds s and a terminating zero.
func CString(s string) string {
	var b strings.Builder
	for _, c := range []byte(s) {
		if c < ' ' || c > '~' || c == '"' || c == '\\' {
			fmt.Fprintf(&b, `\%02X`, c)
		} else {
			b.WriteByte(c)
		}
	}
	return fmt.Sprintf(`[%d x i8] c"%s\00"`, len(s)+1, b.String())
}
