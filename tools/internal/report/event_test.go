package report

import (
	"fmt"
	"slices"
	"testing"
)

func TestALongListOfEventsKeepsItsEnds(t *testing.T) {
	events := slices.Repeat([]Event{{Subject: "first", Value: "0"}}, 300)
	for i := range 100 {
		events = append(events, Event{Subject: "next", Value: fmt.Sprint(i)})
	}
	facts := eventFacts(events)
	if got := fmt.Sprint(len(facts), facts[0], facts[shownEvents], facts[len(facts)-1]); got != "33 {first 0 (300 times)} {then … 69 more rows} {next 99}" {
		t.Errorf("got %s", got)
	}
}
