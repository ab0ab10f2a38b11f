package report

import (
	"embed"
	"fmt"
	"html/template"
	"io"
	"slices"

	"rules_hunt/tools/internal/outcome"
)

//go:embed templates
var templateFiles embed.FS

var templates = template.Must(template.New("").Funcs(template.FuncMap{"plain": Plain, "grouped": grouped[uint64]}).
	ParseFS(templateFiles, "templates/*.html"))

type htmlPage struct {
	*Report
	Summary, Effort         string
	Cards                   []htmlFinding
	Assumptions, Unfinished []fact
	Warnings                []string
	Shares                  []share
	Unreached               []fact
	Plot                    *plot
	Files                   []htmlFile
	// Complete is true when a line that was not reached cannot be reached within the bounds.
	Complete bool
}

type htmlFinding struct {
	Class                             Class
	Severity, Meaning, Message, Place string
	Anchor                            string
	Excerpt                           []htmlLine
	Facts                             []fact
	Branches                          []htmlBranch
}

type htmlBranch struct {
	Place, Anchor, Text string
	Taken               bool
	Times               int
}

type htmlFile struct {
	Name           string
	Covered, Total int
	Lines          []htmlLine
}

type htmlLine struct {
	Number              int
	Anchor, Text, State string
	Faulty              bool
}

// WriteHTML writes the report as one page that needs no network and no script.
func WriteHTML(w io.Writer, r *Report, sources Sources) error {
	page := htmlPage{Report: r, Summary: r.summary(), Effort: r.effort(), Plot: newPlot(r.Progress), Complete: r.complete(), Assumptions: append(r.proofFacts(), r.assumedFacts()...)}
	page.Warnings, page.Shares, page.Unreached = r.warnings(), r.fileShares(), r.unreachedFacts()
	if len(r.Incomplete) > 0 {
		page.Unfinished = r.unfinishedFacts()
	}
	entries := slices.Clone(r.Coverage)
	for _, finding := range r.Findings {
		if finding.File != "" {
			entries = append(entries, Coverage{File: finding.File})
		}
	}
	for _, entry := range outcome.MergeCoverage(entries) {
		page.addFile(entry, sources.lines(entry.File))
	}
	for i := range r.Findings {
		page.addFinding(&r.Findings[i])
	}
	return templates.ExecuteTemplate(w, "report.html", page)
}

func (p *htmlPage) addFile(entry Coverage, source []string) {
	coverage := entry.Lines()
	file := htmlFile{Name: entry.File, Covered: len(entry.Covered), Total: len(coverage)}
	for i, text := range source {
		line := htmlLine{Number: i + 1, Anchor: fmt.Sprintf("f%d-%d", len(p.Files), i+1), Text: Plain(text)}
		switch covered, holdsCode := coverage[line.Number]; {
		case covered:
			line.State = "covered"
		case holdsCode && p.Complete:
			line.State = "unreachable"
		case holdsCode:
			line.State = "uncovered"
		}
		file.Lines = append(file.Lines, line)
	}
	p.Files = append(p.Files, file)
}

// line returns a file's lines and the one with that number, or nil if the source does not have it.
func (p *htmlPage) line(name string, number int) ([]htmlLine, *htmlLine) {
	for _, file := range p.Files {
		if file.Name == name && number >= 1 && number <= len(file.Lines) {
			return file.Lines, &file.Lines[number-1]
		}
	}
	return nil, nil
}

// excerptLines is how many lines are shown on each side of a finding.
const excerptLines = 2

func (p *htmlPage) addFinding(f *Finding) {
	card := htmlFinding{Class: f.Class, Severity: f.severity(), Meaning: f.Class.Meaning(),
		Message: Plain(f.Message), Place: f.place(), Facts: f.facts()}
	if lines, line := p.line(f.File, f.Line); line != nil {
		line.Faulty = true
		card.Anchor = line.Anchor
		for _, near := range lines[max(f.Line-1-excerptLines, 0):min(f.Line+excerptLines, len(lines))] {
			card.Excerpt = append(card.Excerpt, htmlLine{Number: near.Number, Text: near.Text, Faulty: near.Number == f.Line})
		}
	}
	for i, branch := range f.Branches {
		if i > 0 && branch == f.Branches[i-1] {
			card.Branches[len(card.Branches)-1].Times++
			continue
		}
		step := htmlBranch{Place: fmt.Sprintf("%s:%d", Plain(branch.File), branch.Line), Taken: branch.Taken, Times: 1}
		if _, line := p.line(branch.File, branch.Line); line != nil {
			step.Anchor, step.Text = line.Anchor, line.Text
		}
		card.Branches = append(card.Branches, step)
	}
	p.Cards = append(p.Cards, card)
}

// IndexEntry is one hunt of an index.
type IndexEntry struct {
	Name   string
	Link   string // its report.html, relative to the index; may be empty
	Report *Report
}

// WriteIndex writes one page over many hunts, those that need attention first.
func WriteIndex(w io.Writer, entries []IndexEntry) error {
	type row struct {
		IndexEntry
		Summary   string
		Covered   share
		Unreached []fact
		Files     []share
	}
	type group struct {
		Verdict Verdict
		Rows    []row
	}
	groups := []group{{Verdict: VerdictFindings}, {Verdict: VerdictIncomplete}, {Verdict: VerdictExhausted}}
	for _, entry := range entries {
		at := slices.IndexFunc(groups, func(g group) bool { return g.Verdict == entry.Report.Verdict })
		if at < 0 {
			return fmt.Errorf("%s has the unknown verdict %q", entry.Name, entry.Report.Verdict)
		}
		entry.Link = fileURL(entry.Link)
		groups[at].Rows = append(groups[at].Rows, row{entry, entry.Report.summary(), entry.Report.totalShare(), entry.Report.unreachedFacts(), entry.Report.fileShares()})
	}
	return templates.ExecuteTemplate(w, "index.html", groups)
}
