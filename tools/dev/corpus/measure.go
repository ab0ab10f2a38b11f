package main

import (
	"encoding/json"
	"fmt"
	"strings"

	"rules_hunt/tools/internal/report"
)

type outcome string

const (
	passed     outcome = "passed"
	failed     outcome = "failed"
	exhausted  outcome = "exhausted"
	incomplete outcome = "incomplete"
	faulty     outcome = "with reproduced findings"
	skipped    outcome = "skipped"
)

// result has an entry for the program, or one for each of its functions.
type result []entry

type entry struct {
	outcome outcome
	detail  string // empty if there is nothing to look into
}

type measure func(s *settings, p program) result

var measures = map[string]measure{"run": run, "auto": checkAuto, "hunt": huntMain, "all-fns": huntFunctions}

func failure(format string, args ...any) result {
	return result{{failed, fmt.Sprintf(format, args...)}}
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}

// run compares the program's output with the expected one, but for blank space at the ends.
func run(s *settings, p program) result {
	out, err := s.invoke("run", "--dialect", s.dialect, p.path)
	if err != nil {
		return failure("%v", err)
	}
	if out.status != 0 && out.stderr != "" {
		return failure("exit status %d: %s", out.status, firstLine(out.stderr))
	}
	got, want := strings.Split(strings.TrimSpace(out.stdout), "\n"), strings.Split(strings.TrimSpace(p.expected), "\n")
	for i := range min(len(got), len(want)) {
		if got[i] != want[i] {
			return failure("line %d is %q, not %q", i+1, got[i], want[i])
		}
	}
	if len(got) != len(want) || out.status != 0 {
		return failure("%d lines of %d, and exit status %d", len(got), len(want), out.status)
	}
	return result{{outcome: passed}}
}

func checkAuto(s *settings, p program) result {
	out, err := s.invoke("check", "--dialect", "auto", p.path)
	if err != nil {
		return failure("%v", err)
	}
	if out.status != 0 {
		return failure("%s", firstLine(out.stderr))
	}
	return result{{outcome: passed}}
}

func (s *settings) report(p program, flags ...string) (*report.Report, error) {
	out, err := s.invoke(append([]string{"--json", "--input-bytes", "2", "--dialect", s.dialect, p.path}, flags...)...)
	if err != nil {
		return nil, err
	}
	var r report.Report
	if out.status < 0 || out.status > 1 || json.Unmarshal([]byte(out.stdout), &r) != nil {
		return nil, fmt.Errorf("exit status %d: %s", out.status, firstLine(out.stderr))
	}
	return &r, nil
}

func huntMain(s *settings, p program) result {
	r, err := s.report(p)
	if err != nil {
		return failure("%v", err)
	}
	e := judge(r, "", r.Verdict)
	for _, f := range r.Findings {
		if f.Class == report.ClassUnmodelled {
			e = entry{failed, describe(f)}
		}
	}
	return result{e}
}

func huntFunctions(s *settings, p program) result {
	r, err := s.report(p, "--all-fns")
	if err != nil {
		return failure("%v", err)
	}
	var all result
	for _, fn := range r.Functions {
		all = append(all, judge(r, fn.Function, fn.Verdict))
	}
	for _, skip := range r.Skipped {
		all = append(all, entry{skipped, skip.Function + ": " + skip.Reason})
	}
	return all
}

// judge sums up the hunt of one function, or of main if its name is empty.
func judge(r *report.Report, function string, verdict report.Verdict) entry {
	e := entry{outcome: exhausted}
	if verdict != report.VerdictExhausted {
		e = entry{incomplete, function}
	}
	for _, why := range r.Incomplete {
		if why.Function == function {
			e.detail = strings.TrimSpace(function + " " + why.Reason)
		}
	}
	for _, f := range r.Findings {
		switch {
		case !f.ComesFrom(function):
		case f.Class == report.ClassUnmodelled && e.outcome == incomplete:
			e.detail = strings.TrimSpace(function + " " + describe(f))
		case f.Class == report.ClassUnmodelled:
		case f.Replay != report.ReplayReproduced:
			return entry{failed, fmt.Sprintf("%s (%s)", describe(f), f.Replay)}
		default:
			e = entry{faulty, describe(f)}
		}
	}
	return e
}

func describe(f report.Finding) string {
	return strings.TrimSpace(fmt.Sprintf("%s at line %d: %s %s", f.Class, f.Line, firstLine(f.Message), f.Call))
}
