// Package report holds the result of a hunt, and writes it for people and for other tools:
// JSON, the terminal, HTML, SARIF, JUnit XML and LCOV.
//
// The JSON is the stored form: every other form is made from it alone, and from the source files.
package report

import "rules_hunt/tools/internal/outcome"

// Version is the format version of report.json.
const Version = 1

// Verdict sums up a hunt.
type Verdict string

// The verdicts. Report.Decide is the one place that chooses between them.
const (
	VerdictFindings   Verdict = "findings"
	VerdictExhausted  Verdict = "exhausted"
	VerdictIncomplete Verdict = "incomplete"
)

// What a report stores of an outcome keeps its type.
type (
	Class      = outcome.Class
	Explored   = outcome.Counts
	Frame      = outcome.Frame
	Branch     = outcome.Branch
	Waiting    = outcome.Waiting
	Fuzzing    = outcome.Fuzzing
	Coverage   = outcome.Coverage
	Progress   = outcome.Progress
	Assumption = outcome.Assumption
)

// The classes.
const (
	ClassMemory     = outcome.ClassMemory
	ClassAbort      = outcome.ClassAbort
	ClassArith      = outcome.ClassArith
	ClassUB         = outcome.ClassUB
	ClassUninit     = outcome.ClassUninit
	ClassLeak       = outcome.ClassLeak
	ClassMatch      = outcome.ClassMatch
	ClassExpect     = outcome.ClassExpect
	ClassStack      = outcome.ClassStack
	ClassDiffers    = outcome.ClassDiffers
	ClassHang       = outcome.ClassHang
	ClassUnmodelled = outcome.ClassUnmodelled
)

// Replay is what the native run made of a finding.
type Replay string

// The replay verdicts.
const (
	ReplayReproduced Replay = "reproduced"
	ReplayEngineOnly Replay = "klee-only"
	ReplaySkipped    Replay = "skipped"
)

// Report is the result of one hunt, or of several merged.
type Report struct {
	Version    int    `json:"version"`
	Program    string `json:"program"`
	Engine     string `json:"engine"` // "builtin" or "KLEE"
	Dialect    string `json:"dialect,omitempty"`
	Function   string `json:"function,omitempty"` // the function that --fn named
	InputBytes int    `json:"inputBytes"`
	// ExhaustedBytes is the length up to which every path was followed, if they were: InputBytes or more.
	ExhaustedBytes *int `json:"exhaustedBytes,omitempty"`
	// SampledBytes is the length up to which inputs longer than InputBytes were tried, if any were.
	SampledBytes  int     `json:"sampledBytes,omitempty"`
	BudgetSeconds float64 `json:"budgetSeconds,omitempty"`
	BudgetSteps   uint64  `json:"budgetSteps,omitempty"`
	Bounds        *Bounds `json:"bounds,omitempty"`
	Verdict       Verdict `json:"verdict"`
	// Proved says that no input of any length fails. Proofs holds each attempt to show that.
	Proved     bool                `json:"proved,omitempty"`
	Proofs     []outcome.Proof     `json:"proofs,omitempty"`
	Assumed    []Assumption        `json:"assumed,omitempty"`
	Explored   Explored            `json:"explored"`
	Findings   []Finding           `json:"findings"`
	Incomplete []Incomplete        `json:"incomplete"`
	Waiting    []Waiting           `json:"waiting,omitempty"` // where the unfinished paths stood, the busiest line first
	Skipped    []Skipped           `json:"skipped"`
	Functions  []Function          `json:"functions,omitempty"`  // a row for each function that --all-fns hunted
	Comparison *outcome.Comparison `json:"comparison,omitempty"` // of the one function that --same-as compared
	Fuzzing    *Fuzzing            `json:"fuzzing,omitempty"`
	Coverage   []Coverage          `json:"coverage,omitempty"`
	Progress   []Progress          `json:"progress,omitempty"`
	// StaleSuppressions are the entries that accept no finding.
	StaleSuppressions []string `json:"staleSuppressions,omitempty"`
	// Unconfined says what the kernel left open to native runs, if anything.
	Unconfined string   `json:"unconfined,omitempty"`
	Context    *Context `json:"context,omitempty"`
}

// Bounds are the limits, beside InputBytes, for which "exhausted" speaks. Zero means that one does not apply.
type Bounds struct {
	CollectionSize int  `json:"collectionSize,omitempty"`
	RecursionDepth int  `json:"recursionDepth,omitempty"`
	Schedules      int  `json:"schedules,omitempty"`
	Switches       int  `json:"switches,omitempty"`    // departures from the fibers' default order on one path
	OneSchedule    bool `json:"oneSchedule,omitempty"` // fibers ran in their default order only
	Requests       int  `json:"requests,omitempty"`    // to each HTTP server
	Calls          int  `json:"calls,omitempty"`       // calls of a stateful fuzz target
}

// Finding is one defect with the input that shows it.
type Finding struct {
	Test         string          `json:"test,omitempty"` // the engine's name for the witness, such as "test000003"
	Class        Class           `json:"class"`
	Suffix       string          `json:"suffix"`
	Message      string          `json:"message"`
	File         string          `json:"file"`
	Line         int             `json:"line"`
	Column       int             `json:"column,omitempty"`
	Function     string          `json:"function"`
	RuntimeFrame string          `json:"runtimeFrame"`
	Stack        []Frame         `json:"stack,omitempty"` // the user's frames, innermost first
	Access       *outcome.Access `json:"access,omitempty"`
	Stdin        string          `json:"stdin"` // as text; Inputs holds the exact bytes
	Files        []File          `json:"files"`
	Inputs       []Input         `json:"inputs"`
	Arguments    []Argument      `json:"arguments"`
	Entry        string          `json:"entry,omitempty"`    // the hunted function, if it is not main
	Call         string          `json:"call,omitempty"`     // the call of Entry as source text
	Handled      string          `json:"handled,omitempty"`  // statements that make Call under handlers that give its answers
	AlsoFrom     []string        `json:"alsoFrom,omitempty"` // other hunted functions that reach the defect
	Events       []Event         `json:"events,omitempty"`
	Branches     []Branch        `json:"branches,omitempty"`
	Fingerprint  string          `json:"fingerprint,omitempty"`
	Suppressed   string          `json:"suppressed,omitempty"` // the entry that accepts it
	Replay       Replay          `json:"replay"`
	ReplayDetail string          `json:"replayDetail,omitempty"`
	Witness      string          `json:"witness,omitempty"`   // the saved .ktest, from the report's folder
	InputFile    string          `json:"inputFile,omitempty"` // the saved raw input of a fuzz target, likewise
	Reproduce    string          `json:"reproduce,omitempty"` // a shell command that shows the failure
}

// File is a file that the program opened.
type File struct {
	Path    string `json:"path"`
	Bytes   string `json:"bytes"` // as text; Inputs holds the exact bytes
	Missing bool   `json:"missing,omitempty"`
}

// Input is the value of one symbolic object. A stream is cut to its length.
type Input struct {
	Name string `json:"name"`
	Hex  string `json:"hex"`
}

// Argument is one argument of a hunted function, as source text.
type Argument struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Incomplete is one reason for which paths were left unexplored.
type Incomplete struct {
	Kind     outcome.LossKind `json:"kind,omitempty"`
	Reason   string           `json:"reason"`
	Paths    uint64           `json:"paths,omitempty"`
	Function string           `json:"function,omitempty"`
	Hint     string           `json:"hint,omitempty"` // what would help
	Test     string           `json:"test,omitempty"` // only in stored reports, which must open whole
}

// Skipped is a function that cannot be hunted.
type Skipped struct {
	Function string `json:"function"`
	Reason   string `json:"reason"`
}

// Function is the outcome for one function.
type Function struct {
	Function string   `json:"function"`
	Verdict  Verdict  `json:"verdict"`
	Explored Explored `json:"explored"`
	// Comparison is set under --same-as.
	Comparison *outcome.Comparison `json:"comparison,omitempty"`
}

// Context says how the command line tool ran. It varies between machines, so rules leave it out.
type Context struct {
	Command          []string `json:"command,omitempty"`
	WorkingDirectory string   `json:"workingDirectory,omitempty"`
	EngineCommand    []string `json:"engineCommand,omitempty"`
	MaxMemoryMB      int      `json:"maxMemoryMB,omitempty"`
	Replay           bool     `json:"replay"`
}
