// Package leg holds what a hybrid hunt and a running engine tell each other, each as one line of JSON.
//
// The engine explores in legs. Between two it keeps its paths and caches, and waits for the next Request.
package leg

import (
	"time"

	"rules_hunt/tools/internal/ktest"
	"rules_hunt/tools/internal/outcome"
)

// A Request starts a leg. Without a limit, the leg lasts until the run ends.
type Request struct {
	Steps   uint64
	Time    time.Duration
	Workers int
	// Seeds are inputs that reached new code elsewhere. What branches off them claims nothing.
	Seeds []*ktest.Test
	// Failing inputs are followed first, and on symbolic values, so that a finding has its branches.
	Failing []*ktest.Test
	// OnlySeeds ends the leg once the inputs of all requests have been run.
	OnlySeeds bool
	// WantsCoverage asks for that part of the reply, which takes long in a large module.
	WantsCoverage bool
}

// A Reply ends a leg.
type Reply struct {
	Coverage  []outcome.Coverage // since the start
	HasDefect bool
	// Ended says that the run is over: no path is left, or it was told to stop.
	Ended bool
	// Leads are the engine's own inputs that reached new code in this leg. Some may yet fail.
	Leads []*ktest.Test
	// Words are constants of the program, for a fuzzer's dictionary. Each is sent once.
	Words [][]byte
}
