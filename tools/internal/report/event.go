package report

import (
	"slices"
	"strings"
)

// Event is one thing that came from outside, or that happened, on the way to a finding.
type Event struct {
	Kind    string `json:"kind"`    // a stable word, such as "answer" or "turn"
	Subject string `json:"subject"` // this and Value are for people
	Value   string `json:"value"`
	// Object is the input that this tells of, together with those whose names go on from it.
	Object string `json:"object,omitempty"`
}

// IsPartOf reports whether an input's name is that of whole, or of a field or an item in it.
func IsPartOf(input, whole string) bool {
	rest, found := strings.CutPrefix(input, whole)
	return found && whole != "" && (rest == "" || rest[0] == '.' || rest[0] == '[')
}

// shownEvents is how many rows people are shown at each end of a long list. The JSON has them all.
const shownEvents = 16

// eventFacts gives a row to each event. Those that repeat share one.
func eventFacts(events []Event) []fact {
	var facts []fact
	for len(events) > 0 {
		event, repeats := events[0], 1
		for repeats < len(events) && events[repeats].Subject == event.Subject && events[repeats].Value == event.Value {
			repeats++
		}
		value := Plain(event.Value)
		if repeats > 1 {
			value += " (" + count(repeats, "time") + ")"
		}
		facts, events = append(facts, fact{Plain(event.Subject), value}), events[repeats:]
	}
	if hidden := len(facts) - 2*shownEvents; hidden > 1 {
		facts = slices.Replace(facts, shownEvents, shownEvents+hidden, fact{"then", "… " + count(hidden, "more row")})
	}
	return facts
}
