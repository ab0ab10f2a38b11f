package story

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"time"

	"rules_hunt/tools/internal/osprey/shape"
	"rules_hunt/tools/internal/report"
)

var outsideTellers = []teller{
	on(regexp.QuoteMeta(shape.NotePrefix)+`(`+regexp.QuoteMeta(shape.AnswerPrefix)+`([^\[]+)\[\d+\])`, tellAnswer),
	on(`(http\.(\d+))\.ok`, tellReply),
	on(`(clock\.(\d+))`, tellClock),
	on(`(entropy\.(\d+))`, tellDraw),
}

func tellAnswer(w *witness, groups []string) []report.Event {
	object, source := groups[0], groups[1]
	for _, a := range w.Plan.Answerers {
		if a.Name != source {
			continue
		}
		if value, err := w.Plan.Answer(a, object, w.objects); err == nil {
			return []report.Event{{Kind: "answer", Subject: a.Shown + " gives", Value: value, Object: object}}
		}
	}
	return nil
}

func tellReply(w *witness, groups []string) []report.Event {
	object := groups[0]
	event := report.Event{Kind: "reply", Subject: "HTTP reply " + ordinal(groups[1]), Value: "no connection", Object: object}
	if w.word(object+".ok") == 0 {
		return []report.Event{event}
	}
	event.Value = fmt.Sprint("status ", w.word(object+".status"))
	for i := 0; w.has(fmt.Sprint(object, ".header.", i, ".ok")); i++ {
		header, value := fmt.Sprint(object, ".header.", i), "absent"
		if w.word(header+".ok") != 0 {
			value = w.text(header)
		}
		event.Value += fmt.Sprintf(", header %d asked for: %s", i+1, value)
	}
	if w.has(object + ".body") {
		event.Value += ", body " + w.text(object+".body")
	}
	return []report.Event{event}
}

// tellClock reads seconds and nanoseconds, of 32 bits each.
func tellClock(w *witness, groups []string) []report.Event {
	reading := w.word(groups[0])
	if len(w.objects[groups[0]]) != 8 {
		return nil
	}
	seconds := int64(uint32(reading))
	value := fmt.Sprintf("%d s (%s)", seconds, time.Unix(seconds, int64(reading>>32)).UTC().Format(time.RFC3339Nano))
	return []report.Event{{Kind: "clock", Subject: "clock reading " + ordinal(groups[1]), Value: value, Object: groups[0]}}
}

// tellDraw reads what random and randomBelow give. Entropy of another size went to C, as bytes.
func tellDraw(w *witness, groups []string) []report.Event {
	if len(w.objects[groups[0]]) != 8 {
		return nil
	}
	value := strconv.FormatUint(w.word(groups[0])&math.MaxInt64, 10)
	return []report.Event{{Kind: "random", Subject: "random number " + ordinal(groups[1]), Value: value, Object: groups[0]}}
}
