package outcome

import (
	"cmp"
	"strings"
)

// Loss is one reason for which paths were left unexplored.
type Loss struct {
	Kind   LossKind `json:"kind"`
	Detail string   `json:"detail,omitempty"` // for people
	Paths  uint64   `json:"paths,omitempty"`  // zero if they were not counted
}

// LossKind is a stable word for a reason. Reports store it.
type LossKind string

// The kinds of loss.
const (
	LossTime         LossKind = "time"
	LossSteps        LossKind = "steps"
	LossDepth        LossKind = "depth"
	LossMemory       LossKind = "memory"
	LossSolver       LossKind = "solver"
	LossInterrupted  LossKind = "interrupted"
	LossFirstFinding LossKind = "first-finding"
	LossSeedsOnly    LossKind = "seeds-only"
	LossUnmodelled   LossKind = "unmodelled"
	LossFloat        LossKind = "float"
	LossSymbolicSize LossKind = "symbolic-size"
	LossConcretised  LossKind = "concretised"
	LossEngineLimit  LossKind = "engine-limit"
	LossMisuse       LossKind = "misuse"
	LossCrash        LossKind = "crash"
	LossUnexplained  LossKind = "unexplained"
	LossAssumptions  LossKind = "assumptions"
	LossCalls        LossKind = "calls"
	LossNoFunction   LossKind = "no-function"
	LossNotCompared  LossKind = "not-compared"
	LossUnconfirmed  LossKind = "unconfirmed"
	LossFuzzerOnly   LossKind = "fuzzer-only"
	LossReplay       LossKind = "replay"
)

// Situation is what advice must know of a run, to name only what the user can do about it.
type Situation struct {
	InRule      bool // options are attributes, not flags
	ReadsStream bool // some input has a length that the user can bound
	WholeRun    bool // the hunt starts from main or a fuzz target, and could start from a function
	Arguments   bool // the hunt builds a function's arguments
	// OtherEngine is an engine that solves for floats and sizes, where the one that ran does not.
	OtherEngine string
}

// option spells a flag, or the attribute that stands for it.
func (s Situation) option(flag string) string {
	if !s.InRule {
		return "--" + flag
	}
	return cmp.Or(map[string]string{"engine": "hunt_engine"}[flag], strings.ReplaceAll(flag, "-", "_"))
}

// remedy is one thing that may help. It is empty where it does not apply.
type remedy func(Situation) string

func say(text string) remedy { return func(Situation) string { return text } }

func raise(flag string) remedy { return func(s Situation) string { return "raise " + s.option(flag) } }

func when(applies bool, text string) string {
	if !applies {
		return ""
	}
	return text
}

func shorten(s Situation) string { return when(s.ReadsStream, "lower "+s.option("input-bytes")) }

func narrow(s Situation) string {
	return cmp.Or(when(s.Arguments, "narrow the arguments with a precondition"), when(s.WholeRun, "hunt one function with "+s.option("fn")))
}

func switchEngine(s Situation) string {
	return when(s.OtherEngine != "", "set "+s.option("engine")+" to "+s.OtherEngine+", which solves for such values")
}

func lengthen(s Situation) string { return when(s.ReadsStream, "raise "+s.option("input-bytes")) }

func enlarge(s Situation) string {
	return when(s.Arguments, "raise "+s.option("collection-size")+" or "+s.option("depth"))
}

func countCalls(s Situation) string { return "set " + s.option("stateful") + " to a number of calls" }

var losses = map[LossKind]struct {
	wording  string
	remedies []remedy
}{
	LossTime:         {"the time budget ran out", []remedy{raise("max-time"), shorten, narrow}},
	LossSteps:        {"the step budget ran out", []remedy{raise("max-steps"), shorten, narrow}},
	LossDepth:        {"a path reached the limit on depth", []remedy{raise("max-depth")}},
	LossMemory:       {"paths were dropped at the limit on memory", []remedy{raise("max-memory"), shorten}},
	LossSolver:       {"the solver gave up on a query", []remedy{shorten, narrow}},
	LossInterrupted:  {"the hunt was interrupted", nil},
	LossFirstFinding: {"the hunt stopped at its first finding", nil},
	LossSeedsOnly:    {"only the seeds' paths were followed", nil},
	LossUnmodelled:   {"unmodelled", nil},
	LossFloat:        {"only some values of a float were tried", []remedy{switchEngine}},
	LossSymbolicSize: {"the engine cannot allocate a block whose size depends on the input", []remedy{switchEngine}},
	LossConcretised:  {"only one value of a symbolic operand was tried", []remedy{switchEngine}},
	LossEngineLimit:  {"a path passed a limit of the engine", nil},
	LossMisuse:       {"the program misuses a function of the engine", nil},
	LossCrash:        {"the engine crashed", nil},
	LossUnexplained:  {"the engine left paths unfinished", nil},
	LossAssumptions:  {"no input within the bounds meets the preconditions", []remedy{say("check the calls of assume"), lengthen, enlarge}},
	LossCalls:        {"any number of calls is allowed", []remedy{countCalls}},
	LossNoFunction:   {"the program has no function that can be hunted", nil},
	LossNotCompared:  {"the versions were not compared", nil},
	LossUnconfirmed:  {"paths end at a finding that the native build did not confirm", nil},
	LossFuzzerOnly:   {"libFuzzer saw a failure that a new process does not repeat", []remedy{countCalls}},
	LossReplay:       {"the native build could not judge the paths that passed", nil},
}

// Reason is the loss in words.
func (l Loss) Reason() string {
	wording := cmp.Or(losses[l.Kind].wording, string(l.Kind))
	if l.Detail == "" {
		return wording
	}
	return wording + ": " + l.Detail
}

// Advice says what would help, or is empty if nothing is known to.
func (k LossKind) Advice(s Situation) string {
	var parts []string
	for _, remedy := range losses[k].remedies {
		if text := remedy(s); text != "" {
			parts = append(parts, text)
		}
	}
	if last := len(parts) - 1; last > 0 {
		parts[last] = "or " + parts[last]
	}
	return strings.Join(parts, ", ")
}
