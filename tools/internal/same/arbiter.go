package same

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"rules_hunt/tools/internal/ktest"
	"rules_hunt/tools/internal/outcome"
	"rules_hunt/tools/internal/pipeline"
	"rules_hunt/tools/internal/replay"
	"rules_hunt/tools/internal/report"
)

// stage is how far a path got. The runtime marks each with an object of this name.
type stage string

const (
	inOld     stage = ""
	inNew     stage = ktest.NewVersionMark
	observing stage = ktest.ObservingMark
)

func stageOf(witness string) stage {
	test, err := ktest.Read(witness)
	if err != nil {
		return inNew // the judge names a corrupt witness
	}
	for _, object := range slices.Backward(test.Objects) {
		if s := stage(object.Name); s == inNew || s == observing {
			return s
		}
	}
	return inOld
}

// Sift takes out the paths on which the old version fails, and counts them.
func (c *comparison) Sift(run *outcome.Run) {
	if c.New == nil {
		*run = outcome.Run{Counts: outcome.Counts{Completed: 1}, Comparison: &outcome.Comparison{Unchanged: true}}
		return
	}
	// The versions may share their files' names, so their lines cannot be told apart.
	run.Coverage, run.Comparison = nil, &outcome.Comparison{}
	var places []string
	run.Faults = slices.DeleteFunc(run.Faults, func(f outcome.Fault) bool {
		if !f.IsDefect() || f.Ending.Class() == outcome.ClassDiffers {
			return false
		}
		switch stageOf(f.Witness) {
		case inOld:
			run.Comparison.OldFailures++
			places = append(places, fmt.Sprintf("%s at %s:%d", f.Ending.Class(), f.File, f.Line))
		case observing:
			run.Lose(outcome.Loss{Kind: outcome.LossNotCompared, Detail: "a result cannot be read: " + f.Message, Paths: 1})
		default:
			return false
		}
		return true
	})
	if run.Comparison.OldFailures == 0 {
		return
	}
	text := fmt.Sprintf("%s: the inputs on which the old version fails are left out (%s)", c.At.Function, strings.Join(slices.Compact(slices.Sorted(slices.Values(places))), ", "))
	run.Assumptions = append(run.Assumptions, outcome.Assumption{Kind: KindOldFails, Text: text})
	if run.Counts.Completed == 0 && len(run.Faults) == 0 {
		run.Lose(outcome.Loss{Kind: outcome.LossNotCompared, Detail: "the old version fails on every input that was tried"})
	}
}

// nativeRun is what one version did with a witness.
type nativeRun struct {
	*replay.Outcome
	stdout bytes.Buffer
}

func run(ctx context.Context, replayer *pipeline.Replayer, class report.Class, witness *ktest.Test) (r *nativeRun, err error) {
	r = &nativeRun{}
	r.Outcome, err = replayer.Run(ctx, class, replay.Options{Witness: witness, Stdout: &r.stdout})
	return r, err
}

// failure is empty for a run that ended by itself.
func (r *nativeRun) failure() string {
	switch failure := r.Failure(); {
	case r.TimedOut:
		return fmt.Sprint("is still running after ", r.Limits.Time)
	case r.Exceeded != "":
		return "passes the limit on " + string(r.Exceeded)
	case failure != nil:
		return "fails with " + failure.What
	}
	return ""
}

// observation is how an entry's native build prints what it observes.
var observation = regexp.MustCompile(`\n==observed== (?:arg\.)?(.*?) = (.*)\n`)

// results lists all that is compared, each as "NAME = VALUE".
func (r *nativeRun) results() []string {
	var results []string
	for _, match := range observation.FindAllStringSubmatch(r.stdout.String(), -1) {
		results = append(results, match[1]+" = "+strings.ReplaceAll(match[2], "into arg.", "into "))
	}
	return append(results,
		fmt.Sprintf("output = %q", observation.ReplaceAllString(r.stdout.String(), "")),
		fmt.Sprintf("error output = %q", r.Stderr), fmt.Sprint("exit status = ", r.ExitCode))
}

// The most that is shown of what differs.
const shownResults, shownBytes = 4, 400

func except(results, others []string) string {
	own := slices.DeleteFunc(slices.Clone(results), func(result string) bool { return slices.Contains(others, result) })
	if len(own) == 0 {
		own = results
	}
	text := strings.Join(own[:min(len(own), shownResults)], "; ")
	if len(own) > shownResults || len(text) > shownBytes {
		text = fmt.Sprintf("%.*s ...", shownBytes, text)
	}
	return text
}

// Show runs a witness on both versions of a comparison's Replayer, and prints how they differ.
func Show(ctx context.Context, replayer *pipeline.Replayer, class report.Class, witness *ktest.Test, out io.Writer) (differs bool, err error) {
	ruling, err := new(comparison).Arbitrate(ctx, replayer, class, witness)
	if err != nil {
		return false, err
	}
	for _, event := range ruling.Events {
		fmt.Fprintf(out, "%s: %s\n", event.Subject, report.Plain(event.Value))
	}
	_, err = fmt.Fprintln(out, report.Plain(ruling.Detail))
	return ruling.Class != "", err
}

func (*comparison) Arbitrate(ctx context.Context, replayer *pipeline.Replayer, class report.Class, witness *ktest.Test) (pipeline.Ruling, error) {
	old, err := run(ctx, replayer.Old, class, witness)
	if err != nil {
		return pipeline.Ruling{}, err
	}
	if failure := old.failure(); failure != "" {
		return pipeline.Ruling{Detail: "the old version " + failure}, nil
	}
	latest, err := run(ctx, replayer, class, witness)
	if err != nil {
		return pipeline.Ruling{}, err
	}
	before, after := old.results(), latest.results()
	was, is := except(before, after), except(after, before)
	switch failure := latest.failure(); {
	case failure != "":
		was, is = before[0], failure
	case slices.Equal(before, after):
		return pipeline.Ruling{Detail: "the native runs agree"}, nil
	}
	events := []report.Event{{Kind: "old", Subject: "old", Value: was}, {Kind: "new", Subject: "new", Value: is}}
	return pipeline.Ruling{Class: report.ClassDiffers, Detail: "the native runs differ", Events: events}, nil
}
