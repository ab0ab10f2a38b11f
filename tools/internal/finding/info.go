package finding

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"rules_hunt/tools/internal/outdir"
	"rules_hunt/tools/internal/report"
)

// InfoFile holds a run's summary.
const InfoFile = "info"

// IdleInfo is the summary of a shard that had nothing to do.
const IdleInfo = donePrefix + "total instructions = 0\n" + donePrefix + "completed paths = 0\n" +
	donePrefix + "partially completed paths = 0\n"

// Reasons for which a hunt is incomplete that more than one part gives.
const (
	ReasonInterrupted = "interrupted"
	ReasonTime        = "the time budget ran out"
	ReasonSteps       = "the step budget ran out"
	reasonUnfinished  = "the engine left paths unfinished"
	reasonNoSummary   = "the engine stopped without writing its summary"
)

const (
	donePrefix       = "KLEE: done: "
	incompletePrefix = "KLEE: incomplete: "
)

// info is a parsed InfoFile.
type info struct {
	counts  map[string]uint64
	reasons []string
}

func readInfo(dir string) info {
	text, _ := os.ReadFile(filepath.Join(dir, InfoFile)) // without it, the run counts as crashed
	parsed := info{counts: map[string]uint64{}}
	for line := range strings.Lines(string(text)) {
		if reason, ok := strings.CutPrefix(line, incompletePrefix); ok {
			parsed.reasons = append(parsed.reasons, strings.TrimSpace(reason))
		} else if count, ok := strings.CutPrefix(line, donePrefix); ok && strings.HasSuffix(line, "\n") {
			name, digits, _ := strings.Cut(strings.TrimSpace(count), " = ")
			if n, err := strconv.ParseUint(digits, 10, 64); err == nil {
				parsed.counts[name] = n
			}
		}
	}
	parsed.reasons = append(parsed.reasons, LossesInLogs(dir)...)
	return parsed
}

// account adds a run's counts, and makes sure that each of its paths is explained.
func (r *reader) account(summary info, stopped uint64) {
	completed, hasCompleted := summary.counts["completed paths"]
	partial, hasPartial := summary.counts["partially completed paths"]
	steps, listsLosses := summary.counts["steps"] // only the built-in engine gives a reason for every loss
	explored := &r.run.Explored
	explored.Paths += completed + max(partial, stopped)
	explored.Completed += completed
	explored.Instructions += summary.counts["total instructions"]
	explored.Steps += steps

	for _, reason := range summary.reasons {
		r.lose("", reason, 0)
	}
	switch {
	case !hasCompleted || !hasPartial:
		if len(summary.reasons) == 0 {
			r.lose("", reasonNoSummary, 0)
		}
	case partial <= stopped || listsLosses:
	default:
		reason := reasonUnfinished
		for _, halt := range []string{ReasonTime, ReasonSteps, ReasonInterrupted} {
			if slices.Contains(summary.reasons, halt) {
				reason = halt
			}
		}
		r.lose("", reason, partial-stopped)
	}
}

// Instructions returns how many instructions a run executed.
func Instructions(dir string) uint64 { return readInfo(dir).counts["total instructions"] }

// MarkIncomplete adds reasons to a run's summary.
func MarkIncomplete(dir string, reasons ...string) error {
	if len(reasons) == 0 {
		return nil
	}
	path := filepath.Join(dir, InfoFile)
	text, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	text = text[:strings.LastIndexByte(string(text), '\n')+1] // a crash may have cut the last line
	for _, reason := range reasons {
		text = append(text, incompletePrefix+reason+"\n"...)
	}
	return outdir.WriteFile(path, text)
}

// loggedLosses are the ways in which KLEE narrows or drops a path with only a line in a log.
var loggedLosses = []struct {
	pattern *regexp.Regexp
	reason  string
}{
	{regexp.MustCompile(`silently concretizing \(reason: (.*?)\)`), "KLEE tried only one value of a symbolic operand ($1)"},
	{regexp.MustCompile(`skipping fork \((.*?)\)`), "KLEE followed only one side of a branch ($1)"},
	{regexp.MustCompile(`killing \d+ states \(over memory cap`), "KLEE dropped paths at the memory limit"},
	{regexp.MustCompile(`Maximum stack size reached`), "Maximum stack size reached"}, // as its .early file says
	{regexp.MustCompile(`unable to (get symbolic solution|compute initial values)`), "KLEE lost a path for which it could not solve"},
	{regexp.MustCompile(`found huge malloc|Allocating memory .*failed|Could not allocate`), "KLEE let an allocation fail that was too large for it"},
	{regexp.MustCompile(`calling external: (\w+)`), "KLEE ran $1 outside the model"},
	{regexp.MustCompile(`has module level assembly`), "KLEE ignored module-level assembly"},
	{regexp.MustCompile(`HaltTimer invoked|WATCHDOG: time expired`), ReasonTime},
}

// LossesInLogs returns a reason for each kind of loss that KLEE's logs record.
func LossesInLogs(dir string) []string {
	var logs []byte
	for _, name := range []string{"warnings.txt", "messages.txt"} {
		text, _ := os.ReadFile(filepath.Join(dir, name)) // the built-in engine keeps no such log
		logs = append(logs, text...)
	}
	var reasons []string
	for _, loss := range loggedLosses {
		for _, match := range loss.pattern.FindAllSubmatchIndex(logs, -1) {
			if reason := string(loss.pattern.Expand(nil, []byte(loss.reason), logs, match)); !slices.Contains(reasons, reason) {
				reasons = append(reasons, reason)
			}
		}
	}
	return reasons
}

func earlyReason(text string) string {
	reason, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	if reason == "" {
		return "a path was stopped early"
	}
	return strings.TrimSuffix(reason, ".")
}

// readProgress reads the built-in engine's record of coverage against steps.
func readProgress(dir string) []report.Progress {
	text, _ := os.ReadFile(filepath.Join(dir, "run.progress")) // KLEE writes none
	var points []report.Progress
	for line := range strings.Lines(string(text)) {
		var p report.Progress
		if _, err := fmt.Sscan(line, &p.Steps, &p.Paths, &p.Covered); err == nil {
			points = append(points, p)
		}
	}
	return points
}

// maxWaiting bounds the list of lines at which unfinished paths stood.
const maxWaiting = 20

// addWaiting reads the built-in engine's record of unfinished paths: on each line a count and then
// a stack, separated by tabs. It counts each at the user's innermost frame.
func (r *reader) addWaiting(dir string) {
	text, _ := os.ReadFile(filepath.Join(dir, "run.waiting")) // KLEE writes none
	for line := range strings.Lines(string(text)) {
		fields := strings.Split(strings.TrimSpace(line), "\t")
		for _, place := range fields[1:] {
			file, digits := cutLast(place, ":")
			if !IsUserFile(file) || number(digits) == 0 {
				continue
			}
			here := report.Waiting{File: cleanPath(file), Line: number(digits)}
			at := slices.IndexFunc(r.run.Waiting, func(w report.Waiting) bool { return w.File == here.File && w.Line == here.Line })
			if at < 0 {
				at, r.run.Waiting = len(r.run.Waiting), append(r.run.Waiting, here)
			}
			r.run.Waiting[at].Paths += uint64(number(fields[0]))
			break
		}
	}
}
