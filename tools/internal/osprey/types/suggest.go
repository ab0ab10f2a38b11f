package types

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"rules_hunt/tools/internal/osprey/builtin"
)

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

func keys[V any](m map[string]V) []string { return slices.Collect(maps.Keys(m)) }

func (c *checker) namesInScope() []string {
	names := slices.Concat(keys(c.funcs), keys(c.globals), keys(c.ctors))
	for _, l := range c.bound {
		names = append(names, l.v.Name)
	}
	for _, fn := range builtin.All() {
		if fn.Dialects&c.dialect != 0 && !fn.Hidden {
			names = append(names, fn.Name)
		}
	}
	return names
}

// suggest adds to the latest error the candidate that name is likely a misspelling of.
func (c *checker) suggest(name string, candidates []string) {
	const longestName = 64
	best, least := "", min(len(name)/3, 3)+1
	for _, candidate := range candidates {
		if gap := len(candidate) - len(name); gap > least || -gap > least || len(name) > longestName || candidate == name {
			continue
		}
		if d := editDistance(strings.ToLower(name), strings.ToLower(candidate)); d < least || d == least && candidate < best {
			best, least = candidate, d
		}
	}
	if best != "" {
		c.errs.Notef("did you mean `%s`?", best)
	}
}

// editDistance counts the insertions, deletions, changes and swaps that turn a into b.
func editDistance(a, b string) int {
	older, previous, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		older, previous, row = previous, row, older
		row[0] = i + 1
		for j := range len(b) {
			row[j+1] = min(row[j], previous[j+1], previous[j]) + 1
			if a[i] == b[j] {
				row[j+1] = previous[j]
			} else if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
