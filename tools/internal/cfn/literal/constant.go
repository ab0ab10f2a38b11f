package literal

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"rules_hunt/tools/internal/cfn/ctype"
	"rules_hunt/tools/internal/cfn/harness"
)

// constant spells the initializer of a value without pointers, or whose pointers are null.
func (r *renderer) constant(t *ctype.Type, data []byte) string {
	switch bare := t.Bare(); bare.Kind {
	case ctype.Pointer:
		return r.null()
	case ctype.Float:
		return float(data[:bare.Size])
	case ctype.Array:
		return r.array(bare, data)
	case ctype.Struct, ctype.Union:
		return r.record(bare, data)
	case ctype.Bool, ctype.Integer, ctype.Enum:
		return r.integer(t, number(data, 0, 8*bare.Size, bare.Signed))
	}
	return r.zero()
}

// number reads some bits of little-endian data.
func number(data []byte, offset, bits int64, signed bool) *big.Int {
	reversed := slices.Clone(data)
	slices.Reverse(reversed)
	n, modulus := new(big.Int).SetBytes(reversed), new(big.Int).Lsh(big.NewInt(1), uint(bits))
	if n.Rsh(n, uint(offset)).Mod(n, modulus); signed && n.Bit(int(bits)-1) == 1 {
		n.Sub(n, modulus)
	}
	return n
}

func (r *renderer) bitField(f ctype.Field, data []byte, offset int64) string {
	return r.integer(f.Type, number(data, offset, f.Bits, f.Type.Bare().Signed))
}

func (r *renderer) integer(t *ctype.Type, n *big.Int) string {
	bare, text := t.Bare(), n.String()
	if at := slices.IndexFunc(bare.Enumerators, func(e ctype.Enumerator) bool { return uint64(e.Value) == lowWord(n) }); at >= 0 {
		return bare.Enumerators[at].Name
	}
	switch {
	case bare.Kind == ctype.Bool:
		return strconv.FormatBool(n.Sign() != 0)
	case t.IsChar() && n.IsInt64() && n.Int64() >= ' ' && n.Int64() <= '~':
		return strconv.QuoteRune(rune(n.Int64()))
	case !n.IsInt64() && !n.IsUint64():
		return fmt.Sprintf("(%s)((unsigned __int128)%#xu << 64 | %#xu)", t.Unqualified(), lowWord(new(big.Int).Rsh(n, 64)), lowWord(n))
	case n.IsInt64() && n.Int64() == math.MinInt64:
		text = "INT64_MIN"
	case n.IsInt64() && n.Int64() == math.MinInt32 && bare.Size == 4:
		text = "INT32_MIN"
	case !n.IsInt64():
		text += "u"
	}
	// In C++ the type of an argument chooses among overloads.
	if r.cxx && (bare.Kind == ctype.Enum || r.style == Exact && bare.Name != "int") {
		return fmt.Sprintf("(%s)%s", t.Unqualified(), text)
	}
	return text
}

func lowWord(n *big.Int) uint64 {
	return new(big.Int).And(n, new(big.Int).SetUint64(math.MaxUint64)).Uint64()
}

func float(data []byte) string {
	var x float64
	var suffix string
	switch len(data) {
	case 4:
		x, suffix = float64(math.Float32frombits(binary.LittleEndian.Uint32(data))), "f"
	case 8:
		x = math.Float64frombits(binary.LittleEndian.Uint64(data))
	default:
		return longDouble(data)
	}
	sign := map[bool]string{true: "-"}[math.Signbit(x)]
	switch text := strconv.FormatFloat(x, 'g', -1, 8*len(data)); {
	case math.IsNaN(x):
		return sign + "NAN"
	case math.IsInf(x, 0):
		return sign + "INFINITY"
	case strings.ContainsAny(text, ".e"):
		return text + suffix
	default:
		return text + ".0" + suffix
	}
}

func longDouble(data []byte) string {
	const infinite, bias = 0x7fff, 16383 + 63
	mantissa, top := binary.LittleEndian.Uint64(data), int(binary.LittleEndian.Uint16(data[8:]))
	switch sign := map[bool]string{true: "-"}[top > infinite]; {
	case top&infinite != infinite:
		return fmt.Sprintf("%s%#xp%dL", sign, mantissa, max(top&infinite, 1)-bias)
	case mantissa<<1 == 0:
		return sign + "INFINITY"
	}
	return "NAN"
}

// array leaves out the zeros at the end.
func (r *renderer) array(t *ctype.Type, data []byte) string {
	used, size := bytes.TrimRight(data[:t.SizeOf()], "\x00"), t.Elem.SizeOf()
	if t.Elem.IsByte() && int64(len(used)) < t.Len {
		return "{" + harness.Quote(string(used)) + "}"
	}
	var items []string
	for at := int64(0); at < int64(len(used)); at += size {
		items = append(items, r.constant(t.Elem, data[at:]))
	}
	return r.braces(items)
}

// record shows a union by its largest member, and by an integer among those, whose text keeps every bit.
func (r *renderer) record(t *ctype.Type, data []byte) string {
	fields := t.Fields
	if len(bytes.TrimRight(data[:t.Size], "\x00")) == 0 {
		return r.zero()
	}
	if t.Kind == ctype.Union {
		rank := func(f ctype.Field) int64 {
			if f.Type.Holds(func(part *ctype.Type) bool { return part.Is(ctype.Float, ctype.Bool, ctype.Struct) }) {
				return 2*f.Type.SizeOf() - 1
			}
			return 2 * f.Type.SizeOf()
		}
		fields = []ctype.Field{slices.MaxFunc(fields, func(a, b ctype.Field) int { return cmp.Compare(rank(a), rank(b)) })}
	}
	var items []string
	for _, f := range fields {
		if f.Bits > 0 {
			items = append(items, r.designated(f, r.bitField(f, data, f.BitOffset))...)
		} else {
			items = append(items, r.designated(f, r.constant(f.Type, data[f.Offset():]))...)
		}
	}
	return r.braces(items)
}
