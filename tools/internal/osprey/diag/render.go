package diag

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

const (
	maxShown     = 50  // diagnostics that Render prints in full
	excerptWidth = 160 // characters of a long source line that are shown
	tabWidth     = 4
)

// Sources maps a file's name, as positions spell it, to its text.
type Sources map[string]string

// Line returns the line that pos is on, without its line end.
func (s Sources) Line(pos Pos) (string, bool) {
	text, ok := s[pos.File]
	if !ok || !pos.IsValid() {
		return "", false
	}
	for range pos.Line - 1 {
		if _, text, ok = strings.Cut(text, "\n"); !ok {
			return "", false
		}
	}
	line, _, _ := strings.Cut(text, "\n")
	return strings.TrimSuffix(line, "\r"), true
}

// Render returns each diagnostic with its source line, a caret and its notes.
func (l List) Render(sources Sources) string {
	var out strings.Builder
	for _, d := range l[:min(len(l), maxShown)] {
		out.WriteString(Printable(d.Error()) + "\n")
		out.WriteString(sources.Excerpt(d.Pos))
		for _, note := range d.Notes {
			out.WriteString("  note: " + Printable(note) + "\n")
		}
	}
	if len(l) > maxShown {
		fmt.Fprintf(&out, "and %d more errors\n", len(l)-maxShown)
	}
	return out.String()
}

// Excerpt returns the source line of pos and a caret under its column, or "" if the line is unknown.
func (s Sources) Excerpt(pos Pos) string {
	line, ok := s.Line(pos)
	if !ok {
		return ""
	}
	chars := []rune(line)
	at := min(max(pos.Col-1, 0), len(chars))
	start := max(0, min(at-excerptWidth/2, len(chars)-excerptWidth))
	end := min(len(chars), start+excerptWidth)
	before, after := Printable(string(chars[start:at])), Printable(string(chars[at:end]))
	if start > 0 {
		before = "..." + before
	}
	if end < len(chars) {
		after += "..."
	}
	number := strconv.Itoa(pos.Line)
	return fmt.Sprintf("  %s | %s%s\n  %*s | %*s^\n", number, before, after, len(number), "", columns(before), "")
}

// Printable makes text safe for a terminal: tabs become spaces, and control characters,
// which could move the cursor or reorder the line, become escapes.
func Printable(text string) string {
	var out strings.Builder
	for _, r := range text {
		switch {
		case r == '\t':
			out.WriteString(strings.Repeat(" ", tabWidth))
		case unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r):
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

// wide holds the characters that a terminal draws in two cells.
var wide = &unicode.RangeTable{
	R16: []unicode.Range16{
		{Lo: 0x1100, Hi: 0x115f, Stride: 1}, {Lo: 0x2e80, Hi: 0xa4cf, Stride: 1},
		{Lo: 0xac00, Hi: 0xd7a3, Stride: 1}, {Lo: 0xf900, Hi: 0xfaff, Stride: 1},
		{Lo: 0xfe30, Hi: 0xfe6f, Stride: 1}, {Lo: 0xff00, Hi: 0xff60, Stride: 1},
	},
	R32: []unicode.Range32{{Lo: 0x1f300, Hi: 0x1faff, Stride: 1}, {Lo: 0x20000, Hi: 0x3fffd, Stride: 1}},
}

// columns returns how many terminal cells text fills.
func columns(text string) int {
	cells := 0
	for _, r := range text {
		switch {
		case unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf):
		case unicode.Is(wide, r):
			cells += 2
		default:
			cells++
		}
	}
	return cells
}
