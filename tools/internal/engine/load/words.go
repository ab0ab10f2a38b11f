package load

import (
	"bytes"
	"encoding/binary"
	"regexp"
	"strings"

	"rules_hunt/tools/internal/engine/code"
)

// token matches a string that an input may hold, as against a message, a format or a file's name.
var token = regexp.MustCompile(`^[^\s%]{2,24}$`)

// NewWords lists the constants that an input may have to hold, but for those of earlier calls: the
// module's short strings, and the numbers that the user's functions compare with. Of the functions it
// reads those that have been decoded, which some path has entered.
func (p *Program) NewWords() (words [][]byte) {
	if p.worded == nil {
		p.worded, p.words = map[*code.Function]bool{}, map[string]bool{}
	}
	add := func(word []byte) {
		if !p.words[string(word)] {
			p.words[string(word)], words = true, append(words, word)
		}
	}
	for _, global := range p.Globals {
		if text, ends := bytes.CutSuffix(global.Content, []byte{0}); ends && global.isLiteral() && token.Match(text) {
			add(text)
		}
	}
	for _, f := range p.Functions {
		body := f.Body.Load()
		if body == nil || p.worded[f] {
			continue
		}
		p.worded[f] = true
		for i := range body.Code {
			for _, number := range comparedWith(&body.Code[i]) {
				// A fuzzer hits a single byte by chance.
				if size := (body.Code[i].Width + 7) / 8; number > 0xff && number != body.Code[i].Mask && size <= 8 && p.Locate(f, body.Code[i].Site)[0].IsUsers() {
					add(bytes.TrimRight(binary.LittleEndian.AppendUint64(nil, number)[:size], "\x00"))
				}
			}
		}
	}
	return words
}

func (g Global) isLiteral() bool { return g.ReadOnly && strings.HasPrefix(g.Name, ".str") }

func comparedWith(in *code.Instr) (numbers []uint64) {
	switch {
	case in.Op == code.Switch:
		for _, c := range in.Extra.Cases {
			numbers = append(numbers, c.Value)
		}
	case in.Op == code.Branch && (in.Cmp == code.Eq || in.Cmp == code.Ne) && in.B.IsLiteral():
		numbers = append(numbers, in.B.K)
	}
	return numbers
}
