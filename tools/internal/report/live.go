package report

import (
	"fmt"
	"io"
	"os"
	"sync"

	"golang.org/x/term"
)

func isTerminal(file *os.File) bool {
	return term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

// UseColor reports whether text for the file may be coloured: it is a terminal, and NO_COLOR is unset.
func UseColor(file *os.File) bool { return isTerminal(file) && os.Getenv("NO_COLOR") == "" }

// LiveState is a running hunt's progress.
type LiveState struct {
	Paths    uint64
	Covered  uint64 // distinct instructions
	Findings uint64
	Used     float64 // the share of the budget, from 0 to 1
}

// Live is a progress line that rewrites itself. A nil Live, or one off a terminal, writes nothing.
type Live struct {
	mutex   sync.Mutex
	out     io.Writer
	columns int
	shown   bool
}

// NewLive returns the progress line for a file.
func NewLive(file *os.File) *Live {
	if !isTerminal(file) {
		return nil
	}
	columns, _, err := term.GetSize(int(file.Fd()))
	if err != nil || columns == 0 {
		columns = 80
	}
	return &Live{out: file, columns: columns}
}

const eraseLine = "\r\x1b[K"

// Update replaces the line.
func (l *Live) Update(state LiveState) {
	if l == nil {
		return
	}
	line := fmt.Sprintf("hunting: %s, %s covered, %s, %.0f%% of the budget", count(state.Paths, "path"),
		count(state.Covered, "instruction"), count(state.Findings, "finding"), 100*min(state.Used, 1))
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.shown = true
	// A line that wraps could not be erased.
	_, _ = io.WriteString(l.out, eraseLine+line[:min(len(line), l.columns-1)])
}

// Clear erases the line.
func (l *Live) Clear() {
	if l == nil {
		return
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.shown {
		l.shown = false
		_, _ = io.WriteString(l.out, eraseLine)
	}
}
