// Package same checks that two versions of a function do the same, in any language.
//
// One path runs the old version and then the new one on the same symbolic objects, each with its own
// globals and its own libc, and compares their exit status, their output, and whatever their entries
// observe (runtime/libc/same.c). Natively the versions are two binaries, whose runs are compared here.
package same

import (
	"fmt"
	"slices"

	"rules_hunt/tools/internal/ktest"
	"rules_hunt/tools/internal/outcome"
	"rules_hunt/tools/internal/pipeline"
	"rules_hunt/tools/internal/report"
	"rules_hunt/tools/internal/selection"
	"rules_hunt/tools/internal/toolchain"
)

// Pair is one function, or one whole program, in both versions.
type Pair struct {
	Old, New pipeline.Program // both nil if it is unchanged
	At       outcome.Frame    // where the new one is defined, and its name
}

// comparison is the Program of one Pair, or of them all.
type comparison struct {
	Pair
	entry   string
	entries []pipeline.PairedEntry
}

// Programs gives one program to link and replay, and one for each pair. Old and latest are the
// versions' whole programs, of which the pairs' are entries.
func Programs(old, latest pipeline.Program, pairs []Pair) (whole pipeline.Program, each []pipeline.Program) {
	all := &comparison{Pair: Pair{Old: old, New: latest}, entry: "main"}
	for i, pair := range pairs {
		entry := pipeline.PairedEntry{Name: fmt.Sprint("hunt.same.", i)}
		if pair.New != nil {
			entry.Old, entry.New = pair.Old.LinkOptions().Entry, pair.New.LinkOptions().Entry
		}
		all.entries, each = append(all.entries, entry), append(each, &comparison{Pair: pair, entry: entry.Name})
	}
	return all, each
}

func (c *comparison) LinkOptions() pipeline.LinkOptions {
	if c.entries == nil {
		return pipeline.LinkOptions{Entry: c.entry}
	}
	link := c.New.LinkOptions()
	link.Entry, link.Pairing = c.entry, &pipeline.Pairing{Old: c.Old.LinkOptions(), Entries: c.entries}
	return link
}

func (c *comparison) Replayer(tools toolchain.Toolchain) *pipeline.Replayer {
	replayer := c.New.Replayer(tools)
	replayer.Old = c.Old.Replayer(tools)
	return replayer
}

// The kinds of assumption that a comparison adds.
const (
	KindOldFails = "old-fails"
	KindCompared = "compared"
)

func (c *comparison) Scope() pipeline.Scope {
	if c.New == nil {
		return pipeline.Scope{Function: c.At.Function, Arbiter: c}
	}
	scope := c.New.Scope()
	scope.Leaks, scope.Arbiter = false, c
	scope.Losses = slices.Concat(scope.Losses, c.Old.Scope().Losses)
	scope.Assumptions = append(slices.Clip(scope.Assumptions),
		outcome.Assumption{Kind: KindCompared, Text: "what a version writes to files, to its globals and to errno is not compared"})
	return scope
}

func (c *comparison) SourceName(symbol string) string {
	if c.New == nil {
		return symbol
	}
	return c.New.SourceName(symbol)
}

// Describe makes each defect a difference of the compared function, at the line of its failure if it has one.
func (c *comparison) Describe(f *report.Finding, witness *ktest.Test) ([][]byte, error) {
	if c.New == nil {
		return nil, nil
	}
	results := f.Events
	f.Events = nil
	inputs, err := c.New.Describe(f, witness)
	if f.Events = append(f.Events, results...); !f.IsDefect() {
		return inputs, err
	}
	if f.Class != report.ClassDiffers {
		f.Class, f.Message = report.ClassDiffers, "only the new version fails: "+f.Message
	}
	if len(f.Stack) == 0 {
		f.File, f.Line, f.RuntimeFrame = c.At.File, c.At.Line, ""
	}
	f.Function = c.At.Function
	return inputs, err
}

// The reasons for which a function is not compared.
const (
	OnlyNew = "only the new version has it"
	OnlyOld = "only the old version has it"
)

// OtherSignature is the reason for which a function is not compared, if its type has changed.
func OtherSignature(old, latest string) string {
	return fmt.Sprintf("the signatures differ: it was %s, and is %s", old, latest)
}

// Finish keeps a comparison from being exhausted while a function that may have changed was skipped.
// A function that is new, or that the user has left out, takes nothing from the claim.
func Finish(result *report.Report, functions []selection.Function) {
	for _, skipped := range result.Skipped {
		if skipped.Reason != OnlyNew && slices.Contains(functions, selection.Function{Name: skipped.Function, Skip: skipped.Reason}) {
			result.Lose(outcome.Loss{Kind: outcome.LossNotCompared}, outcome.Situation{})
			result.Incomplete[len(result.Incomplete)-1].Function = skipped.Function
		}
	}
	result.Decide()
}
