package story

import (
	"fmt"
	"strings"

	"rules_hunt/tools/internal/osprey/shape"
	"rules_hunt/tools/internal/report"
)

var serviceTellers = []teller{
	on(`(request\.(\d+))\.method`, tellRequest),
	on(`(request\.(\d+)\.client\.\d+)\.gone`, tellIfSet("request", "the client of request %s", "has gone")),
	on(`(model\.listen\.(\d+))\.fails`, tellIfSet("listen", "httpListen call %s", "cannot bind its port")),
	on(`(process\.(\d+))\.fails`, tellProcess),
	on(`(model\.websocket\.(\d+))\.\w+\.fails`, tellIfSet("websocket", "WebSocket call %s", "fails")),
	on(`(model\.websocket\.\d+)\.peers`, tellPeers),
	on(`(terminal\.\d+)\.(columns|rows)`, tellTerminal),
	on(`model\.path\.kind:(.*)`, tellPathKind),
	on(`model\.dir\.(made|ok):(.*)`, tellLockedDirectory),
	on(`model\.dir\.count:(.*)`, tellListing),
}

// plain gives a text as it is if nothing in it could mislead, and otherwise as source spells it.
func plain(text string) string {
	isOdd := func(c rune) bool { return c < ' ' || c > '~' }
	if text == "" || text[0] == '"' || text != strings.TrimSpace(text) || strings.ContainsFunc(text, isOdd) {
		text, _ = shape.Quote(text)
	}
	return text
}

func (w *witness) isEmpty(stream string) bool { return w.stream(stream) == "" }

func tellRequest(w *witness, groups []string) []report.Event {
	object := groups[0]
	method, _, _ := strings.Cut(string(w.objects[object+".method"]), "\x00")
	value := plain(method) + " " + plain(w.stream(object+".path"))
	if !w.isEmpty(object + ".headers") {
		value += " with headers " + w.text(object+".headers")
	}
	if !w.isEmpty(object + ".body") {
		value += " with body " + plain(w.stream(object+".body"))
	}
	return []report.Event{{Kind: "request", Subject: "request " + ordinal(groups[1]), Value: value, Object: object}}
}

// tellIfSet tells of a mishap. Its pattern's groups are the prefix of the object, and a number.
func tellIfSet(kind, subject, value string) func(*witness, []string) []report.Event {
	return func(w *witness, groups []string) []report.Event {
		for _, name := range w.order {
			if strings.HasPrefix(name, groups[0]+".") && w.word(name) != 0 {
				return []report.Event{{Kind: kind, Subject: fmt.Sprintf(subject, ordinal(groups[1])), Value: value, Object: groups[0]}}
			}
		}
		return nil
	}
}

func tellProcess(w *witness, groups []string) []report.Event {
	object := groups[0]
	event := report.Event{Kind: "process", Subject: "process " + ordinal(groups[1]), Value: "does not start", Object: object}
	if w.word(object+".fails") == 0 {
		event.Value = fmt.Sprint("status ", int32(w.word(object+".status")))
		for _, stream := range []string{"stdout", "stderr"} {
			if !w.isEmpty(object + "." + stream) {
				event.Value += ", " + stream + " " + w.text(object+"."+stream)
			}
		}
	}
	return []report.Event{event}
}

func tellPeers(w *witness, groups []string) []report.Event {
	peers := fmt.Sprint(w.word(groups[0] + ".peers"))
	return []report.Event{{Kind: "websocket", Subject: "peers of a broadcast", Value: peers, Object: groups[0]}}
}

func tellTerminal(w *witness, groups []string) []report.Event {
	event := report.Event{Kind: "terminal", Subject: "terminal " + groups[1], Value: "unknown", Object: groups[0]}
	if size := w.word(groups[0] + "." + groups[1]); size > 0 {
		event.Value = fmt.Sprint(size)
	}
	return []report.Event{event}
}

func tellPathKind(w *witness, groups []string) []report.Event {
	object := "model.path.kind:" + groups[0]
	kind := map[uint64]string{1: "a directory", 2: "neither a file nor a directory"}[w.word(object)]
	if kind == "" { // a plain path is among the finding's files
		return nil
	}
	return []report.Event{{Kind: "path", Subject: "path " + groups[0], Value: kind, Object: object}}
}

func tellLockedDirectory(w *witness, groups []string) []report.Event {
	object := "model.dir." + groups[0] + ":" + groups[1]
	if w.word(object) != 0 {
		return nil
	}
	value := map[string]string{"made": "cannot be made", "ok": "cannot be listed"}[groups[0]]
	return []report.Event{{Kind: "path", Subject: "directory " + groups[1], Value: value, Object: object}}
}

func tellListing(w *witness, groups []string) []report.Event {
	var names []string
	for entry := func() string { return fmt.Sprintf("model.dir.entry.%d:%s", len(names), groups[0]) }; w.has(entry()); {
		names = append(names, w.text(entry()))
	}
	value := "[" + strings.Join(names, ", ") + "]"
	return []report.Event{{Kind: "path", Subject: "directory " + groups[0] + " holds", Value: value, Object: "model.dir.count:" + groups[0]}}
}
