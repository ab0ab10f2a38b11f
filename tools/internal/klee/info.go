package klee

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"rules_hunt/tools/internal/outcome"
)

const (
	infoFile   = "info"
	donePrefix = "KLEE: done: "
)

// readCounts reads the summary. Without one, the run counts as crashed.
func readCounts(dir string) map[string]uint64 {
	text, _ := os.ReadFile(filepath.Join(dir, infoFile))
	counts := map[string]uint64{}
	for line := range strings.Lines(string(text)) {
		if count, ok := strings.CutPrefix(line, donePrefix); ok && strings.HasSuffix(line, "\n") {
			name, digits, _ := strings.Cut(strings.TrimSpace(count), " = ")
			if n, err := strconv.ParseUint(digits, 10, 64); err == nil {
				counts[name] = n
			}
		}
	}
	return counts
}

// account sets a run's counts, and makes sure that each of its paths is explained.
func account(run *outcome.Run, counts map[string]uint64, stopped, maxInstructions uint64, halt outcome.LossKind) {
	completed, hasCompleted := counts["completed paths"]
	partial, hasPartial := counts["partially completed paths"]
	run.Counts = outcome.Counts{Paths: completed + max(partial, stopped), Completed: completed, Instructions: counts["total instructions"]}
	switch {
	case halt != "":
	case run.Lost(outcome.LossTime):
		halt = outcome.LossTime
	case maxInstructions > 0 && run.Counts.Instructions >= maxInstructions:
		halt = outcome.LossSteps
	}
	switch {
	case halt != "" || partial > stopped:
		run.Lose(outcome.Loss{Kind: cmp.Or(halt, outcome.LossUnexplained), Paths: partial - min(partial, stopped)})
	case !hasCompleted || !hasPartial:
		run.Lose(outcome.Loss{Kind: outcome.LossCrash, Detail: "it stopped without writing its summary"})
	}
}

// wordedLoss is a way in which KLEE narrows or drops a path, with only a line of text to show it.
type wordedLoss struct {
	pattern *regexp.Regexp
	kind    outcome.LossKind
	detail  string // may name the pattern's groups
}

// wordedLosses are tried in order on each line.
var wordedLosses = []wordedLoss{
	{regexp.MustCompile(`silently concretizing \(reason: floating point\)`), outcome.LossFloat, ""},
	{regexp.MustCompile(`silently concretizing \(reason: (.*?)\)`), outcome.LossConcretised, "$1"},
	{regexp.MustCompile(`skipping fork \((.*?)\)`), outcome.LossEngineLimit, "KLEE followed only one side of a branch ($1)"},
	{regexp.MustCompile(`killing \d+ states \(over memory cap|Memory limit exceeded`), outcome.LossMemory, ""},
	{regexp.MustCompile(`Maximum stack size reached`), outcome.LossEngineLimit, "the stack is too deep for KLEE"},
	{regexp.MustCompile(`max-depth exceeded`), outcome.LossDepth, ""},
	{regexp.MustCompile(`unable to (get symbolic solution|compute initial values)`), outcome.LossSolver, ""},
	{regexp.MustCompile(`found huge malloc|Allocating memory .*failed|Could not allocate`), outcome.LossEngineLimit, "an allocation was too large for KLEE"},
	{regexp.MustCompile(`calling external: (\w+)`), outcome.LossUnmodelled, "KLEE ran $1 outside the model"},
	{regexp.MustCompile(`has module level assembly`), outcome.LossUnmodelled, "KLEE ignored module-level assembly"},
	{regexp.MustCompile(`HaltTimer invoked|WATCHDOG: time expired`), outcome.LossTime, ""},
}

func lossIn(line string) (outcome.Loss, bool) {
	for _, loss := range wordedLosses {
		if match := loss.pattern.FindStringSubmatchIndex(line); match != nil {
			return outcome.Loss{Kind: loss.kind, Detail: string(loss.pattern.ExpandString(nil, loss.detail, line, match))}, true
		}
	}
	return outcome.Loss{}, false
}

// earlyLoss reads a testN.early file.
func earlyLoss(text string) outcome.Loss {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	loss, known := lossIn(line)
	if !known {
		loss = outcome.Loss{Kind: outcome.LossUnexplained, Detail: strings.TrimSuffix(line, ".")}
	}
	loss.Paths = 1
	return loss
}

// readLogs adds the losses and the assumptions that only the logs record.
func readLogs(run *outcome.Run, dir string) {
	var kind string // of the assumption that was noted last
	for _, name := range []string{"warnings.txt", "messages.txt"} {
		text, _ := os.ReadFile(filepath.Join(dir, name)) // a crash may leave none
		for line := range strings.Lines(string(text)) {
			line = strings.TrimSpace(line)
			if word, found := strings.CutPrefix(line, "KLEE: WARNING: "+noteAssumption+": "); found {
				kind = word
			} else if words, found := strings.CutPrefix(line, "KLEE: WARNING ONCE: "+noteAssumption+": "); found {
				run.Assumptions = append(run.Assumptions, outcome.Assumption{Kind: kind, Text: words})
			} else if loss, found := lossIn(line); found {
				run.Lose(loss)
			}
		}
	}
}
