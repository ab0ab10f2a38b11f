// Package outcome is the typed result of a search: what failed, what was left out, and what was
// assumed. Each engine gives one, rounds and shards are merged into one, and pipeline.Report judges it.
//
// Code branches on the kinds here, never on a message. endings.go and losses.go hold the tables that
// give each kind its file suffix, class, wording and advice.
package outcome

import "slices"

// Run is what one search found. Every path that ended neither normally nor in a Fault has a Loss.
type Run struct {
	Faults      []Fault      `json:"faults,omitempty"`
	Trials      []Trial      `json:"trials,omitempty"`
	Losses      []Loss       `json:"losses,omitempty"`
	Assumptions []Assumption `json:"assumptions,omitempty"`
	Counts      Counts       `json:"counts"`
	Coverage    []Coverage   `json:"coverage,omitempty"`
	Waiting     []Waiting    `json:"waiting,omitempty"`
	Progress    []Progress   `json:"progress,omitempty"`
	Fuzzing     *Fuzzing     `json:"fuzzing,omitempty"`
	// ReadsStream says that some path took an input whose length has a bound.
	ReadsStream bool `json:"readsStream,omitempty"`
	// Longer describes the search of inputs past that bound, if there was one.
	Longer *Longer `json:"longer,omitempty"`
	// Comparison is set once a run of two versions has been sifted.
	Comparison *Comparison `json:"comparison,omitempty"`
	// Proof is set by the run that tried to prove the program.
	Proof *Proof `json:"proof,omitempty"`
}

// Comparison is what the hunt of two versions of a function adds to its account.
type Comparison struct {
	// Unchanged says that all its reachable code is the same, so nothing was searched.
	Unchanged bool `json:"unchanged,omitempty"`
	// OldFailures counts the recorded paths on which the old version fails, which are left out.
	OldFailures int `json:"oldFailures,omitempty"`
}

// Longer is how far a search went past the bound that its losses speak for.
type Longer struct {
	Bytes int  `json:"bytes"`
	Whole bool `json:"whole,omitempty"` // every path of such inputs was followed to its end
}

// Trial is an input on which the engine saw no defect, and which the native build is still to judge.
type Trial struct {
	Witness string `json:"witness"` // the path of its .ktest file
	Origin  Origin `json:"origin"`
	// Retries are tried in turn while the native run passes: the same input after earlier ones.
	Retries []string `json:"retries,omitempty"`
}

// Origin says where a trial's input came from.
type Origin string

// The origins.
const (
	FromPath   Origin = "path"   // a path that ended normally
	FromFuzzer Origin = "fuzzer" // libFuzzer saw it fail
	FromCorpus Origin = "corpus" // the user gave it, and it is too long for the engine
	FromProof  Origin = "proof"  // a check that a proof left open suggests it
)

// Assumption is something fixed that some path depended on.
type Assumption struct {
	Kind string `json:"kind"` // a stable word, such as "locale"
	Text string `json:"text"` // one clause, for people
}

// Counts sum up the engine's work.
type Counts struct {
	Paths        uint64 `json:"paths"`
	Completed    uint64 `json:"completed"` // paths that got past their assumptions and ended normally
	Instructions uint64 `json:"instructions"`
	Steps        uint64 `json:"steps,omitempty"`
	Elapsed      string `json:"elapsed,omitempty"` // such as "1.2s"; only the command line sets it
}

// Add counts other's work too.
func (c *Counts) Add(other Counts) {
	c.Paths += other.Paths
	c.Completed += other.Completed
	c.Instructions += other.Instructions
	c.Steps += other.Steps
}

// Cost is the work in the unit of the engine's budget: steps, or else instructions.
func (c Counts) Cost() uint64 { return max(c.Steps, c.Instructions) }

// Waiting counts the unfinished paths at one line of the user's code.
type Waiting struct {
	File  string `json:"file"`
	Line  int    `json:"line"`
	Paths uint64 `json:"paths"`
}

// Progress is one point of coverage against steps.
type Progress struct {
	Steps   uint64 `json:"steps"`
	Paths   uint64 `json:"paths"`
	Covered uint64 `json:"covered"` // distinct instructions
}

// Fuzzing counts libFuzzer's share of a hybrid hunt.
type Fuzzing struct {
	Rounds int    `json:"rounds"`
	Runs   uint64 `json:"runs"`
	Corpus int    `json:"corpus"`
	// Failure says why libFuzzer could not take part, if it could not.
	Failure string `json:"failure,omitempty"`
}

// HasDefect reports whether some path ended in a defect.
func (r *Run) HasDefect() bool { return slices.ContainsFunc(r.Faults, Fault.IsDefect) }

// Whole reports whether every path was followed to its end, so that no further search can find more.
func (r *Run) Whole() bool {
	return len(r.Losses) == 0 && !slices.ContainsFunc(r.Faults, Fault.isGap)
}

// Lost reports whether paths were left out for that kind of reason.
func (r *Run) Lost(kind LossKind) bool {
	return slices.ContainsFunc(r.Losses, func(loss Loss) bool { return loss.Kind == kind })
}

// Lose records that paths were left out. Equal reasons share an entry.
func (r *Run) Lose(loss Loss) {
	r.Losses = upsert(r.Losses, loss,
		func(old Loss) bool { return old.Kind == loss.Kind && old.Detail == loss.Detail },
		func(old *Loss) { old.Paths += loss.Paths })
}

// Relabel gives losses the kind that the user knows them by, where a limit was one of our own.
func (r *Run) Relabel(from, to LossKind) {
	old := r.Losses
	r.Losses = nil
	for _, loss := range old {
		if loss.Kind == from {
			loss.Kind = to
		}
		r.Lose(loss)
	}
}

// End records a path that ended in a fault: as a finding, as a loss, or not at all if an
// assumption ruled it out.
func (r *Run) End(fault Fault) {
	switch row := fault.Ending.row(); {
	case row.class != "":
		r.Faults = append(r.Faults, fault)
	case row.loss != "":
		r.Lose(Loss{Kind: row.loss, Detail: fault.Message + fault.at(), Paths: 1})
	}
}

// upsert updates the first element that matches, or appends the item.
func upsert[T any](list []T, item T, matches func(T) bool, update func(*T)) []T {
	if at := slices.IndexFunc(list, matches); at >= 0 {
		update(&list[at])
		return list
	}
	return append(list, item)
}
