// Package report holds the result of a hunt, and writes it for people and for other tools:
// JSON, the terminal, HTML, SARIF, JUnit XML and LCOV.
//
// The JSON is the stored form: every other form is made from it alone, and from the source files.
package report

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

// Class is the kind of a finding.
type Class string

// The classes.
const (
	ClassMemory     Class = "memory"
	ClassAbort      Class = "abort"
	ClassArith      Class = "arith"
	ClassUB         Class = "ub"
	ClassUninit     Class = "uninit"
	ClassLeak       Class = "leak"
	ClassMatch      Class = "match"
	ClassExpect     Class = "expect"
	ClassStack      Class = "stack"
	ClassHang       Class = "hang"
	ClassUnmodelled Class = "unmodelled"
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
	Version       int          `json:"version"`
	Program       string       `json:"program"`
	Engine        string       `json:"engine"` // "builtin" or "KLEE"
	Dialect       string       `json:"dialect,omitempty"`
	Function      string       `json:"function,omitempty"` // the function that --fn named
	InputBytes    int          `json:"inputBytes"`
	BudgetSeconds float64      `json:"budgetSeconds,omitempty"`
	BudgetSteps   uint64       `json:"budgetSteps,omitempty"`
	Bounds        *Bounds      `json:"bounds,omitempty"`
	Verdict       Verdict      `json:"verdict"`
	Explored      Explored     `json:"explored"`
	Findings      []Finding    `json:"findings"`
	Incomplete    []Incomplete `json:"incomplete"`
	Waiting       []Waiting    `json:"waiting,omitempty"` // where the unfinished paths stood, the busiest line first
	Skipped       []Skipped    `json:"skipped"`
	Functions     []Function   `json:"functions,omitempty"` // a row for each function that --all-fns hunted
	Fuzzing       *Fuzzing     `json:"fuzzing,omitempty"`
	Coverage      []Coverage   `json:"coverage,omitempty"`
	Progress      []Progress   `json:"progress,omitempty"`
	Context       *Context     `json:"context,omitempty"`
}

// Bounds are the limits, beside InputBytes, for which "exhausted" speaks. Zero means that one does not apply.
type Bounds struct {
	CollectionSize int  `json:"collectionSize,omitempty"`
	RecursionDepth int  `json:"recursionDepth,omitempty"`
	Schedules      int  `json:"schedules,omitempty"`
	OneSchedule    bool `json:"oneSchedule,omitempty"` // fibers ran in their default order only
	Calls          int  `json:"calls,omitempty"`       // calls of a stateful fuzz target
}

// Explored counts the engine's work.
type Explored struct {
	Paths        uint64 `json:"paths"`
	Completed    uint64 `json:"completed"` // paths that ended normally
	Instructions uint64 `json:"instructions"`
	Steps        uint64 `json:"steps,omitempty"`
	Elapsed      string `json:"elapsed,omitempty"` // such as "1.2s"; rules leave it out
}

// Finding is one defect with the input that shows it.
type Finding struct {
	Test         string     `json:"test,omitempty"` // the engine's name for the witness, such as "test000003"
	Class        Class      `json:"class"`
	Suffix       string     `json:"suffix"`
	Message      string     `json:"message"`
	File         string     `json:"file"`
	Line         int        `json:"line"`
	Column       int        `json:"column,omitempty"`
	Function     string     `json:"function"`
	RuntimeFrame string     `json:"runtimeFrame"`
	Stack        []Frame    `json:"stack,omitempty"` // the user's frames, innermost first
	Stdin        string     `json:"stdin"`           // as text; Inputs holds the exact bytes
	Files        []File     `json:"files"`
	Inputs       []Input    `json:"inputs"`
	Arguments    []Argument `json:"arguments"`
	Entry        string     `json:"entry,omitempty"` // the hunted function, if it is not main
	Call         string     `json:"call,omitempty"`  // the call of Entry as source text
	Branches     []Branch   `json:"branches,omitempty"`
	Replay       Replay     `json:"replay"`
	ReplayDetail string     `json:"replayDetail,omitempty"`
	Witness      string     `json:"witness,omitempty"`   // the saved .ktest, from the report's folder
	InputFile    string     `json:"inputFile,omitempty"` // the saved raw input of a fuzz target, likewise
	Reproduce    string     `json:"reproduce,omitempty"` // a shell command that shows the failure
}

// Frame is one call on a stack.
type Frame struct {
	Function string `json:"function"`
	File     string `json:"file"`
	Line     int    `json:"line"`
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

// Branch is one decision that depended on the input.
type Branch struct {
	File  string `json:"file"`
	Line  int    `json:"line"`
	Taken bool   `json:"taken"`
}

// Incomplete is one reason for which paths were left unexplored.
type Incomplete struct {
	Test     string `json:"test,omitempty"`
	Reason   string `json:"reason"`
	Paths    uint64 `json:"paths,omitempty"`
	Function string `json:"function,omitempty"`
	Hint     string `json:"hint,omitempty"` // what would help; if empty, renderers derive it from Reason
}

// Waiting counts the unfinished paths at one line of the user's code.
type Waiting struct {
	File  string `json:"file"`
	Line  int    `json:"line"`
	Paths uint64 `json:"paths"`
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
}

// Fuzzing counts libFuzzer's share of a hybrid hunt.
type Fuzzing struct {
	Rounds int    `json:"rounds"`
	Runs   uint64 `json:"runs"`
	Corpus int    `json:"corpus"`
	// Failure says why libFuzzer stopped taking part, if it did.
	Failure string `json:"failure,omitempty"`
}

// Coverage lists the lines of one of the user's files that hold code, in ascending order.
type Coverage struct {
	File      string `json:"file"`
	Covered   []int  `json:"covered"`
	Uncovered []int  `json:"uncovered"`
}

// Progress is one point of coverage against steps.
type Progress struct {
	Steps   uint64 `json:"steps"`
	Paths   uint64 `json:"paths"`
	Covered uint64 `json:"covered"` // distinct instructions
}

// Context says how the command line tool ran. It varies between machines, so rules leave it out.
type Context struct {
	Command          []string `json:"command,omitempty"`
	WorkingDirectory string   `json:"workingDirectory,omitempty"`
	EngineCommand    []string `json:"engineCommand,omitempty"`
	MaxMemoryMB      int      `json:"maxMemoryMB,omitempty"`
	Replay           bool     `json:"replay"`
}
