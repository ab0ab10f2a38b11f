package harness

import (
	"fmt"
	"slices"
	"strings"

	"rules_hunt/tools/internal/cfn/ctype"
	"rules_hunt/tools/internal/cfn/plan"
)

// result is the variable that points at a call's result.
const result = "hunt_result"

// arguments declares and builds a call's arguments under their own names, and spells the call.
func (b *block) arguments(call *plan.Call, name, subject string) string {
	f := call.Function
	words := make([]string, len(f.Params))
	if call.Subject >= 0 {
		words[call.Subject] = "(void *)" + subject
	}
	for _, m := range call.Members {
		if words[m.Index] = local(m.Name); isIndirect(m.Value.Type) {
			b.line("%s = hunt_zeroed(%d);", b.declare(passed(m.Value.Type), local(m.Name)), m.Value.Type.SizeOf())
		} else {
			b.line("%s = {};", b.declare(m.Value.Type, local(m.Name)))
		}
	}
	b.group(&call.Group, name, func(m *plan.Member) string {
		if isIndirect(m.Value.Type) {
			return b.view(m.Value.Type, local(m.Name))
		}
		return local(m.Name)
	})
	b.conditions(&call.Group)
	if isIndirect(f.Result) {
		words = append([]string{result}, words...)
	}
	return fmt.Sprintf("%s(%s)", b.prototype(f), strings.Join(words, ", "))
}

// callAndKeep makes the call. Its result is the caller's to free, and so must stay reachable.
func (b *block) callAndKeep(f *ctype.Function, call string) {
	if f.Result.Is(ctype.Void) {
		b.line("%s;", call)
		return
	}
	b.line("%s = hunt_zeroed(%d);", b.declare(f.Result, "*"+result), f.Result.SizeOf())
	if isIndirect(f.Result) {
		b.line("%s;", call)
	} else {
		b.line("*%s = %s;", result, call)
	}
}

// maker defines the function that makes an object through the library, and returns it. It takes
// the place of one that is built in place.
func (b *block) maker(v *plan.Value) string {
	h := v.Handle
	return b.helper("make", "void *%s(void *hunt_self, hunt_name hunt_here)", func(b *block) {
		b.either(h.Makers, "hunt_here", plan.MakerEnding, func(call *plan.Call, name string) {
			if takesPointer(call) && !takesPointer(h.Makers[0]) {
				b.line("hunt_postpone();") // it may be a parser, whose paths would keep the search from the hunted call
			}
			switch {
			case v.Kind == plan.Built:
				b.callAndKeep(call.Function, b.arguments(call, name, "hunt_self"))
			case call.Subject >= 0:
				b.line("%s;", b.arguments(call, name, "&hunt_self"))
			default:
				b.line("hunt_self = %s;", b.arguments(call, name, ""))
			}
			if call.Succeeds != nil {
				b.line("hunt_require(*%s == %d);", result, *call.Succeeds)
			}
		})
		b.line("hunt_require(hunt_keep(hunt_self) != NULL);")
		if h.MaxSteps > 0 {
			b.line("uint64_t hunt_steps = hunt_fork(hunt_count(%s, %d));", at("hunt_here", plan.StepsEnding), h.MaxSteps)
			b.nest("for (uint64_t hunt_i = 0; hunt_i < hunt_steps; hunt_i++) {", func() {
				b.line("hunt_name hunt_step = hunt_at_index(hunt_here, hunt_i);")
				b.either(h.Steps, "hunt_step", plan.StepEnding, func(call *plan.Call, name string) {
					b.callAndKeep(call.Function, b.arguments(call, name, "hunt_self"))
				})
			})
		}
		b.line("return hunt_self;")
	})
}

func takesPointer(call *plan.Call) bool {
	return slices.ContainsFunc(call.Members, func(m *plan.Member) bool { return m.Value.Type.HasPointer() })
}

// either makes one of the calls, each on a path of its own.
func (b *block) either(calls []*plan.Call, name, ending string, each func(call *plan.Call, name string)) {
	b.nest(fmt.Sprintf("switch (hunt_fork(hunt_count(%s, %d))) {", at(name, ending), len(calls)-1), func() {
		for i, call := range calls {
			b.nest(fmt.Sprintf("case %d: {", i), func() {
				each(call, at(name, call.Ending()))
				b.line("break;")
			})
		}
	})
}
