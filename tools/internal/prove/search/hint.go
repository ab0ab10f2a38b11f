package search

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"rules_hunt/tools/internal/prove/check"
)

// A Hint is a formula that the user believes of a loop or a recursion. It is one more guess.
type Hint struct {
	Text       string
	where      string // a function, or the end of a file's path
	line       int    // 0 with a function
	expression ast.Expr
}

// A Rejection says why a hint was of no use.
type Rejection struct{ Hint, Reason string }

var hintForm = regexp.MustCompile(`^\s*([^\s:]+(?:::[^\s:]+)*)(?::(\d+))?:\s*([^:]+.*)$`)

// ParseHint reads "FUNCTION: FORMULA" or "FILE:LINE: FORMULA".
func ParseHint(text string) (Hint, error) {
	match := hintForm.FindStringSubmatch(text)
	if match == nil {
		return Hint{}, fmt.Errorf("the invariant %q is malformed; write FUNCTION: FORMULA or FILE:LINE: FORMULA", text)
	}
	// The operators that a formula may hold group in Go as they do in C.
	expression, err := parser.ParseExpr(strings.ReplaceAll(match[3], "->", "."))
	if err != nil {
		return Hint{}, fmt.Errorf("the invariant %q is malformed: %w", text, err)
	}
	line, _ := strconv.Atoi(match[2])
	return Hint{text, match[1], line, expression}, nil
}

func (h *Hint) isFor(site *check.Site) bool {
	if h.line == 0 {
		return site.At.Function == h.where
	}
	return site.At.Line == h.line && strings.HasSuffix("/"+site.At.File, "/"+h.where)
}

// readHints makes a candidate of each hint at each site that it is for.
func (s *searcher) readHints() (hinted []*candidate, unusable []Rejection) {
	for i := range s.hints {
		hint, before := &s.hints[i], len(hinted)
		problem := errors.New("no loop or recursion is there")
		for _, site := range s.derived.Sites {
			if site.Head.State == nil || !hint.isFor(site) {
				continue
			}
			r := &reader{searcher: s, site: site}
			if f := r.formula(hint.expression, false); r.problem != nil {
				problem = r.problem
			} else {
				hinted = append(hinted, &candidate{Formula: f, key: site.Key, ensured: r.ensured, hint: hint})
			}
		}
		if len(hinted) == before {
			unusable = append(unusable, Rejection{hint.Text, problem.Error()})
		}
	}
	return hinted, unusable
}

var breakages = map[check.Kind]string{
	check.Established: "it could not be shown to hold at first",
	check.Preserved:   "it could not be shown to hold again after a turn, or at a nested call",
	check.Ensured:     "it could not be shown to hold on return",
}

// rejected lists the hints that hold at none of their sites.
func (s *searcher) rejected() []Rejection {
	rejected := slices.Clone(s.unusable)
	for _, c := range s.hinted {
		if !slices.ContainsFunc(s.hinted, func(other *candidate) bool { return other.hint == c.hint && other.broken == "" }) {
			rejected = include(rejected, Rejection{c.hint.Text, breakages[c.broken]})
		}
	}
	return rejected
}
