package shape

import (
	"fmt"
	"slices"
	"strings"
)

// answers names the answers that the path asked of one source, in order.
func (r *renderer) answers(source string) []string {
	var names []string
	for {
		name := fmt.Sprintf("%s[%d]", source, len(names))
		if _, asked := r.objects[NotePrefix+name]; !asked {
			return names
		}
		names = append(names, name)
	}
}

// lambda spells a function that gives each recorded answer for its arguments, and the last one
// for all others.
func (r *renderer) lambda(s Shape, name string) string {
	params := make([]string, len(s.Params))
	for i := range params {
		params[i] = string(rune('x'+i%3)) + strings.Repeat("_", i/3)
	}
	calls := r.answers(name + ".result")
	if len(calls) == 0 {
		calls = []string{name + ".result[0]"}
	}
	otherwise := r.value(s.Elem, calls[len(calls)-1])
	var tests, branches []string
	for _, call := range calls[:len(calls)-1] {
		test, result := r.sameArguments(s, params, call), r.value(s.Elem, call)
		if !slices.Contains(tests, test) && result != otherwise {
			branches = append(branches, fmt.Sprintf("if %s { %s }", test, result))
		}
		tests = append(tests, test)
	}
	if len(branches) > 0 {
		otherwise = strings.Join(append(branches, "{ "+otherwise+" }"), " else ")
	}
	return "fn(" + strings.Join(params, ", ") + ") => " + otherwise
}

func (r *renderer) sameArguments(s Shape, params []string, call string) string {
	var tests []string
	for i, id := range s.Params {
		value := r.value(id, fmt.Sprintf("%s%s.arg[%d]", NotePrefix, call, i))
		if r.err != nil {
			return ""
		}
		switch kind := r.plan.Shapes[id].Kind; {
		case kind == Unit:
		case kind == Float: // == would take -0.0 for 0.0, and no NaN for itself
			tests = append(tests, fmt.Sprintf("toString(%s) == toString(%s)", params[i], value))
		case kind == Int || kind == Bool || kind == String:
			tests = append(tests, params[i]+" == "+value)
		case r.plan.Old:
			tests = append(tests, "("+params[i]+" == "+value+")")
		default:
			tests = append(tests, "structuralEquals("+params[i]+", "+value+")")
		}
	}
	if len(tests) == 0 {
		return "true"
	}
	return strings.Join(tests, " && ")
}

// Answer spells the answer of that name, which a.Name begins.
func (p *Plan) Answer(a Answerer, name string, objects map[string][]byte) (string, error) {
	r := p.renderer(objects)
	return r.value(a.Result, name), r.err
}

// Handled spells statements that make the call from outside any module, under handlers which give
// the witness's answers in order, and the last one from then on. It gives nil if source cannot.
func (p *Plan) Handled(objects map[string][]byte) []string {
	r := p.renderer(objects)
	r.qualified = true
	call := "let _ = " + r.call().Source
	var counters, effects []string
	arms := map[string][]string{}
	for _, a := range p.Answerers {
		answers := r.answers(AnswerPrefix + a.Name)
		if a.Arm == nil {
			r.literal = r.literal && len(answers) == 0
			continue
		}
		counter := fmt.Sprint("asked", len(counters)+1)
		if len(answers) > 1 {
			counters = append(counters, "mut "+counter+" = 0")
		}
		if arms[a.Arm.Effect] == nil {
			effects = append(effects, a.Arm.Effect)
		}
		arms[a.Arm.Effect] = append(arms[a.Arm.Effect], indented(r.arm(a, answers, counter))...)
	}
	if !r.literal || r.err != nil {
		return nil
	}
	if len(effects) == 0 {
		return []string{call}
	}
	lines := counters
	for _, effect := range effects {
		if p.Old {
			lines = slices.Concat(lines, []string{"handle " + effect}, arms[effect], []string{"in"})
		} else {
			lines = slices.Concat(lines, []string{"handle " + effect + " {"}, arms[effect], []string{"}"})
		}
	}
	body := []string{call, "0"} // 0 is also what an arm gives that does not resume
	if p.Old {
		return slices.Concat(lines, []string{"{"}, indented(body), []string{"}"})
	}
	return append(lines, body...)
}

func (r *renderer) arm(a Answerer, answers []string, counter string) []string {
	head := a.Arm.Operation + strings.Repeat(" _", a.Arm.Params) + " => "
	give := func(name string) string {
		if a.Arm.Resumes {
			return "resume(" + r.value(a.Result, name) + ")"
		}
		return r.value(a.Result, name)
	}
	switch {
	case a.Result == None:
		return []string{head + "0"}
	case len(answers) < 2:
		return []string{head + give(AnswerPrefix+a.Name+"[0]")}
	}
	next := "wrapAdd(" + counter + ", 1)"
	if r.plan.Old {
		next = "(" + counter + " + 1) ?: 0"
	}
	var cases []string
	for i, name := range answers[:len(answers)-1] {
		cases = append(cases, fmt.Sprintf("%d => %s", i+1, give(name)))
	}
	cases = append(cases, "_ => "+give(answers[len(answers)-1]))
	body := slices.Concat([]string{counter + " = " + next, "match " + counter + " {"}, indented(cases), []string{"}"})
	return slices.Concat([]string{head + "{"}, indented(body), []string{"}"})
}

func indented(lines []string) []string {
	out := make([]string, len(lines))
	for i, line := range lines {
		out[i] = "    " + line
	}
	return out
}
