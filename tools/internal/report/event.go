package report

import "strings"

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
