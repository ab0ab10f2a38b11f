package engine

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// In a template, E is an expression, V a variable, K a constant, T a type, C a condition and B a block.
var (
	expressions = []string{
		"E + E", "E - E", "E * K", "E * E", "E & E", "E | E", "E ^ E", "~E", "-E", "E & K", "E + K",
		"E << (E & 63)", "E >> (E & 63)", "(int64_t)E >> (K & 63)", "(T)E", "(T)E", "(T)E", "C", "C ? E : E",
		"udiv(E, K)", "urem(E, E)", "sdiv(E, E)", "srem(E, K)", "smaller(E, E)", "rotate(E, E)", "high_product(E, E)",
		"checked(E, E)", "across(E, E)", "scaled(E, E)", "table[E & 15]", "cells[E & 7]", "record.high", "record.low",
		"__builtin_popcountll(E)", "__builtin_clz(E | 1)", "__builtin_bswap32(E)",
	}
	conditions = []string{
		"E < E", "(T)E < (T)K", "(int8_t)E > (int8_t)E", "(uint8_t)E == (uint8_t)K", "(E & 7) == (E & 7)", "E & K",
		"C && C", "C || C", "!C",
	}
	simpleStatements = []string{
		"V = E;", "V = E;", "V += E;", "V ^= E;", "cells[E & 7] = E;", "record = updated(record, E);",
		"memcpy((char *)cells + (E & 7), &V, 1);", "memset(cells, E, E & 3);", "V = record.words[E % 3];",
	}
	compoundStatements = []string{
		"if (C) B", "if (C) B else B", "for (int i = 0, n = E & 3; i < n; i++) B",
		"switch (E & 7) {\ncase 0: B\ncase 3: B break;\ncase 4: case 5: B\n}",
	}
	defects = []string{
		"if (C && C) ABORT();", "if ((uint8_t)E == (uint8_t)K) ABORT();",
		"t = E & 63; V += 1000 / DIVISOR(t);", "t = E % 9; V += cells[INDEX(t, 8)];", "t = (uint8_t)E / 28; cells[INDEX(t, 8)] = 1;",
	}
	types     = []string{"uint8_t", "int8_t", "uint16_t", "int16_t", "uint32_t", "int32_t"}
	variables = []string{"a", "b", "c", "d"}
	constants = []uint64{0, 1, 2, 3, 7, 10, 48, 100, 127, 128, 255, 1000, 0xffff, 1 << 31, 0x9e3779b9, 1 << 63, 1<<64 - 1}
)

// generator writes random C functions. Defects are planted only on request.
type generator struct {
	*rand.Rand
	withDefects bool
}

func (g generator) pick(choices []string) string { return choices[g.IntN(len(choices))] }

func (g generator) expand(template string, depth int) string {
	var out strings.Builder
	for i, r := range template {
		isCapital := func(at int) bool { return at >= 0 && at < len(template) && template[at] >= 'A' && template[at] <= 'Z' }
		if !isCapital(i) || isCapital(i-1) || isCapital(i+1) {
			out.WriteRune(r)
		} else {
			out.WriteString(g.fill(r, depth))
		}
	}
	return out.String()
}

func (g generator) fill(hole rune, depth int) string {
	switch {
	case hole == 'K':
		return fmt.Sprintf("%#xull", constants[g.IntN(len(constants))])
	case hole == 'T':
		return g.pick(types)
	case hole == 'B':
		return "{\n" + g.statements(1+g.IntN(2), depth-1) + "}"
	case hole == 'C':
		return "(" + g.expand(g.pick(conditions), depth-1) + ")"
	case hole == 'V' || depth <= 0 || g.IntN(4) == 0:
		return g.pick(variables)
	}
	return "((u64)(" + g.expand(g.pick(expressions), depth-1) + "))"
}

func (g generator) statements(count, depth int) string {
	var out strings.Builder
	for range count {
		choices := simpleStatements
		switch roll := g.IntN(10); {
		case roll < 3 && depth > 1:
			choices = compoundStatements
		case roll > 6 && g.withDefects:
			choices = defects
		}
		out.WriteString(g.expand(g.pick(choices), max(depth, 1)) + "\n")
	}
	return out.String()
}

// generate returns a program whose first input byte picks one of several functions of the
// other two. With CLAIM_RESULT, a second object must equal what the function returns,
// on those bytes and on constants.
func generate(seed uint64, functions int, withDefects bool) string {
	g := generator{rand.New(rand.NewPCG(seed, 0)), withDefects}
	var out strings.Builder
	out.WriteString("#include \"prelude.h\"\n")
	var names []string
	for i := range functions {
		names = append(names, fmt.Sprint("f", i))
		fmt.Fprintf(&out, `static u64 f%d(u64 a, u64 b) {
u64 c = a << 8 | b, d = 5, t;
uint16_t cells[8] = {1, 2, 3, 4, 5, 6, 7, 8};
Record record = {0};
%sreturn a + 3 * b + 5 * c + 7 * d + cells[1] + cells[6] + record.tag + record.words[1];
}
`, i, g.statements(6, 2))
	}
	fmt.Fprintf(&out, `static u64 (*const functions[])(u64, u64) = {%s};
int main(void) {
  uint8_t in[3];
  klee_make_symbolic(in, sizeof in, "in");
  klee_assume(in[0] < %d);
  klee_assume(in[2] < %d);
  u64 result = functions[in[0]](in[1], in[2]);
#ifdef CLAIM_RESULT
  result ^= functions[in[0]](0xfedcba9876543210, 0x80000007) * 3;
  u64 claimed;
  klee_make_symbolic(&claimed, sizeof claimed, "result");
  klee_assume(claimed == result);
#endif
  return 0;
}
`, strings.Join(names, ", "), functions, secondByteValues)
	return out.String()
}

// secondByteValues keeps the input domain small enough to try all of it.
const secondByteValues = 32
