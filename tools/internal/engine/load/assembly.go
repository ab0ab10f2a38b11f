package load

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"rules_hunt/tools/internal/engine/code"
	"rules_hunt/tools/internal/engine/llvm"
)

// Inline assembly without jumps is decoded instruction by instruction, in AT&T's syntax. Each of its
// registers is named as LLVM's constraints name it, or by its operand's number, and holds 64 bits.

type assembler struct {
	*decoder
	word      alu
	operands  []asmOperand // by number
	registers map[string]code.Operand
	stack     []code.Operand
	// The flags that the last instruction set, or nil where it left one that is not modelled.
	carry, zero *code.Operand
}

// An asmOperand is a register, or else a place in memory, or else a constant.
type asmOperand struct {
	register string
	inMemory bool
	value    code.Operand // the address or the constant
	width    int32        // zero where only the instruction can say
}

func (d *decoder) assembly(v llvm.Value) {
	m := &assembler{decoder: d, word: alu{d, 64}, registers: map[string]code.Operand{}}
	lines := statements(v.Callee().Assembly())
	if len(lines) == 0 && v.NumArguments() == 1 && v.Operand(0).Type() == v.Type() { // "+r" or "+x" hides a value from the optimiser
		d.define(v, d.operands(v.Operand(0))...)
		return
	}
	if len(lines) == 0 && len(d.results(v)) == 0 {
		return
	}
	outputs := m.bind(v)
	for _, line := range lines {
		m.run(line)
	}
	d.lanewise(v, func(i int) code.Operand { return m.output(outputs[i]) })
}

var (
	asmComment   = regexp.MustCompile(`(?s)/\*.*?\*/|#[^\n]*`)
	otherDialect = regexp.MustCompile(`\$\|.*?\$\)|\$\(`)
	asmPrefix    = regexp.MustCompile(`\block\b|\.(p2align|balign|align)\b[^\n;]*`)
	repeated     = regexp.MustCompile(`\brep\b[\s;]*`)
)

func statements(text string) (lines []string) {
	for _, noise := range []*regexp.Regexp{asmComment, otherDialect, asmPrefix} {
		text = noise.ReplaceAllString(text, "")
	}
	text = repeated.ReplaceAllString(strings.ToLower(text), "rep_")
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == ';' }) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

func cannotRun(what string) unsupported { return unsupported("inline assembly with " + what) }

// bind numbers the operands, loads the inputs, and returns the outputs that are the call's results.
func (m *assembler) bind(call llvm.Value) (outputs []asmOperand) {
	results, argument := m.shapeOf(call).leaves, 0
	for constraint := range strings.SplitSeq(call.Callee().Constraints(), ",") {
		if constraint == "" || constraint[0] == '~' {
			continue
		}
		operand, kind := asmOperand{register: strconv.Itoa(len(m.operands))}, strings.TrimLeft(constraint, "=&*%")
		if tied, err := strconv.Atoi(kind); err == nil {
			operand = m.operands[tied]
		} else if strings.HasPrefix(kind, "{") && strings.HasSuffix(kind, "}") {
			operand.register = kind[1 : len(kind)-1]
			if named, known := namedRegisters[operand.register]; known {
				operand.register = named.register
			}
		} else if kind == "A" {
			operand.register = "ax"
		}
		isIndirect := strings.Contains(constraint, "*")
		if constraint[0] == '=' && !isIndirect {
			operand.width = results[len(outputs)].width
			outputs = append(outputs, operand)
		} else {
			input := call.Operand(argument)
			if argument++; len(m.shapeOf(input).leaves) != 1 || m.widthOf(input) > 64 {
				panic(cannotRun("a vector"))
			}
			if isIndirect {
				operand = asmOperand{inMemory: true, value: m.scalar(input)}
			} else {
				operand.width = m.widthOf(input)
				m.put(operand, operand.width, m.scalar(input))
			}
		}
		m.operands = append(m.operands, operand)
	}
	if len(outputs) != len(results) {
		panic(cannotRun("a vector"))
	}
	return outputs
}

func (m *assembler) output(operand asmOperand) code.Operand {
	if condition, isFlag := strings.CutPrefix(operand.register, "@cc"); isFlag {
		return m.resize(m.holds(condition), 1, operand.width)
	}
	return m.get(operand, operand.width)
}

var namedRegisters = func() map[string]asmOperand {
	named := map[string]asmOperand{}
	add := func(register string, names ...string) {
		for i, name := range names {
			named[name] = asmOperand{register: register, width: 64 >> i}
		}
	}
	for _, letter := range []string{"a", "b", "c", "d"} {
		add(letter+"x", "r"+letter+"x", "e"+letter+"x", letter+"x", letter+"l")
	}
	for _, index := range []string{"si", "di"} {
		add(index, "r"+index, "e"+index, index, index+"l")
	}
	for number := 8; number < 16; number++ {
		r := "r" + strconv.Itoa(number)
		add(r, r, r+"d", r+"w", r+"b")
	}
	return named
}()

var (
	numberedOperand = regexp.MustCompile(`^\$\{?(\d+)(?::([bwkq]))?\}?$`)
	indirectOperand = regexp.MustCompile(`^(-?\w*)\(([^,]+)\)$`)
	modifierWidths  = map[string]int32{"b": 8, "w": 16, "k": 32, "q": 64}
)

func (m *assembler) parse(text string) asmOperand {
	text = strings.TrimSpace(text)
	if match := numberedOperand.FindStringSubmatch(text); match != nil {
		number, _ := strconv.Atoi(match[1]) // clang has checked it
		operand := m.operands[number]
		if match[2] != "" && !operand.inMemory {
			operand.width = modifierWidths[match[2]]
		}
		return operand
	}
	if operand, known := namedRegisters[strings.TrimPrefix(text, "%")]; known {
		return operand
	}
	if match := indirectOperand.FindStringSubmatch(text); match != nil {
		if distance, err := strconv.ParseInt(match[1], 0, 64); err == nil || match[1] == "" {
			return asmOperand{inMemory: true, value: m.displace(m.get(m.parse(match[2]), 64), uint64(distance))}
		}
	}
	number, err := strconv.ParseInt(strings.TrimPrefix(text, "$$"), 0, 64)
	if err != nil || !strings.HasPrefix(text, "$$") {
		panic(cannotRun("the operand " + text))
	}
	return asmOperand{value: code.Literal(uint64(number))}
}

func (m *assembler) get(operand asmOperand, width int32) code.Operand {
	value, written := m.registers[operand.register]
	switch {
	case operand.inMemory:
		return m.readScalar(operand.value, width)
	case operand.register == "":
		value = operand.value
	case !written:
		value = code.In(code.Undefined)
	}
	if value.IsLiteral() {
		return code.Literal(value.K & code.MaskOf(width))
	}
	return m.resize(value, 64, width)
}

// put writes an operand. Fewer than 32 bits leave the rest of a register as it was.
func (m *assembler) put(operand asmOperand, width int32, value code.Operand) {
	if operand.inMemory {
		m.writeScalar(operand.value, width, value)
		return
	}
	value = m.resize(value, width, 64)
	if old, written := m.registers[operand.register]; written && width < 32 {
		value = m.word.do(code.Or, m.word.do(code.And, old, code.Literal(^code.MaskOf(width))), value)
	}
	m.registers[operand.register] = value
}

var suffixWidths = map[string]int32{"b": 8, "w": 16, "l": 32, "q": 64}

// run decodes one instruction.
func (m *assembler) run(line string) {
	if encoded, known := encodedInstructions[strings.Join(strings.Fields(line), "")]; known {
		line = encoded
	}
	name := strings.Fields(line)[0]
	in := asmInstruction{assembler: m, alu: m.word.sized(0)}
	form, known := asmForms[name]
	if last := len(name) - 1; !known && suffixWidths[name[last:]] != 0 {
		form, known = asmForms[name[:last]]
		in.width, in.hasSuffix = suffixWidths[name[last:]], true
	}
	if !known {
		panic(cannotRun(name))
	}
	for text := range strings.FieldsFuncSeq(line[len(name):], func(r rune) bool { return r == ',' }) {
		in.args = append(in.args, m.parse(text))
	}
	for _, operand := range slices.Backward(in.args) {
		if in.width == 0 {
			in.width = operand.width
		}
	}
	if len(in.args) < form.fewest || len(in.args) > form.most || in.width == 0 && form.fewest > 0 || in.width > 64 {
		panic(cannotRun(line))
	}
	form.decode(&in)
}
