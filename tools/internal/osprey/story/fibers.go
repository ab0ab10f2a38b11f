package story

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"rules_hunt/tools/internal/report"
)

// The notes of the runtime's schedule.c.
const (
	turnNote  = `model\.turn\.(\d+)\.(\d+)\.(\d+)`
	moreTurns = "model.turn.more"
)

var (
	turnName     = regexp.MustCompile("^" + turnNote + "$")
	fiberTellers = []teller{
		on(turnNote, tellTurn),
		on(regexp.QuoteMeta(moreTurns), func(*witness, []string) []report.Event { return turn("fibers", "take more turns than are shown") }),
	}
)

func turn(subject, value string) []report.Event {
	return []report.Event{{Kind: "turn", Subject: subject, Value: value, Object: "schedule"}}
}

func tellTurn(w *witness, groups []string) []report.Event {
	if place := w.place(number(groups[1])); place != "" {
		return turn(fiberName(groups[0]), w.origin(groups[0])+"runs up to "+place)
	}
	return turn(fiberName(groups[0]), w.origin(groups[0])+"runs to its end")
}

// lastTurn is that of the fiber in which the path ends.
func (w *witness) lastTurn() []report.Event {
	if w.has(moreTurns) {
		return nil
	}
	for _, name := range slices.Backward(w.order) {
		if match := turnName.FindStringSubmatch(name); match != nil {
			return turn(fiberName(match[3]), w.origin(match[3])+"runs up to the finding")
		}
	}
	if slices.ContainsFunc(w.order, func(name string) bool { return strings.HasPrefix(name, "schedule.") }) {
		return turn(fiberName("0"), "runs up to the finding, before any other fiber")
	}
	return nil
}

func fiberName(digits string) string {
	if digits == "0" {
		return "main"
	}
	return "fiber " + digits
}

func (w *witness) place(n int) string {
	if n < 1 || n > len(w.Places) {
		return ""
	}
	return w.Places[n-1]
}

// origin says where a fiber was spawned, the first time that it is asked.
func (w *witness) origin(fiber string) string {
	for _, name := range w.order {
		if digits, found := strings.CutPrefix(name, "model.spawn."+fiber+"."); found && w.has(name) {
			delete(w.objects, name)
			if place := w.place(number(digits)); place != "" {
				return fmt.Sprintf("starts from the %s, and ", place)
			}
		}
	}
	return ""
}
