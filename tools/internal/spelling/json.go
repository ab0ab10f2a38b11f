package spelling

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
)

// The values of an object NAME#kind, as enum json_tag has them.
const (
	jsonNull = iota
	jsonBool
	jsonInt
	jsonFloat
	jsonString
	jsonArray
	jsonObject
	jsonAbsent
)

// json writes a value without blanks. A part that the program never looked at is 0.
func (s speller) json(name string) string {
	if !s.has(name + "#kind") {
		return "0"
	}
	switch s.word(name + "#kind") {
	case jsonBool:
		return strconv.FormatBool(!s.has(name+"#bool") || s.word(name+"#bool") != 0)
	case jsonInt:
		return s.integer(name)
	case jsonFloat:
		if text := s.float(name); strings.ContainsAny(text, ".e") {
			return text
		}
		return s.float(name) + ".0"
	case jsonString:
		return s.text(name)
	case jsonArray:
		items := make([]string, s.count(name+"#size"))
		for i := range items {
			items[i] = s.json(item(name, i))
		}
		return "[" + strings.Join(items, ",") + "]"
	case jsonObject:
		return "{" + strings.Join(s.members(name), ",") + "}"
	}
	return "null"
}

// text writes a string. One that jsonGet read stands for any scalar, and is bare if it can be.
func (s speller) text(name string) string {
	scalar := s.inner(name + "#scalar")
	if json.Valid([]byte(scalar)) && !strings.ContainsAny(scalar, "\"[{ \t\r\n") {
		return scalar
	}
	return quote(scalar + s.inner(name+"#string"))
}

func (s speller) members(object string) []string {
	var members []string
	taken := map[string]bool{}
	for i := 0; s.has(item(object, i) + "#kind"); i++ {
		member := item(object, i)
		name := s.inner(member + "#name")
		taken[name] = true
		if s.word(member+"#kind") != jsonAbsent {
			members = append(members, quote(name)+":"+s.json(member))
		}
	}
	for i := 0; len(members) < s.count(object+"#size"); i++ {
		if name := "_" + strconv.Itoa(i); !taken[name] {
			members = append(members, quote(name)+":0")
		}
	}
	return members
}

// quote keeps every byte that needs no escape. encoding/json would replace those that are not
// UTF-8, which the 0.16 dialect accepts.
func quote(text string) string {
	var out strings.Builder
	for _, c := range []byte(text) {
		if short := strings.IndexByte("\"\\\b\f\n\r\t", c); short >= 0 {
			out.WriteString(`\` + `"\bfnrt`[short:short+1])
		} else if c < ' ' {
			fmt.Fprintf(&out, `\u%04x`, c)
		} else {
			out.WriteByte(c)
		}
	}
	return `"` + out.String() + `"`
}
