// Package diag holds source positions and the errors that point at them.
package diag

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Pos is a place in a source file. Line and Col count from 1, and Col counts
// characters, not bytes. The zero Pos is nowhere; a Pos with only a File is that whole file.
type Pos struct {
	File      string
	Line, Col int
}

// IsValid reports whether p names a line.
func (p Pos) IsValid() bool { return p.Line > 0 }

// String returns "file:line:col", or as much of it as is known.
func (p Pos) String() string {
	if !p.IsValid() {
		return p.File
	}
	return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Col)
}

// Compare orders positions by file, line and column.
func (p Pos) Compare(q Pos) int {
	return cmp.Or(cmp.Compare(p.File, q.File), cmp.Compare(p.Line, q.Line), cmp.Compare(p.Col, q.Col))
}

// Diagnostic is one error in the user's program.
type Diagnostic struct {
	Pos     Pos
	Message string
	Notes   []string // further lines, shown under the caret
}

// Error returns "file:line:col: message".
func (d Diagnostic) Error() string {
	if where := d.Pos.String(); where != "" {
		return where + ": " + d.Message
	}
	return d.Message
}

// List gathers the diagnostics of one run. The zero List is empty and ready to use.
type List []Diagnostic

// Addf appends a diagnostic at pos.
func (l *List) Addf(pos Pos, format string, args ...any) {
	*l = append(*l, Diagnostic{Pos: pos, Message: fmt.Sprintf(format, args...)})
}

// Notef adds a note to the latest diagnostic.
func (l List) Notef(format string, args ...any) {
	if len(l) > 0 {
		last := &l[len(l)-1]
		last.Notes = append(last.Notes, fmt.Sprintf(format, args...))
	}
}

// Sorted returns the diagnostics in source order, without repeats.
func (l List) Sorted() List {
	sorted := slices.Clone(l)
	slices.SortStableFunc(sorted, func(a, b Diagnostic) int { return a.Pos.Compare(b.Pos) })
	return slices.CompactFunc(sorted, func(a, b Diagnostic) bool {
		return a.Pos == b.Pos && a.Message == b.Message
	})
}

// Err returns the sorted list as an error, or nil if it is empty.
func (l List) Err() error {
	if len(l) == 0 {
		return nil
	}
	return l.Sorted()
}

// Error returns one "file:line:col: message" line for each diagnostic.
func (l List) Error() string {
	lines := make([]string, len(l))
	for i, d := range l {
		lines[i] = Printable(d.Error())
	}
	return strings.Join(lines, "\n")
}
