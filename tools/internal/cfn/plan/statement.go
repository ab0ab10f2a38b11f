package plan

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Statement is something that the user knows of a function or a struct: a condition, or the meaning of a pointer.
type Statement struct {
	Text   string
	Target string // a function's name, which may hold *, or a type's
	// Member has the Meaning. If it is empty, Condition is set, or else the struct is built by its fields.
	Member    string
	Meaning   Meaning
	Count     string // of a buffer: a member's name, or a number
	Condition string
}

// Meaning is what a Statement says of a member.
type Meaning string

// The meanings.
const (
	IsBuffer   Meaning = "buffer"
	IsString   Meaning = "string"
	IsObject   Meaning = "object"
	IsNull     Meaning = "null"
	IsNullable Meaning = "nullable"
	IsNonNull  Meaning = "nonnull"
	IsAny      Meaning = "any"
	byFields   Meaning = "fields"
)

var (
	statementForm = regexp.MustCompile(`^\s*((?:[^:]|::)+?)\s*:\s*([^:\s].*?)\s*$`)
	meaningForm   = regexp.MustCompile(`^(\w+)\s+is\s+(\w*)(?:\(\s*(\w+)\s*\))?(.*)$`)
)

// ParseStatement reads "TARGET: CONDITION", "TARGET: NAME is MEANING" or "TYPE: fields".
func ParseStatement(text string) (Statement, error) {
	parts := statementForm.FindStringSubmatch(text)
	if parts == nil {
		return Statement{}, fmt.Errorf("the assumption %q is not one line of the form 'FUNCTION: CONDITION' or 'FUNCTION: PARAMETER is MEANING'", text)
	}
	s := Statement{Text: text, Target: parts[1]}
	switch said := meaningForm.FindStringSubmatch(parts[2]); {
	case parts[2] == string(byFields):
		s.Meaning = byFields
	case said == nil:
		s.Condition = parts[2]
	default:
		s.Member, s.Meaning, s.Count = said[1], Meaning(said[2]), said[3]
		known := slices.Contains([]Meaning{IsBuffer, IsString, IsObject, IsNull, IsNullable, IsNonNull, IsAny}, s.Meaning)
		if !known || said[4] != "" || (s.Meaning == IsBuffer) != (s.Count != "") {
			return s, fmt.Errorf("in the assumption %q, the meaning must be buffer(COUNT), string, object, null, nullable, nonnull or any", text)
		}
	}
	return s, nil
}

// about says whether the statement's target is the function or type of that name.
func (s Statement) about(name string) bool {
	pattern := strings.ReplaceAll(regexp.QuoteMeta(s.Target), `\*`, ".*")
	return regexp.MustCompile(`^(.*::|struct |union )?` + pattern + `$`).MatchString(name)
}
