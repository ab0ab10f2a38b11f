package report

import (
	"fmt"
	"slices"
	"strings"

	"rules_hunt/tools/internal/outcome"
)

// doubts are the losses that a proof does not make up for: they say that the program may fail after
// all, that the native build could not judge it, or that no input may get past its assumptions.
var doubts = []outcome.LossKind{
	outcome.LossUnconfirmed, outcome.LossFuzzerOnly, outcome.LossReplay, outcome.LossAssumptions, outcome.LossMisuse,
}

// admit adds an attempt at a proof. One that was accepted covers the paths that the hunt left out,
// unless the hunt found a defect.
func (r *Report) admit(proof *outcome.Proof) {
	if proof == nil {
		return
	}
	r.Proofs = append(r.Proofs, *proof)
	r.Proofs[len(r.Proofs)-1].Function = r.Function
	if proof.Open == nil && !slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.IsDefect() }) {
		r.Findings, r.Waiting = nil, nil
		r.Incomplete = slices.DeleteFunc(r.Incomplete, func(entry Incomplete) bool { return !slices.Contains(doubts, entry.Kind) })
	}
}

// allAccepted says whether everything that was asked for has a proof that the checker accepted.
func (r *Report) allAccepted() bool {
	return len(r.Proofs) >= max(1, len(r.Functions)) && len(r.Skipped) == 0 &&
		!slices.ContainsFunc(r.Proofs, func(p outcome.Proof) bool { return p.Open != nil })
}

// provedSummary follows the verdict of a report that is proved.
func (r *Report) provedSummary() string {
	if longest := r.Proofs[0].MaxInputBytes; longest > 0 {
		return fmt.Sprintf("proved: no input of any length fails, up to the %s bytes that can be allocated", grouped(uint64(longest)))
	}
	return "proved: no input fails"
}

func lineWords(at outcome.Frame) string { return Plain(fmt.Sprintf("%s:%d", at.File, at.Line)) }

// proofFacts gives each invariant at its loop, or else what stayed open.
func (r *Report) proofFacts() (facts []fact) {
	for _, proof := range r.Proofs {
		of := ""
		if len(r.Functions) > 1 {
			of = Plain(proof.Function) + ": "
		}
		switch {
		case proof.Open != nil:
			facts = append(facts, openFacts(proof.Open, of)...)
		case len(r.Functions) > 1:
			facts = append(facts, fact{"proved", Plain(proof.Function)})
		case !r.Proved:
			facts = append(facts, fact{"not proved", "the checker accepted a proof, but the hunt casts doubt on it"})
		}
		if proof.Open == nil && proof.Function != "" && proof.MaxInputBytes > 0 && len(r.Functions) <= 1 {
			facts = append(facts, fact{"lengths", "those below bound only the hunt, and not the proof"})
		}
		for _, loop := range proof.Loops {
			facts = append(facts, loopFacts(loop)...)
		}
		for _, hint := range proof.Rejected {
			facts = append(facts, fact{"unused", Plain(fmt.Sprintf("the invariant '%s': %s", hint.Invariant, hint.Reason))})
		}
	}
	return facts
}

func openWords(open *outcome.OpenCheck) string {
	words := Plain(open.Reason)
	if open.At != nil {
		words = lineWords(*open.At) + ": " + words
	}
	if open.Kind == outcome.OpenBudget {
		words += "; the budget ran out before that was settled"
	}
	return words
}

func openFacts(open *outcome.OpenCheck, of string) []fact {
	facts := []fact{{"not proved", of + openWords(open)}}
	if open.Loop != nil && open.Kind != outcome.OpenUnsupported {
		facts = append(facts, fact{"loop", fmt.Sprintf("%s, in %s", lineWords(*open.Loop), Plain(open.Loop.Function))})
	}
	if open.Tried > 0 {
		facts = append(facts, fact{"tried", count(open.Tried, "input") + " that this check suggests"})
	}
	return facts
}

func loopFacts(loop outcome.Loop) (facts []fact) {
	add := func(label, text string) {
		facts = append(facts, fact{label, lineWords(loop.Frame) + ": " + Plain(text)})
	}
	switch {
	case loop.Unrolled:
		add("loop", "followed to its end")
	case loop.Recursive:
		add("recursion", fmt.Sprintf("%s nests at most %d deep", loop.Function, loop.Depth))
	case loop.Turns > 1:
		add("loop", fmt.Sprintf("by induction over %d turns", loop.Turns))
	case len(loop.Invariants) == 0:
		add("loop", "needs no invariant")
	}
	for _, invariant := range loop.Invariants {
		add(map[bool]string{false: "invariant", true: "requires"}[loop.Recursive], invariant)
	}
	for _, ensured := range loop.Ensures {
		add("ensures", ensured)
	}
	return facts
}

// unproved says why a report is not proved, for a test that expects it to be.
func (r *Report) unproved() string {
	var reasons []string
	for _, proof := range r.Proofs {
		if proof.Open != nil {
			reasons = append(reasons, openWords(proof.Open))
		}
	}
	for _, skipped := range r.Skipped {
		reasons = append(reasons, Plain(skipped.Function)+" was skipped")
	}
	if len(reasons) == 0 {
		return "the hunt's verdict is " + string(r.Verdict)
	}
	return strings.Join(reasons, "; ")
}
