package report

import (
	"fmt"

	"rules_hunt/tools/internal/outcome"
)

// accessFacts says what a memory fault did, and where its object came from.
func accessFacts(access *outcome.Access) []fact {
	if access == nil {
		return nil
	}
	what := string(access.Kind)
	if access.Size > 0 {
		what += " of " + count(access.Size, "byte")
	}
	object := access.Object
	if object == nil {
		return []fact{{"access", Plain(fmt.Sprintf("%s at address %#x, in no object", what, uint64(access.Offset)))}}
	}
	name := string(object.Region)
	if object.Name != "" {
		name += " " + object.Name
	}
	facts := []fact{{"access", Plain(fmt.Sprintf("%s at offset %d of the %s (%s)", what, access.Offset, name, count(object.Size, "byte")))}}
	if len(object.Allocated) > 0 {
		facts = append(facts, fact{"allocated", frameWords(object.Allocated[0])})
	}
	if len(object.Freed) > 0 {
		facts = append(facts, fact{"freed", frameWords(object.Freed[0])})
	}
	return facts
}

func frameWords(frame Frame) string {
	return Plain(fmt.Sprintf("%s at %s:%d", frame.Function, frame.File, frame.Line))
}
