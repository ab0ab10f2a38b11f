package report

import (
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"
)

// An answer words one kind of object from the outside world, whose layout is in
// runtime/libc/shared/answers.h. The subject is what follows the prefix in the object's name.
type answer struct {
	prefix string
	size   int
	word   func(subject string, value []byte) fact
}

var answers = []answer{
	{"io:stdin", 1, func(_ string, kind []byte) fact {
		return fact{"stdin is", either(kind[0] == 1, "a pipe", "a terminal")}
	}},
	{"io:terminal", 1, func(string, []byte) fact { return fact{"stdout is", "a terminal"} }},
	{"io:output", 1, func(_ string, state []byte) fact {
		return fact{"stdout and stderr", either(state[0] == 1, "are full: a flush fails", "are full and unbuffered: every write fails") + " with ENOSPC"}
	}},
	{"io:read", 4, func(_ string, fault []byte) fact { return faultFact("read", "EIO", fault) }},
	{"io:write", 4, func(_ string, fault []byte) fact { return faultFact("write", "ENOSPC", fault) }},
	{"file.refused:", 1, func(path string, _ []byte) fact { return fileFact(path, "exists, but an open fails with EACCES") }},
	{"file.dir:", 1, func(path string, _ []byte) fact { return fileFact(path, "is a directory") }},
	{"file.eio:", 1, func(path string, when []byte) fact {
		return fileFact(path, either(when[0] == 1, "gives EIO in place of its end", "gives EIO at its first read"))
	}},
	{"file.room:", 4, func(path string, room []byte) fact {
		return fileFact(path, "gives ENOSPC after "+count(int(binary.LittleEndian.Uint32(room))-1, "byte"))
	}},
	{"file.stat:", 8, func(path string, status []byte) fact {
		order := binary.LittleEndian
		return fileFact(path, fmt.Sprintf("has mode %04o, owner %d and time %d", (order.Uint16(status[6:])^0o644)&0o7777, order.Uint16(status[4:]), order.Uint32(status)))
	}},
}

func either(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}

func fileFact(path, value string) fact {
	return fact{either(path == "stdin", path, "file "+Plain(path)), value}
}

func faultFact(function, errno string, fault []byte) fact {
	call := fmt.Sprintf("call %d of %s", fault[0], function)
	if fault[1] > 0 {
		return fact{call, "moves only " + count(int(fault[1]), "byte")}
	}
	return fact{call, "fails with " + either(fault[2] != 0, "EINTR", errno)}
}

// outsideFacts words an argument, a variable or an unlikely answer. The second result is false for
// any other input.
func (f *Finding) outsideFacts(input Input) ([]fact, bool) {
	value, err := hex.DecodeString(input.Hex)
	if err != nil {
		return nil, false
	}
	if input.Name == "arg:count" && len(value) == 1 {
		return []fact{{"arguments", f.commandLine(int(value[0]))}}, true
	}
	if name, isSet := strings.CutPrefix(input.Name, "env.set:"); isSet {
		return []fact{{"variable " + Plain(name), f.quoted("env:" + name)}}, true
	}
	for _, known := range answers {
		if subject, found := strings.CutPrefix(input.Name, known.prefix); found && len(value) == known.size {
			return []fact{known.word(subject, value)}, true
		}
	}
	return nil, strings.HasPrefix(input.Name, "arg:") || strings.HasPrefix(input.Name, "env:")
}

func (f *Finding) commandLine(argc int) string {
	var words []string
	for i := 1; i < argc; i++ {
		words = append(words, f.quoted("arg:"+strconv.Itoa(i)))
	}
	return either(len(words) == 0, "none", strings.Join(words, " "))
}

// quoted is the text of an input. With no room for any, a witness leaves the object out.
func (f *Finding) quoted(name string) string {
	for _, input := range f.Inputs {
		if text, err := hex.DecodeString(input.Hex); input.Name == name && err == nil {
			return strconv.Quote(string(text[:min(len(text), shownBytes)])) + either(len(text) > shownBytes, "… ("+count(len(text), "byte")+")", "")
		}
	}
	return `""`
}
