// Package story reads a witness of an Osprey program as its author thinks of it: a call in source,
// and then what happened in order, with values in place of bytes.
package story

import (
	"encoding/binary"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"rules_hunt/tools/internal/ktest"
	"rules_hunt/tools/internal/osprey/shape"
	"rules_hunt/tools/internal/report"
)

// Script is what the compiler knows of a module's symbolic objects.
type Script struct {
	Plan   *shape.Plan `json:"plan,omitempty"`
	Places []string    `json:"places,omitempty"` // where a fiber may stop, by number from 1
}

// A teller makes events of each object whose whole name matches, given the pattern's groups.
type teller struct {
	name *regexp.Regexp
	tell func(w *witness, groups []string) []report.Event
}

func on(pattern string, tell func(w *witness, groups []string) []report.Event) teller {
	return teller{regexp.MustCompile(`(?s)^` + pattern + `$`), tell}
}

var tellers = slices.Concat(outsideTellers, serviceTellers, fiberTellers)

type witness struct {
	Script
	objects map[string][]byte
	order   []string
}

// Tell adds to a finding the hunted call and the events of its witness.
func (s Script) Tell(finding *report.Finding, test *ktest.Test) {
	w := &witness{Script: s, objects: map[string][]byte{}}
	for _, object := range test.Objects {
		w.order = append(w.order, object.Name)
		if !w.has(object.Name) {
			w.objects[object.Name] = object.Bytes
		}
	}
	// A witness that does not fit the plan has no call to show.
	if call, err := s.Plan.Render(w.objects); err == nil && s.Plan.Function != "" {
		finding.Call, finding.Handled = call.Source, strings.Join(s.Plan.Handled(w.objects), "\n")
		for _, argument := range call.Arguments {
			finding.Arguments = append(finding.Arguments, report.Argument(argument))
		}
	}
	for _, name := range w.order {
		for _, t := range tellers {
			if match := t.name.FindStringSubmatch(name); match != nil {
				finding.Events = append(finding.Events, t.tell(w, match[1:])...)
			}
		}
	}
	finding.Events = append(finding.Events, w.lastTurn()...)
}

func (w *witness) has(name string) bool {
	_, found := w.objects[name]
	return found
}

// word reads an object as a number; a missing one is zero.
func (w *witness) word(name string) uint64 {
	var bytes [8]byte
	copy(bytes[:], w.objects[name])
	return binary.LittleEndian.Uint64(bytes[:])
}

func (w *witness) stream(name string) string {
	bytes := w.objects[name]
	return string(bytes[:min(w.word(name+ktest.LengthSuffix), uint64(len(bytes)))])
}

// text spells a stream as source does.
func (w *witness) text(name string) string {
	source, _ := shape.Quote(w.stream(name))
	return source
}

// number reads digits that a pattern has matched.
func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

// ordinal counts from 1 what an object's name counts from 0.
func ordinal(digits string) string { return strconv.Itoa(number(digits) + 1) }
