package load

import (
	"bytes"
	"encoding/binary"
	"regexp"
	"slices"
	"strings"

	"rules_hunt/tools/internal/engine/code"
	"rules_hunt/tools/internal/engine/llvm"
	"rules_hunt/tools/internal/engine/memory"
	"rules_hunt/tools/internal/outcome"
)

var (
	// token matches a string that an input may hold, as against a message or a format.
	token      = regexp.MustCompile(`^\s?[!-$&-~]{2,32}\s{0,2}$`)
	sourceName = regexp.MustCompile(`\.(c|cc|cpp|cxx|h|hh|hpp|inc)$`)
	// ignoresInput matches the functions whose strings are messages, or the names of other things.
	ignoresInput = regexp.MustCompile(`^(__|hunt_|klee_)|^(v?f?printf|f?puts|perror|getenv)$`)
)

const (
	longestSignature = 16      // of the bytes that mark a format, which need not be text
	largestTable     = 1 << 14 // of those that are searched for strings
)

// vocabulary is what NewWords has been through.
type vocabulary struct {
	functions map[*code.Function]bool
	globals   map[int]bool
	words     map[string]bool
	fresh     [][]byte
}

func (v *vocabulary) add(word []byte) {
	if !v.words[string(word)] {
		v.words[string(word)], v.fresh = true, append(v.fresh, word)
	}
}

// NewWords lists the constants that an input may have to hold, but for those of earlier calls: the short strings
// that the user's code names, directly or through tables, and the numbers that it compares with. For the
// numbers it reads the functions that have been decoded, which some path has entered.
func (p *Program) NewWords() (words [][]byte) {
	if p.said == nil {
		p.said = &vocabulary{functions: map[*code.Function]bool{}, globals: map[int]bool{}, words: map[string]bool{}}
		p.readStrings()
	}
	for _, f := range p.Functions {
		if body := f.Body.Load(); body != nil && !p.said.functions[f] {
			p.said.functions[f] = true
			for i := range body.Code {
				p.readNumbers(f, &body.Code[i])
			}
		}
	}
	words, p.said.fresh = p.said.fresh, nil
	return words
}

func (p *Program) readNumbers(f *code.Function, in *code.Instr) {
	for _, number := range comparedWith(in) {
		// A fuzzer hits a single byte by chance.
		size := (in.Width + 7) / 8
		if number > 0xff && number != in.Mask && size <= 8 && p.globalAt(number) < 0 && p.Locate(f, in.Site)[0].IsUsers() {
			p.said.add(bytes.TrimRight(binary.LittleEndian.AppendUint64(nil, number)[:size], "\x00"))
		}
	}
}

func (p *Program) readStrings() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for function := range p.module.Functions() {
		if scope := function.Subprogram(); scope == nil || !outcome.IsUserFile(p.file(scope)) {
			continue
		}
		for block := range function.Blocks() {
			for instruction := range block.Instructions() {
				if instruction.Opcode() != llvm.Call || !ignoresInput.MatchString(instruction.Callee().Name()) {
					p.readOperands(instruction)
				}
			}
		}
	}
}

func (p *Program) readOperands(user llvm.Value) {
	for i := range user.NumOperands() {
		switch operand := user.Operand(i); {
		case operand == nil:
		case operand.Kind() == llvm.ExpressionValue:
			p.readOperands(operand)
		case operand.Kind() == llvm.GlobalValue:
			p.readGlobalWords(p.globalAt(p.addresses[operand]))
		}
	}
}

// globalAt is the index of the global into which an address points, or -1.
func (p *Program) globalAt(address uint64) int {
	first, size := memory.Region(address)
	i := int(first/size) - memory.FirstGlobalSlot
	if i < 0 || i >= len(p.Globals) || address-memory.SlotAddress(memory.FirstGlobalSlot+i) > p.Globals[i].Size {
		return -1
	}
	return i
}

func (p *Program) readGlobalWords(index int) {
	if index < 0 || p.said.globals[index] {
		return
	}
	global := p.Globals[index]
	if p.said.globals[index] = true; len(global.Content) > largestTable || isTypeInfo(global.Name) {
		return
	}
	holdsPointers := false
	for field := range slices.Chunk(global.Content[:len(global.Content)&^7], 8) {
		other := p.globalAt(binary.LittleEndian.Uint64(field))
		holdsPointers = holdsPointers || other >= 0
		p.readGlobalWords(other)
	}
	parts := bytes.Split(global.Content, []byte{0})
	for _, text := range parts[:len(parts)-1] {
		if token.Match(text) && !sourceName.Match(text) {
			p.said.add(text)
		}
	}
	isText := bytes.IndexByte(global.Content, 0) == len(global.Content)-1
	if size := len(global.Content); global.ReadOnly && 2 <= size && size <= longestSignature && !holdsPointers && !isText {
		p.said.add(global.Content)
	}
}

// isTypeInfo knows the mangled names of the tables that lead to the names of C++ types.
func isTypeInfo(name string) bool { return strings.HasPrefix(name, "_ZT") }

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
