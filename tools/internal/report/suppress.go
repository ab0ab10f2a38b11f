package report

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"rules_hunt/tools/internal/outcome"
	"rules_hunt/tools/internal/outdir"
)

// Suppression accepts the findings of a class whose function, path or fingerprint fits a pattern.
type Suppression struct {
	Entry   string // as the user wrote it
	class   Class  // or anyClass
	pattern *regexp.Regexp
}

const anyClass = "*"

func readText(file string) (string, error) {
	data, err := os.ReadFile(file)
	if err == nil {
		data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	}
	return string(data), err
}

// ReadSuppressions reads lines of CLASS:PATTERN. A # at the start of a line or after a blank begins a comment.
func ReadSuppressions(file string) ([]Suppression, error) {
	text, err := readText(file)
	if err != nil {
		return nil, fmt.Errorf("cannot read the suppressions: %w", err)
	}
	var all []Suppression
	for i, line := range lineEnd.Split(text, -1) {
		if line = strings.TrimSpace(comment.ReplaceAllString(line, "")); line == "" {
			continue
		}
		one, err := parseSuppression(line)
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", file, i+1, err)
		}
		all = append(all, one)
	}
	return all, nil
}

var (
	lineEnd = regexp.MustCompile(`\r\n?|\n`)
	comment = regexp.MustCompile(`(^|\s)#.*`)
)

func parseSuppression(entry string) (Suppression, error) {
	word, pattern, _ := strings.Cut(entry, ":")
	class, pattern := Class(strings.TrimSpace(word)), strings.TrimPrefix(strings.TrimSpace(pattern), "./")
	if pattern == "" {
		return Suppression{}, fmt.Errorf("%q is not CLASS:PATTERN, such as memory:parse_header or leak:third_party/*", entry)
	}
	if _, known := outcome.Meanings[class]; class != anyClass && (!known || class == ClassUnmodelled) {
		return Suppression{}, fmt.Errorf("%q is no class of defect; use the one in brackets after a finding, such as memory, or *", class)
	}
	// A path may leave out its leading folders.
	compiled, err := regexp.Compile(`^(.*/)?` + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*") + `$`)
	if err != nil {
		return Suppression{}, errors.New("this line is not UTF-8 text")
	}
	return Suppression{entry, class, compiled}, nil
}

func (s Suppression) accepts(f *Finding) bool {
	fits := func(text string) bool { return text != "" && s.pattern.MatchString(text) }
	return f.IsDefect() && (s.class == anyClass || s.class == f.Class) && (fits(f.Function) || fits(f.File) || fits(f.Fingerprint))
}

// Suppress marks the findings that an entry accepts, and lists the entries that accept none.
func (r *Report) Suppress(suppressions []Suppression) {
	r.StaleSuppressions = nil
	for _, suppression := range suppressions {
		used := false
		for i := range r.Findings {
			if f := &r.Findings[i]; suppression.accepts(f) {
				f.Suppressed, used = suppression.Entry, true
			}
		}
		if !used {
			r.StaleSuppressions = append(r.StaleSuppressions, suppression.Entry)
		}
	}
}

// Fingerprint gives each finding an identity that survives moved lines and folders: its class, its
// file's name, its function, and the text of its line. Findings alike in all of these are numbered,
// so that a new one is never taken for a known one.
func (r *Report) Fingerprint(sources Sources) {
	numbers := map[string]map[int]int{} // of each line, among those that are alike
	for i := range r.Findings {
		f := &r.Findings[i]
		text := f.Message
		if lines := sources.lines(f.File); f.Line >= 1 && f.Line <= len(lines) {
			text = strings.Join(strings.Fields(lines[f.Line-1]), "")
		}
		alike := fmt.Sprintf("%q", []string{string(f.Class), path.Base(f.File), f.Function, text})
		if numbers[alike] == nil {
			numbers[alike] = map[int]int{}
		}
		if _, known := numbers[alike][f.Line]; !known {
			numbers[alike][f.Line] = len(numbers[alike])
		}
		f.Fingerprint = fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, alike, numbers[alike][f.Line])))
	}
}

// AcceptFindings adds to a file, which need not exist, an entry for each defect that it does not accept
// yet. It returns how many it added.
func (r *Report) AcceptFindings(file string) (int, error) {
	known, err := ReadSuppressions(file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return 0, err
	}
	text, _ := readText(file) // it was just read, or is absent
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	before := len(known)
	for i := range r.Findings {
		f := &r.Findings[i]
		if !f.IsOpen() || slices.ContainsFunc(known, func(s Suppression) bool { return s.accepts(f) }) {
			continue
		}
		added, err := parseSuppression(f.suppression())
		if err != nil {
			return 0, err
		}
		known = append(known, added)
		text += fmt.Sprintf("%s  # %s\n", added.Entry, frameWords(Frame{Function: f.Function, File: f.File, Line: f.Line}))
	}
	return len(known) - before, outdir.WriteFile(file, []byte(text))
}

// suppression is the entry that accepts this finding alone.
func (f *Finding) suppression() string { return string(f.Class) + ":" + f.Fingerprint }
