package outcome

import "cmp"

// Class is the kind of a finding.
type Class string

// The classes.
const (
	ClassMemory     Class = "memory"
	ClassAbort      Class = "abort"
	ClassArith      Class = "arith"
	ClassUB         Class = "ub"
	ClassUninit     Class = "uninit"
	ClassLeak       Class = "leak"
	ClassMatch      Class = "match"
	ClassExpect     Class = "expect"
	ClassStack      Class = "stack"
	ClassHang       Class = "hang"
	ClassDiffers    Class = "differs"
	ClassUnmodelled Class = "unmodelled"
)

// Meanings says in plain words what each class of finding is.
var Meanings = map[Class]string{
	ClassMemory:     "the program uses memory that it does not own",
	ClassAbort:      "the program aborts",
	ClassArith:      "an arithmetic operation overflows or divides by zero",
	ClassUB:         "the program has undefined behaviour",
	ClassUninit:     "the program uses a value that was never set",
	ClassLeak:       "this block is never freed",
	ClassMatch:      "no arm of this match fits the value",
	ClassExpect:     "an expectation does not hold",
	ClassStack:      "recursion runs out of stack",
	ClassHang:       "the program never ends",
	ClassDiffers:    "the new version does not do what the old one did",
	ClassUnmodelled: "the hunt cannot follow the program past this point",
}

// Meaning is the class in plain words.
func (c Class) Meaning() string { return cmp.Or(Meanings[c], "the program fails") }

// Ending is a way in which a path ends other than normally. Most are spelled as the suffix of KLEE's
// error file, without .err. One that the table lacks is a program's own, from klee_report_error.
type Ending string

// The endings that share their suffix with another.
const (
	EndUnreachable  Ending = "unreachable"
	EndExternalCall Ending = "external_call"
	EndDiscarded    Ending = "discarded" // an assumption cannot hold, which is no loss
)

// ending says what becomes of a path: a finding of a class, a loss, or neither.
type ending struct {
	class  Class
	loss   LossKind
	suffix Ending // if it is not the ending's own name
}

var endings = map[Ending]ending{
	"ptr":               {class: ClassMemory},
	"free":              {class: ClassMemory},
	"read_only":         {class: ClassMemory},
	"bad_vector_access": {class: ClassMemory},

	"abort":        {class: ClassAbort},
	"assert":       {class: ClassAbort},
	"report_error": {class: ClassAbort},

	"div":       {class: ClassArith},
	"overshift": {class: ClassArith},
	"overflow":  {class: ClassArith},
	"arith":     {class: ClassArith},

	"implicit_truncation":    {class: ClassUB},
	"implicit_conversion":    {class: ClassUB},
	"unreachable_call":       {class: ClassUB},
	"missing_return":         {class: ClassUB},
	"invalid_load":           {class: ClassUB},
	"nullable_attribute":     {class: ClassUB},
	"function_type_mismatch": {class: ClassUB},
	"invalid_builtin_use":    {class: ClassUB},
	"invalid_builtin":        {class: ClassUB},
	"invalid_object_size":    {class: ClassUB},
	"ub":                     {class: ClassUB},
	EndUnreachable:           {class: ClassUB, suffix: "exec"},

	"uninit":  {class: ClassUninit},
	"leak":    {class: ClassLeak},
	"match":   {class: ClassMatch},
	"expect":  {class: ClassExpect},
	"stack":   {class: ClassStack},
	"differs": {class: ClassDiffers},
	"hang":    {class: ClassHang},

	"unmodelled":    {class: ClassUnmodelled},
	"external":      {class: ClassUnmodelled},
	"exec":          {class: ClassUnmodelled},
	EndExternalCall: {class: ClassUnmodelled, suffix: "user"},

	"model":      {loss: LossSymbolicSize},
	"solver":     {loss: LossSolver},
	"user":       {loss: LossMisuse},
	EndDiscarded: {suffix: "user"},
}

func (e Ending) row() ending {
	if row, known := endings[e]; known {
		return row
	}
	return ending{class: ClassAbort}
}

// Class is empty for an ending that is no finding.
func (e Ending) Class() Class { return e.row().class }

// Suffix ends the name of the error file, as in "ptr.err".
func (e Ending) Suffix() string { return string(cmp.Or(e.row().suffix, e)) + ".err" }
