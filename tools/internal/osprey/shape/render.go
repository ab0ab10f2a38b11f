package shape

import (
	"encoding/binary"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Argument is one argument of a call, as source.
type Argument struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Call is a witness as source, in the Default flavor.
type Call struct {
	Source    string // such as total([Item { name: "q", stock: 0 }], true)
	Arguments []Argument
	Literal   bool // false if a value has no spelling in source, such as a string that is not UTF-8
}

// Render reads the call from a witness's objects. One that is missing counts as zero, as it does
// when a path ends before the builder has run.
func (p *Plan) Render(objects map[string][]byte) (Call, error) {
	r := p.renderer(objects)
	call := r.call()
	return call, r.err
}

func (r *renderer) call() Call {
	call := Call{Source: r.plan.Function}
	for _, params := range r.plan.Calls {
		values := make([]string, len(params))
		for i, param := range params {
			values[i] = r.value(param.Shape, param.Name)
			call.Arguments = append(call.Arguments, Argument{param.Name, values[i]})
		}
		call.Source += "(" + strings.Join(values, ", ") + ")"
	}
	call.Literal = r.literal
	return call
}

type renderer struct {
	plan      *Plan
	objects   map[string][]byte
	literal   bool
	qualified bool // constructors have their modules' names
	err       error
	room      int // how many more values it may read
}

func (p *Plan) renderer(objects map[string][]byte) *renderer {
	return &renderer{plan: p, objects: objects, literal: true, room: maxValues}
}

// These guard against a damaged witness; no builder makes so many.
const (
	maxItems  = 1 << 16
	maxValues = 1 << 18
)

func (r *renderer) word(name string) uint64 {
	var bytes [8]byte
	copy(bytes[:], r.objects[name])
	return binary.LittleEndian.Uint64(bytes[:])
}

func (r *renderer) choice(name string, count int) int {
	if count < 2 {
		return 0
	}
	n := r.word(name)
	if n >= uint64(count) {
		r.err = fmt.Errorf("the witness does not fit %s: object %q holds %d", r.plan.Function, name, n)
		return 0
	}
	return int(n)
}

func (r *renderer) value(id ID, name string) string {
	if r.room--; r.room < 0 || id < 0 || int(id) >= len(r.plan.Shapes) {
		r.err = fmt.Errorf("the description of %s's arguments is damaged", r.plan.Function)
		return ""
	}
	switch s := r.plan.Shapes[id]; s.Kind {
	case Int:
		return strconv.FormatInt(int64(r.word(name)), 10)
	case Bool:
		return strconv.FormatBool(r.word(name) != 0)
	case Float:
		return floatSource(math.Float64frombits(r.word(name)))
	case Sample:
		return floatSource(FloatSamples[r.choice(name, len(FloatSamples))])
	case String:
		return r.text(name)
	case List:
		return r.list(s, name)
	case Buffer:
		return "toGpu(" + r.list(s, name) + ")"
	case Iterator:
		r.literal = false
		return "<iterator over " + r.list(s, name) + ">"
	case Channel:
		r.literal = false
		return "<channel of " + r.list(s, name) + ">"
	case Function:
		return r.lambda(s, name)
	case Pointer:
		r.literal = false
		return [...]string{"<null>", "<pointer>"}[r.choice(name, 2)]
	case Capability, Opaque:
		r.literal = false
		return "<" + string(s.Kind) + ">"
	case Map:
		return r.entries(s, name)
	case Fiber:
		return "spawn " + r.value(s.Elem, name)
	case Any:
		return r.value(s.Options[r.choice(name+".type", len(s.Options))], name)
	case Data:
		return r.variant(s.Variants[r.choice(name, len(s.Variants))], name)
	}
	return unitSource
}

// unitSource stands in for the literal that the Default flavor lacks.
const unitSource = "{ sleep(0) }"

func (r *renderer) items(s Shape, name string, item func(name string) string) string {
	var items []string
	if s.Elem != None {
		for i := range r.choice(name, maxItems) {
			items = append(items, item(fmt.Sprintf("%s[%d]", name, i)))
		}
	}
	return strings.Join(items, ", ")
}

func (r *renderer) list(s Shape, name string) string {
	return "[" + r.items(s, name, func(item string) string { return r.value(s.Elem, item) }) + "]"
}

func (r *renderer) entries(s Shape, name string) string {
	entries := r.items(s, name, func(entry string) string {
		return r.text(entry+".key") + ": " + r.value(s.Elem, entry+".value")
	})
	if entries == "" {
		return "Map()"
	}
	return "{ " + entries + " }"
}

func (r *renderer) variant(v Variant, name string) string {
	if r.qualified {
		v.Name = v.Qualified
	}
	if len(v.Fields) == 0 {
		return v.Name
	}
	fields := make([]string, len(v.Fields))
	for i, f := range v.Fields {
		fields[i] = r.value(f.Shape, name+"."+f.Name)
		if !v.Positional {
			fields[i] = f.Name + ": " + fields[i]
		}
	}
	if v.Positional {
		return v.Name + "(" + strings.Join(fields, ", ") + ")"
	}
	return strings.TrimSpace(v.Name + " { " + strings.Join(fields, ", ") + " }")
}

var escapes = map[rune]string{'\n': `\n`, '\r': `\r`, '\t': `\t`, '\x1b': `\e`, '"': `\"`, '\\': `\\`}

func (r *renderer) text(name string) string {
	bytes := r.objects[name]
	source, literal := Quote(string(bytes[:min(r.word(name+".len"), uint64(len(bytes)))]))
	r.literal = r.literal && literal
	return source
}

// Quote spells a string, and says whether source can. Osprey has no numeric escape, and none for
// "${", so those are joined in.
func Quote(text string) (source string, literal bool) {
	literal = true
	var out strings.Builder
	for i, c := range text {
		switch _, size := utf8.DecodeRuneInString(text[i:]); {
		case escapes[c] != "":
			out.WriteString(escapes[c])
		case c == utf8.RuneError && size == 1:
			literal = false
			fmt.Fprintf(&out, `\x%02x`, text[i])
		case !unicode.IsPrint(c):
			fmt.Fprintf(&out, `" + (fromCodePoint(%d) ?: "") + "`, c)
		case c == '{' && strings.HasSuffix(text[:i], "$"):
			out.WriteString(`" + "{`)
		default:
			out.WriteRune(c)
		}
	}
	return `"` + out.String() + `"`, literal
}

// floatSource spells a float. Osprey's literals are finite and have no exponent.
func floatSource(x float64) string {
	const infinity = `(parseFloat("1e308") ?: 0.0) * 10.0`
	switch magnitude := math.Abs(x); {
	case math.IsNaN(x):
		return "(" + infinity + " * 0.0)"
	case math.IsInf(x, 1):
		return "(" + infinity + ")"
	case math.IsInf(x, -1):
		return "(" + infinity + " * -1.0)"
	case magnitude != 0 && (magnitude < 1e-12 || magnitude >= 1e21):
		return `(parseFloat("` + strconv.FormatFloat(x, 'e', -1, 64) + `") ?: 0.0)`
	}
	text := strconv.FormatFloat(x, 'f', -1, 64)
	if !strings.Contains(text, ".") {
		text += ".0"
	}
	return text
}
