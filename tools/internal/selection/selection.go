// Package selection chooses the functions of a hunt from names and patterns, in any language.
package selection

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Function is one that a program has.
type Function struct {
	Name string // qualified with "::"
	Skip string // why it is not hunted; empty if it is
}

// Patterns are the values of --fn and --skip-fn. A pattern is a function's name, or the end of one
// after a "::", and * in it stands for any text.
type Patterns struct {
	Only []string // none means every function
	Skip []string
}

// Given reports whether there is any pattern.
func (p Patterns) Given() bool { return len(p.Only)+len(p.Skip) > 0 }

// One gives the name, if the patterns ask for a single function by name. Otherwise it is empty.
func (p Patterns) One() string {
	if len(p.Only) != 1 || len(p.Skip) > 0 || isWild(p.Only[0]) {
		return ""
	}
	return p.Only[0]
}

// isWild is false for a C++ overload, such as "put(char *)", where a star belongs to a type.
func isWild(pattern string) bool {
	return strings.Contains(pattern, "*") && !strings.Contains(pattern, "(")
}

// leftOut is the Skip of a function that Patterns.Skip matches.
const leftOut = "it was left out"

// Choose keeps the functions that Only asks for, in their order, and marks those that Skip matches.
// A pattern that matches nothing is an *Error, and so is the very name of a function that is skipped.
func (p Patterns) Choose(all []Function) ([]Function, error) {
	names := make([]string, len(all))
	for i, fn := range all {
		names[i] = fn.Name
	}
	wanted, onlyErr := Matching("function", p.Only, names)
	unwanted, skipErr := Matching("function", p.Skip, names)
	if err := cmp.Or(onlyErr, skipErr); err != nil {
		return nil, err
	}
	for _, pattern := range p.Only {
		if at, err := Find(pattern, names); err == nil && all[at].Skip != "" {
			return nil, &Error{Name: pattern, Skip: all[at].Skip}
		}
	}
	var chosen []Function
	for _, fn := range all {
		if unwanted[fn.Name] {
			fn.Skip = leftOut
		}
		if len(p.Only) == 0 || wanted[fn.Name] {
			chosen = append(chosen, fn)
		}
	}
	return chosen, nil
}

// Matching gives the names that the patterns match. Noun says in an *Error what the names are of.
func Matching(noun string, patterns, names []string) (map[string]bool, error) {
	matched := map[string]bool{}
	for _, pattern := range patterns {
		var found []string
		if isWild(pattern) {
			like := regexp.MustCompile(`(?s)(^|::)` + strings.ReplaceAll(regexp.QuoteMeta(strings.ToValidUTF8(pattern, "?")), `\*`, ".*") + `$`)
			found = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !like.MatchString(name) })
		} else if at, err := Find(pattern, names); err == nil {
			found = names[at : at+1]
		}
		if len(found) == 0 {
			return nil, &Error{Name: pattern, Noun: noun, Nearest: nearest(pattern, names)}
		}
		for _, name := range found {
			matched[name] = true
		}
	}
	return matched, nil
}

// Find takes a whole name, or an end of it that no other has, and gives its index or an *Error.
func Find(name string, names []string) (int, error) {
	if at := slices.Index(names, name); at >= 0 {
		return at, nil
	}
	endsSo := func(other string) bool { return strings.HasSuffix(other, "::"+name) }
	if at := slices.IndexFunc(names, endsSo); at >= 0 && !slices.ContainsFunc(names[at+1:], endsSo) {
		return at, nil
	}
	return 0, &Error{Name: name, Nearest: nearest(name, names)}
}

// nearest gives the few names that need the fewest edits to become name.
func nearest(name string, names []string) []string {
	const shown = 3
	distance := map[string]int{}
	for _, other := range names {
		distance[other] = min(editDistance(name, other), editDistance(name, other[strings.LastIndexByte(other, ':')+1:]))
	}
	sorted := slices.SortedStableFunc(slices.Values(names), func(a, b string) int { return distance[a] - distance[b] })
	return sorted[:min(shown, len(sorted))]
}

// editDistance is Levenshtein's, blind to case.
func editDistance(a, b string) int {
	a, b = strings.ToLower(a), strings.ToLower(b)
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}

// Error says that a name is unknown or cannot be hunted: an error of usage.
type Error struct {
	Name    string
	Noun    string   // "function" if empty
	Skip    string   // set if the function exists
	Nearest []string // set if it does not
}

func (e *Error) Error() string {
	if e.Skip != "" {
		return fmt.Sprintf("cannot hunt function %q: %s", e.Name, e.Skip)
	}
	missing := fmt.Sprintf("no %s named %q", cmp.Or(e.Noun, "function"), e.Name)
	if len(e.Nearest) > 0 {
		missing += "; nearest: " + strings.Join(e.Nearest, ", ")
	}
	return missing
}
