package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"rules_hunt/tools/internal/ktest"
	"rules_hunt/tools/internal/pipeline"
	"rules_hunt/tools/internal/replay"
	"rules_hunt/tools/internal/report"
	"rules_hunt/tools/internal/same"
)

// replayStep is a <name>.replay target. It runs one finding natively, with its output shown.
type replayStep struct {
	Report string       // its folder
	Parts  []reportStep // that made it: one, or one for each batch
}

func (s *replayStep) run(ctx context.Context, env environment) error {
	result, err := report.Read(filepath.Join(s.Report, jsonFile))
	if err != nil {
		return err
	}
	chosen, err := choose(result.Findings, env.args)
	if err != nil {
		return err
	}
	if chosen == nil {
		fmt.Printf("There is nothing to replay: the verdict is %s.\n", result.Verdict)
		return nil
	}
	witness, err := ktest.Read(filepath.Join(s.Report, chosen.Witness))
	if err != nil {
		return err
	}
	program, err := s.open(chosen)
	if err != nil {
		return err
	}
	replayer := program.Replayer(env.tools)
	defer replayer.Close()
	fmt.Fprintf(os.Stderr, "Replaying %s\n", report.Plain(chosen.Key()))
	if replayer.Old != nil {
		if differs, err := same.Show(ctx, replayer, chosen.Class, witness, os.Stdout); err != nil || !differs {
			return err
		}
		return errReported
	}
	outcome, err := replayer.Run(ctx, chosen.Class, replay.Options{Witness: witness, Stdout: os.Stdout, Stderr: os.Stderr})
	if err != nil {
		return err
	}
	verdict, detail := outcome.Judge(chosen)
	fmt.Fprintf(os.Stderr, "%s: %s\n", verdict.Words(), report.Plain(detail))
	if verdict == report.ReplayReproduced {
		return errReported
	}
	return nil
}

// open finds the program of the finding's entry.
func (s *replayStep) open(chosen *report.Finding) (pipeline.Program, error) {
	for _, part := range s.Parts {
		if !part.Batched {
			return part.Program.open(part.Lowered)
		}
		stem := filepath.Join(part.Lowered, stemOf(chosen.Entry))
		if _, err := os.Stat(stem + replayEnding); err == nil {
			return part.Program.open(stem)
		}
	}
	return nil, fmt.Errorf("the program no longer has the function %s", report.Plain(chosen.Entry))
}

// choose picks the defect with the number or key that the user typed, or else the first that
// fails the test, or else the first, if any.
func choose(findings []report.Finding, args []string) (*report.Finding, error) {
	if at := slices.IndexFunc(findings, func(f report.Finding) bool { return f.Fails() }); at >= 0 && len(args) == 0 {
		return &findings[at], nil
	}
	var choices []string
	for i := range findings {
		finding, number := &findings[i], strconv.Itoa(i+1)
		if !finding.IsDefect() {
			continue
		}
		if len(args) == 0 || len(args) == 1 && (args[0] == number || args[0] == finding.Key()) {
			return finding, nil
		}
		choices = append(choices, fmt.Sprintf("  %s  %s", number, report.Plain(finding.Key())))
	}
	if len(choices) == 0 {
		return nil, nil
	}
	return nil, errors.New("name one finding, by its number or its key:\n" + strings.Join(choices, "\n"))
}
