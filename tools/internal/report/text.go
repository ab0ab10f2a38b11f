package report

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// TextOptions shape the terminal report.
type TextOptions struct {
	Sources Sources
	Color   bool
}

// shownWaiting is how many of the lines with unfinished paths people are shown.
const shownWaiting = 3

// WriteText writes the report as a compiler writes its errors, with the verdict last.
func WriteText(w io.Writer, r *Report, options TextOptions) error {
	page := textPage{TextOptions: options}
	for i := range r.Findings {
		page.finding(&r.Findings[i])
		page.WriteByte('\n')
	}
	page.functions(r)
	page.unfinished(r)
	page.coverage(r)
	for _, warning := range r.warnings() {
		fmt.Fprintf(&page, "%s %s\n\n", page.paint("warning", "warning:"), warning)
	}
	fmt.Fprintf(&page, "%s %s\n", page.paint(string(r.Verdict), Plain(string(r.Verdict))+":"), r.summary())
	page.facts(append(r.proofFacts(), r.assumedFacts()...))
	fmt.Fprintf(&page, "explored %s\n", r.effort())
	_, err := io.WriteString(w, page.String())
	return err
}

type textPage struct {
	strings.Builder
	TextOptions
}

var colors = map[string]string{
	"error": "1;31", "warning": "1;33", "note": "1;36", "place": "1", "margin": "34",
	string(VerdictFindings): "1;31", string(VerdictIncomplete): "1;33", string(VerdictExhausted): "1;32",
}

func (p *textPage) paint(role, text string) string {
	if !p.Color {
		return text
	}
	return "\x1b[" + colors[role] + "m" + text + "\x1b[0m"
}

func (p *textPage) finding(f *Finding) {
	fmt.Fprintf(p, "%s %s %s [%s]\n", p.paint("place", f.place()+":"), p.paint(f.severity(), f.severity()+":"),
		f.Class.Meaning(), Plain(string(f.Class)))
	message := Plain(f.Message)
	if message == f.Class.Meaning() {
		message = ""
	}
	if lines := p.Sources.lines(f.File); f.Line >= 1 && f.Line <= len(lines) {
		number := strconv.Itoa(f.Line)
		line, indent := excerpt(lines[f.Line-1], f.Column)
		fmt.Fprintf(p, " %s %s\n", p.paint("margin", number+" |"), line)
		fmt.Fprintf(p, " %s %s%s\n", p.paint("margin", strings.Repeat(" ", len(number))+" |"), indent,
			p.paint(f.severity(), strings.TrimSpace("^ "+message)))
	} else if message != "" {
		fmt.Fprintf(p, "  %s\n", message)
	}
	p.facts(f.facts())
}

func (p *textPage) facts(facts []fact) {
	widest := 0
	for _, fact := range facts {
		widest = max(widest, utf8.RuneCountInString(fact.Label))
	}
	for _, fact := range facts {
		fmt.Fprintf(p, "  %-*s %s\n", widest+1, fact.Label+":", fact.Value)
	}
}

// excerptReach is how many characters of a very long line are shown on each side of the caret.
const excerptReach = 120

// excerpt returns a source line, and the blanks that put a caret under its column.
// Columns count bytes from 1. Without one, the caret goes under the line's first word.
func excerpt(line string, column int) (shown, indent string) {
	at := column - 1
	if at < 0 || at >= len(line) {
		at = len(line) - len(strings.TrimLeft(line, " \t"))
	}
	for at > 0 && at < len(line) && !utf8.RuneStart(line[at]) {
		at--
	}
	before, after := []rune(Plain(line[:at])), []rune(Plain(line[at:]))
	if len(before) > excerptReach {
		before = append([]rune{'…'}, before[len(before)-excerptReach:]...)
	}
	if len(after) > excerptReach {
		after = append(after[:excerptReach], '…')
	}
	var blanks strings.Builder
	for _, r := range before {
		switch kind := width.LookupRune(r).Kind(); {
		case r == '\t':
			blanks.WriteByte('\t')
		case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
			blanks.WriteString("  ")
		case !unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf):
			blanks.WriteByte(' ')
		}
	}
	return string(before) + string(after), blanks.String()
}

func (p *textPage) functions(r *Report) {
	if r.Function != "" && len(r.Skipped) == 0 || len(r.Functions)+len(r.Skipped) == 0 {
		return
	}
	table := tabwriter.NewWriter(p, 0, 0, 2, ' ', 0)
	for _, row := range r.Functions {
		fmt.Fprintf(table, "%s\t%s\t%s\n", Plain(row.Function), Plain(row.verdictWords()), row.workWords())
	}
	for _, row := range r.Skipped {
		fmt.Fprintf(table, "%s\tskipped\t%s\n", Plain(row.Function), Plain(row.Reason))
	}
	table.Flush()
	p.WriteByte('\n')
}

func (p *textPage) unfinished(r *Report) {
	if len(r.Incomplete) == 0 {
		return
	}
	fmt.Fprintf(p, "%s the hunt did not finish\n", p.paint("warning", "warning:"))
	p.facts(r.unfinishedFacts())
	p.WriteByte('\n')
}

// unfinishedFacts says why the hunt stopped, where its budget went and what would help.
func (r *Report) unfinishedFacts() []fact {
	var facts, help []fact
	given := map[string]bool{"": true}
	for _, entry := range r.Incomplete {
		facts = append(facts, fact{"reason", entry.words()})
		if hint := Plain(entry.Hint); !given[hint] {
			given[hint] = true
			help = append(help, fact{"help", hint})
		}
	}
	if spending := r.spending(); spending != "" {
		facts = append(facts, fact{"spent", spending})
	}
	for _, waiting := range r.Waiting[:min(len(r.Waiting), shownWaiting)] {
		facts = append(facts, fact{"stopped at", waitingWords(waiting)})
	}
	return append(facts, help...)
}
