package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"rules_hunt/tools/internal/ktest"
	"rules_hunt/tools/internal/leg"
)

func exploreInLegs(t *testing.T, module string, requests []leg.Request, flags ...string) (files results, replies []leg.Reply) {
	t.Helper()
	var stdin, stdout bytes.Buffer
	for _, request := range requests {
		if err := json.NewEncoder(&stdin).Encode(request); err != nil {
			t.Fatal(err)
		}
	}
	files = exploreWith(t, &stdin, &stdout, module, append(flags, "--legs")...)
	for decoder := json.NewDecoder(&stdout); decoder.More(); {
		var reply leg.Reply
		if err := decoder.Decode(&reply); err != nil {
			t.Fatal(err)
		}
		replies = append(replies, reply)
	}
	return files, replies
}

func seedOf(name string, content []byte) []*ktest.Test {
	return []*ktest.Test{{Objects: []ktest.Object{{Name: name, Bytes: content}}}}
}

func TestLegsKeepTheirPathsAndScoutsClaimNone(t *testing.T) {
	module := tree(t, 12)
	want := explore(t, module)
	requests := slices.Repeat([]leg.Request{{Steps: uint64(want.count(t, "steps") / 4), Seeds: seedOf("bits", []byte{1, 1, 0, 1})}}, 9)
	got, replies := exploreInLegs(t, module, requests)
	if len(replies) < 4 || !replies[len(replies)-1].Ended {
		t.Errorf("replies: %+v", replies)
	}
	if paths := "explored paths"; got.count(t, paths) != want.count(t, paths) || len(got.incomplete()) > 0 {
		t.Errorf("in legs:\n%s\nin one run:\n%s", got["info"], want["info"])
	}
	cut, _ := exploreInLegs(t, module, requests[:2])
	checkLosses(t, []string{"budget"}, cut.incomplete())
}

func TestALateSeedIsSolvedFrom(t *testing.T) {
	for _, size := range []int{248, 3000} {
		data, hash := bytes.Repeat([]byte{7}, size), uint32(0)
		for i := 0; i < size-200; i += 1 + i%3 {
			data[i], hash = 1, hash*31+uint32(i)
		}
		module := compile(t, "testdata/runs/legs.c", fmt.Sprintf("-DHASH=%du", hash), fmt.Sprint("-DSIZE=", size))
		requests := []leg.Request{{Steps: 300_000}, {Steps: 3_000_000, Workers: 2, Seeds: seedOf("data", data)}}
		got, replies := exploreInLegs(t, module, requests)
		if replies[0].HasDefect || !replies[1].HasDefect || got.errors(t)["found:20"] == nil {
			t.Errorf("%d bytes: errors %v", size, got.errors(t))
		}
		if len(replies[0].Leads) == 0 {
			t.Error("the first leg gave no input")
		}
		if want := [][]byte{[]byte("keyword"), []byte("LOCK")}; slices.ContainsFunc(want, func(word []byte) bool {
			return !slices.ContainsFunc(replies[0].Words, func(got []byte) bool { return bytes.Equal(got, word) })
		}) {
			t.Errorf("words: %q", replies[0].Words)
		}
		again, _ := exploreInLegs(t, module, requests, "--workers=2")
		if diff := cmp.Diff(got, again); diff != "" {
			t.Errorf("with two workers: %s", diff)
		}
	}
}

func TestAHashThatPicksASlotDoesNotStallTheSearch(t *testing.T) {
	got := explore(t, compile(t, "testdata/runs/salted.c"), "--max-steps=40000000")
	witnesses := got.errors(t)["found:33"]
	if len(witnesses) == 0 || !bytes.Contains([]byte(witnesses[0]), fmt.Appendf(nil, "%x", "salted hash")) {
		t.Errorf("errors: %v", got.errors(t))
	}
	if len(got.incomplete()) == 0 {
		t.Error("the run claims every path")
	}
}
