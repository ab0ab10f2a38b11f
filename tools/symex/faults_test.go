package main

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"rules_hunt/tools/internal/outcome"
)

const described = "testdata/runs/described.c"

func TestAMemoryErrorSaysWhatItDid(t *testing.T) {
	at := func(function string, line int) outcome.Frame {
		return outcome.Frame{Function: function, File: described, Line: line}
	}
	block := outcome.Object{Region: outcome.Heap, Size: 10, Allocated: []outcome.Frame{at("make", 4), at("main", 10)}}
	freed := block
	freed.Freed = []outcome.Frame{at("main", 16)}
	want := map[int]*outcome.Access{
		12: {Kind: outcome.Read, Size: 4, Offset: 12, Object: &block},
		13: {Kind: outcome.Write, Size: 4, Offset: 16, Object: &outcome.Object{Region: outcome.Global, Name: "table", Size: 16}},
		14: {Kind: outcome.Read, Size: 2, Offset: -2, Object: &outcome.Object{Region: outcome.Stack, Size: 6, Allocated: []outcome.Frame{at("main", 8)}}},
		15: {Kind: outcome.Write, Size: 7, Offset: 4, Object: &block},
		17: {Kind: outcome.Read, Size: 1, Offset: 2, Object: &freed},
		18: {Kind: outcome.Free, Offset: 1, Object: &block},
		19: {Kind: outcome.Write, Size: 8, Offset: 8},
		20: {Kind: outcome.Write, Size: 1, Object: &outcome.Object{Region: outcome.Constant, Size: 5}},
		21: nil,
		22: nil,
	}
	run := explore(t, compile(t, described, sanitized...)).outcome(t)
	got := map[int]*outcome.Access{}
	for _, fault := range run.Faults {
		got[fault.Line] = fault.Access
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestOnlyComputingWithAnAddressAssumesALayout(t *testing.T) {
	module := compile(t, described, sanitized...)
	if got := explore(t, module).outcome(t).Assumptions; len(got) != 1 || got[0].Kind != "layout" {
		t.Errorf("assumed %v", got)
	}
	if got := explore(t, compile(t, described, append(sanitized, "-DNO_HASH")...)).outcome(t).Assumptions; len(got) != 0 {
		t.Errorf("without the hash, assumed %v", got)
	}
}

func TestAnErrorThatIsPassedOverHidesNothing(t *testing.T) {
	var flags []string
	for line, class := range map[int]string{
		12: "memory", 13: "memory", 14: "memory", 15: "memory", 18: "memory", 19: "memory", 20: "memory", 21: "uninit", 22: "arith",
	} {
		flags = append(flags, fmt.Sprintf("--pass-over=%s:%s:%d", class, described, line))
	}
	got := explore(t, compile(t, described, sanitized...), flags...)
	want := []string{"found:12", "found:15", "found:18", "found:21", "ptr:17"}
	if diff := cmp.Diff(want, slices.Sorted(maps.Keys(got.errors(t)))); diff != "" {
		t.Error(diff)
	}
	if losses := got.outcome(t).Losses; len(losses) != 1 || losses[0].Kind != outcome.LossUnconfirmed {
		t.Errorf("a division by zero cannot go on, yet the losses are %v", losses)
	}
}
