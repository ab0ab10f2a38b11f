package outcome

// Proof is the result of trying to show that no input of any length makes a program fail.
type Proof struct {
	// Function is set in a report that merges the proofs of several.
	Function string `json:"function,omitempty"`
	// Open says why there is no proof. It is nil if the checker accepted one.
	Open *OpenCheck `json:"open,omitempty"`
	// MaxInputBytes is the longest input that the allocation policy allows, if the program takes one.
	MaxInputBytes int64 `json:"maxInputBytes,omitempty"`
	// Conditions counts those that Z3 decided in the final check.
	Conditions int            `json:"conditions,omitempty"`
	Loops      []Loop         `json:"loops,omitempty"`
	Rejected   []RejectedHint `json:"rejectedInvariants,omitempty"`
}

// OpenKind says what kept a proof open.
type OpenKind string

// The kinds of open check.
const (
	OpenSafety      OpenKind = "check"       // one of the hunt's checks could not be shown to pass
	OpenUnsupported OpenKind = "unsupported" // the program uses something that proofs do not cover
	OpenDepth       OpenKind = "depth"       // nothing bounds a recursion
	OpenBudget      OpenKind = "budget"      // the solver's work ran out first
)

// OpenCheck is the first thing that could not be shown.
type OpenCheck struct {
	Kind   OpenKind `json:"kind"`
	Reason string   `json:"reason"`
	At     *Frame   `json:"at,omitempty"`
	// Loop is the loop or recursion that the check lies in, or else the last one before it.
	Loop *Frame `json:"loop,omitempty"`
	// Tried counts the inputs that the open check suggested, for the native build to run.
	Tried int `json:"tried,omitempty"`
}

// Loop is a loop or recursion, with what was proved of it.
type Loop struct {
	Frame
	// Unrolled says that it was run to its end, and needs no invariant.
	Unrolled bool `json:"unrolled,omitempty"`
	// Turns is the k of k-induction, if above 1.
	Turns      int      `json:"turns,omitempty"`
	Invariants []string `json:"invariants,omitempty"`
	// A recursion's invariants hold on entry to each call, of which at most Depth are nested.
	Recursive bool     `json:"recursive,omitempty"`
	Depth     int64    `json:"depth,omitempty"`
	Ensures   []string `json:"ensures,omitempty"`
}

// RejectedHint is an invariant from the user that was of no use.
type RejectedHint struct {
	Invariant string `json:"invariant"`
	Reason    string `json:"reason"`
}
