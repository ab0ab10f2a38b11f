package irtext

import (
	"regexp"
	"slices"
	"strings"
)

var (
	leadingAttachments = regexp.MustCompile(`^declare (!\w+ !\d+ )*`)
	attributeGroup     = regexp.MustCompile(` #\d+$`)
	debugLocation      = regexp.MustCompile(`, !dbg !\d+`)
)

// Heading turns a function's declaration into the first line of a definition, up to the brace.
// It drops the function's attributes, which speak of the absent body.
func (s *Symbol) Heading() string {
	return attributeGroup.ReplaceAllString(leadingAttachments.ReplaceAllString(s.Text, "define "), "")
}

// InsertBeforeUses puts an instruction before each one that mentions the global, at the same
// source position. Nothing may come before a phi, so there it goes after the block's last phi.
func (s *Symbol) InsertBeforeUses(global, instruction string) {
	if s.Kind != Function || !slices.Contains(s.Uses(), global) {
		return
	}
	var b strings.Builder
	pending := false
	for line := range strings.Lines(s.Text) {
		isInstruction := strings.HasPrefix(line, "  ") && !strings.HasPrefix(line, "   ")
		pending = pending || isInstruction && slices.Contains(names(line, '@'), global)
		if pending && isInstruction && !strings.Contains(line, " = phi ") {
			b.WriteString(instruction + debugLocation.FindString(line) + "\n")
			pending = false
		}
		b.WriteString(line)
	}
	s.Text = b.String()
}

// Replace drops a symbol, and sends its uses to the one with the other name.
func (m *Module) Replace(from *Symbol, to string) {
	m.Symbols = slices.DeleteFunc(m.Symbols, func(s *Symbol) bool { return s == from })
	m.Rename(map[string]string{from.Name: to})
}
