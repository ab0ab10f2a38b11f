package report

import (
	"fmt"
	"strings"
)

// place is "file:line:column", as far as they are known.
func (f *Finding) place() string {
	switch {
	case f.File == "":
		return "<unknown>"
	case f.Column > 0:
		return fmt.Sprintf("%s:%d:%d", Plain(f.File), f.Line, f.Column)
	default:
		return fmt.Sprintf("%s:%d", Plain(f.File), f.Line)
	}
}

// severity is "error" only for what is confirmed, or was never meant to be.
func (f *Finding) severity() string {
	switch {
	case !f.IsOpen():
		return "note"
	case f.Replay == ReplayEngineOnly:
		return "warning"
	default:
		return "error"
	}
}

func (f *Finding) replayWords() string {
	words := map[Replay]string{
		ReplayReproduced: "reproduced on a native binary",
		ReplayEngineOnly: "engine only; the native binary did not fail this way",
	}[f.Replay]
	if words == "" {
		words = "skipped"
	}
	if f.ReplayDetail != "" && f.ReplayDetail != string(f.Class)+": "+f.Message {
		words += " (" + Plain(f.ReplayDetail) + ")"
	}
	return words
}

// shownFrames is how many rows of a deep stack people are shown.
const shownFrames = 12

// stackFacts gives a row to each call. The calls of a recursion share one, so that its callers show.
func stackFacts(stack []Frame) []fact {
	var facts []fact
	for label := "in"; len(stack) > 0; label = "called by" {
		if len(facts) == shownFrames {
			return append(facts, fact{label, "… " + count(len(stack), "more call")})
		}
		frame, repeats := stack[0], 1
		for repeats < len(stack) && stack[repeats] == frame {
			repeats++
		}
		place := frameWords(frame)
		if repeats > 1 {
			place += " (" + count(repeats, "call") + ")"
		}
		facts, stack = append(facts, fact{label, place}), stack[repeats:]
	}
	return facts
}

// facts describes a finding below its source line.
func (f *Finding) facts() []fact {
	facts := stackFacts(f.Stack)
	if len(f.Stack) == 0 && f.Function != "" {
		facts = append(facts, fact{"in", Plain(f.Function)})
	}
	facts = append(facts, accessFacts(f.Access)...)
	facts = append(facts, f.inputFacts()...)
	if f.InputFile != "" {
		facts = append(facts, fact{"saved as", Plain(f.InputFile) + " beside the report"})
	}
	if f.IsDefect() {
		facts = append(facts, fact{"replay", f.replayWords()})
	}
	if f.Suppressed != "" {
		facts = append(facts, fact{"suppressed by", Plain(f.Suppressed)})
	} else if f.IsDefect() && f.Fingerprint != "" {
		facts = append(facts, fact{"to accept", Plain(f.suppression()) + " in a file of suppressions"})
	}
	if f.Reproduce != "" {
		facts = append(facts, fact{"reproduce", Plain(f.Reproduce)})
	}
	return facts
}

func (i Incomplete) words() string {
	words := Plain(i.Reason)
	if i.Function != "" {
		words = Plain(i.Function) + ": " + words
	}
	if i.Paths > 0 {
		words += " (" + count(i.Paths, "path") + ")"
	}
	return words
}

func waitingWords(w Waiting) string {
	return fmt.Sprintf("%s:%d (%s)", Plain(w.File), w.Line, count(w.Paths, "unfinished path"))
}

// scope states the bounds for which the verdict speaks.
func (r *Report) scope() string {
	bytes := r.InputBytes
	if r.ExhaustedBytes != nil {
		bytes = *r.ExhaustedBytes
	}
	parts := []string{"inputs of up to " + count(bytes, "byte")}
	if b := r.Bounds; b != nil {
		for _, bound := range []struct {
			value int
			words string
		}{
			{b.CollectionSize, "collections of up to " + count(b.CollectionSize, "element")},
			{b.RecursionDepth, "values nested up to " + count(b.RecursionDepth, "level")},
			{b.Schedules, "up to " + count(b.Schedules, "scheduling choice")},
			{b.Switches, "fibers that leave their default order up to " + count(b.Switches, "time")},
			{b.Requests, "up to " + count(b.Requests, "request")},
			{b.Calls, "up to " + count(b.Calls, "call")},
		} {
			if bound.value > 0 {
				parts = append(parts, bound.words)
			}
		}
		if b.OneSchedule {
			parts = append(parts, "one order of the fibers (--switches tries more)")
		}
	}
	if r.SampledBytes > bytes {
		return strings.Join(parts, ", ") + "; longer inputs, up to " + count(r.SampledBytes, "byte") + ", were only sampled"
	}
	return strings.Join(parts, ", ")
}

// summary follows the verdict's name, and claims no more than was explored.
func (r *Report) summary() string {
	switch r.Verdict {
	case VerdictExhausted:
		if r.Proved {
			return r.provedSummary()
		}
		if len(r.Skipped) > 0 {
			return fmt.Sprintf("no path fails for %s; %s skipped", r.scope(), count(len(r.Skipped), "function"))
		}
		return "no path fails for " + r.scope()
	case VerdictFindings:
		defects, suppressed := 0, 0
		for i := range r.Findings {
			if r.Findings[i].IsDefect() {
				defects++
			}
			if r.Findings[i].Suppressed != "" {
				suppressed++
			}
		}
		summary := fmt.Sprintf("%s, %d reproduced, ", count(defects, "defect"), r.Reproduced())
		if suppressed > 0 {
			summary += fmt.Sprintf("%d suppressed, ", suppressed)
		}
		summary += "for " + r.scope()
		if !r.complete() {
			summary += "; unexplored paths may hold more"
		}
		return summary
	default:
		return "nothing was found, but not every path was explored for " + r.scope()
	}
}

// effort says what the engine did.
func (r *Report) effort() string {
	effort := fmt.Sprintf("%s (%s ended normally), %s", count(r.Explored.Paths, "path"),
		grouped(r.Explored.Completed), count(r.Explored.Instructions, "instruction"))
	if r.Fuzzing != nil {
		effort += ", " + count(r.Fuzzing.Runs, "libFuzzer run")
	}
	if all := r.totalShare(); all.Total > 0 {
		effort += ", " + all.Words()
	}
	if r.Explored.Elapsed != "" {
		effort += ", " + Plain(r.Explored.Elapsed)
	}
	effort += "; engine " + Plain(r.Engine)
	if r.Dialect != "" {
		effort += ", dialect " + Plain(r.Dialect)
	}
	return effort
}

// spending says how the steps were divided, if the engine counted them.
func (r *Report) spending() string {
	if r.Explored.Steps <= r.Explored.Instructions {
		return ""
	}
	running := 100 * float64(r.Explored.Instructions) / float64(r.Explored.Steps)
	return fmt.Sprintf("%s: %.0f%% running the program, %.0f%% solving", count(r.Explored.Steps, "step"), running, 100-running)
}

// assumedFacts lists what the verdict rests on.
func (r *Report) assumedFacts() (facts []fact) {
	for _, assumption := range r.Assumed {
		facts = append(facts, fact{"assumed", Plain(assumption.Text)})
	}
	return facts
}

// Words is the verdict for people. The stored one keeps the name that it was released with.
func (r Replay) Words() string {
	if r == ReplayEngineOnly {
		return "engine only"
	}
	return string(r)
}

// warnings lists what the user should know of the run, beside its verdict.
func (r *Report) warnings() (lines []string) {
	if r.Fuzzing != nil && r.Fuzzing.Failure != "" {
		lines = append(lines, Plain(r.Fuzzing.Failure))
	}
	for _, entry := range r.StaleSuppressions {
		lines = append(lines, "the suppression "+Plain(entry)+" fits no finding of this hunt")
	}
	if r.Unconfined != "" {
		lines = append(lines, Plain(r.Unconfined))
	}
	return lines
}
