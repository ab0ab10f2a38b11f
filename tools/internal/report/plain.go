package report

import (
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"math/bits"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Plain escapes what could steer a terminal or break a document: control characters,
// direction overrides and bytes that are not UTF-8. Tabs stay.
func Plain(text string) string {
	var out strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		invalid := r == utf8.RuneError && size == 1
		if invalid || r != '\t' && unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp, unicode.Noncharacter_Code_Point) {
			quoted := strconv.QuoteToASCII(text[:size])
			out.WriteString(quoted[1 : len(quoted)-1])
		} else {
			out.WriteString(text[:size])
		}
		text = text[size:]
	}
	return out.String()
}

// fileURL turns a path into a URL, which is relative if the path is.
func fileURL(file string) string {
	link := url.URL{Path: file}
	if path.IsAbs(file) {
		link.Scheme = "file"
	}
	return link.String()
}

// fact is a labelled line of a finding's description.
type fact struct{ Label, Value string }

// inputFacts describes what the program was given, a line for each source of input.
func (f *Finding) inputFacts() []fact {
	var facts []fact
	if f.Call != "" {
		facts = append(facts, fact{"call", Plain(f.Call)})
	} else {
		for _, argument := range f.Arguments {
			facts = append(facts, fact{Plain(argument.Name), Plain(argument.Value)})
		}
	}
	for _, file := range f.Files {
		if file.Missing {
			facts = append(facts, fact{"file " + Plain(file.Path), "cannot be opened"})
		}
	}
	for _, input := range f.Inputs {
		if f.isTold(input.Name) || strings.HasPrefix(input.Name, "file.ok:") || strings.HasPrefix(input.Name, "file.len:") {
			continue
		}
		if worded, isOutside := f.outsideFacts(input); isOutside {
			facts = append(facts, worded...)
			continue
		}
		if path, isWrite := strings.CutPrefix(input.Name, "file.wok:"); isWrite {
			if strings.Trim(input.Hex, "0") == "" {
				facts = append(facts, fact{"file " + Plain(path), "cannot be written"})
			}
			continue
		}
		label := input.Name
		if name, isFile := strings.CutPrefix(label, "file.data:"); isFile {
			label = "file " + name
		}
		facts = append(facts, fact{Plain(label), input.describe()})
	}
	facts = append(facts, eventFacts(f.Events)...)
	if len(facts) == 0 && f.IsDefect() {
		facts = append(facts, fact{"input", "none: it fails on every run"})
	}
	if len(f.AlsoFrom) > 0 {
		facts = append(facts, fact{"also from", Plain(strings.Join(f.AlsoFrom, ", "))})
	}
	return facts
}

// isTold reports whether an object is part of an argument or an event, which show it as a value.
func (f *Finding) isTold(object string) bool {
	return slices.ContainsFunc(f.Arguments, func(a Argument) bool { return IsPartOf(object, a.Name) }) ||
		slices.ContainsFunc(f.Events, func(e Event) bool { return IsPartOf(object, e.Object) })
}

// shownBytes is how much of an input people are shown. The JSON has all of it.
const shownBytes = 256

func (i Input) describe() string {
	data, err := hex.DecodeString(i.Hex)
	if err != nil {
		return Plain(i.Hex)
	}
	text := strconv.Quote(string(data[:min(len(data), shownBytes)]))
	if len(data) > shownBytes {
		text += "…"
	}
	size := count(len(data), "byte")
	if len(data) <= 8 && bits.OnesCount(uint(len(data))) == 1 && !streamName.MatchString(i.Name) {
		var word [8]byte
		copy(word[8-len(data):], data)
		size += fmt.Sprintf("; as an integer, %d", int64(binary.LittleEndian.Uint64(word[:]))>>(64-8*len(data)))
	}
	return fmt.Sprintf("%s (%s)", text, size)
}

// streamName matches the inputs that are text whatever their length.
var streamName = regexp.MustCompile(`^(stdin|input(\.\d+)?|file\.data:.*|.*\.body)$`)

// count writes "1 path" or "8,192 paths".
func count[N int | uint64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return grouped(n) + " " + noun
}

func grouped[N int | uint64](n N) string {
	digits := strconv.FormatUint(uint64(n), 10)
	for at := len(digits) - 3; at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}
