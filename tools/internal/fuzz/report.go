package fuzz

import (
	"cmp"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"rules_hunt/tools/internal/finding"
	"rules_hunt/tools/internal/ktest"
	"rules_hunt/tools/internal/outdir"
	"rules_hunt/tools/internal/pipeline"
	"rules_hunt/tools/internal/replay"
	"rules_hunt/tools/internal/report"
)

// CorpusFolder is where, beside a report, the inputs that reach new code are saved.
const CorpusFolder = "corpus"

// Report is pipeline.Report for the folders of Target.Hunt: one, or one for each shard.
func (t *Target) Report(ctx context.Context, opts pipeline.ReportOptions) (*report.Report, error) {
	hunts, head := opts.Runs, opts.Head
	opts.Runs = nil
	var decisive []string
	outOfTime := false
	inputs, crashes := corpus{}, corpus{}
	for _, dir := range hunts {
		var stored summary
		if err := readJSON(filepath.Join(dir, summaryFile), &stored); err != nil {
			return nil, err
		}
		for _, run := range stored.Runs {
			opts.Runs = append(opts.Runs, filepath.Join(dir, run))
		}
		// Without a decisive run this is a folder with no summary, which counts as unfinished.
		decisive = append(decisive, filepath.Join(dir, stored.Decisive))
		outOfTime = outOfTime || stored.OutOfTime
		if stored.Warning != "" {
			stored.Fuzzing = cmp.Or(stored.Fuzzing, &report.Fuzzing{})
			stored.Fuzzing.Failure = stored.Warning
		}
		opts.Head.Fuzzing = cmp.Or(opts.Head.Fuzzing, stored.Fuzzing)
		for folder, set := range map[string]corpus{CorpusFolder: inputs, crashesFolder: crashes} {
			if err := set.addFiles(t.InputBytes, filepath.Join(dir, folder)); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return nil, err
			}
		}
	}
	result, err := pipeline.Report(ctx, opts)
	if err != nil {
		return nil, err
	}
	if err := t.judge(result, head, decisive, opts.Runs); err != nil {
		return nil, err
	}
	for i := range result.Incomplete {
		if reason := &result.Incomplete[i].Reason; outOfTime {
			*reason = strings.Replace(*reason, "--max-steps", "--max-time", 1)
		}
	}
	for _, name := range crashes.names() {
		if err := t.addCrash(ctx, result, crashes[name], opts); err != nil {
			return nil, err
		}
	}
	for i := range result.Findings {
		t.placeAtStart(&result.Findings[i])
		if err := t.saveInputs(&result.Findings[i], opts.Dir); err != nil {
			return nil, err
		}
	}
	if result.Fuzzing != nil {
		result.Fuzzing.Corpus = len(inputs)
	}
	result.Findings = report.Deduplicate(result.Findings)
	result.Decide()
	if opts.Dir == "" || len(inputs) == 0 {
		return result, nil
	}
	return result, inputs.write(filepath.Join(opts.Dir, CorpusFolder))
}

// judge takes the paths and the reasons for incompleteness from the decisive runs alone.
func (t *Target) judge(result *report.Report, head report.Report, decisive, all []string) error {
	last, err := finding.Read(decisive...)
	if err != nil {
		return err
	}
	result.Incomplete, result.Waiting = slices.Concat(head.Incomplete, last.Incomplete), last.Waiting
	result.Explored.Paths, result.Explored.Completed = last.Explored.Paths, last.Explored.Completed
	if t.Plan.Calls == 0 {
		result.Incomplete = append(result.Incomplete, report.Incomplete{
			Reason: "--stateful unbounded allows any number of calls", Hint: "give --stateful a number",
		})
	} else if t.Plan.Calls > 1 {
		result.Bounds = &report.Bounds{Calls: t.Plan.Calls}
	}
	if len(decisive) > 1 {
		return nil
	}
	// Rounds follow one another, so their plots are laid end to end.
	result.Progress = nil
	var before report.Progress
	for _, dir := range all {
		run, err := finding.Read(dir)
		if err != nil {
			return err
		}
		// The end of the time budget may have cut the last round very short.
		if len(result.Incomplete) > 0 && run.Explored.Paths > result.Explored.Paths {
			result.Explored.Paths, result.Explored.Completed = run.Explored.Paths, run.Explored.Completed
		}
		reached := before
		for _, point := range run.Progress {
			reached = report.Progress{Steps: before.Steps + point.Steps, Paths: before.Paths + point.Paths, Covered: max(reached.Covered, point.Covered)}
			result.Progress = append(result.Progress, reached)
		}
		before = reached
	}
	return nil
}

// addCrash reports an input that only libFuzzer saw fail, if it fails in a process of its own too.
// If not, it failed for the state that earlier inputs left behind.
func (t *Target) addCrash(ctx context.Context, result *report.Report, input []byte, opts pipeline.ReportOptions) error {
	unconfirmed := func(why string) error {
		result.Incomplete = append(result.Incomplete, report.Incomplete{
			Reason: fmt.Sprintf("libFuzzer saw the input %q fail, and the engine did not; %s", input, why),
		})
		return nil
	}
	if opts.Replayer == nil {
		return unconfirmed("replay is turned off")
	}
	witness := t.Plan.Witness(t.InputBytes, input)
	outcome, err := opts.Replayer.Run(ctx, report.ClassMemory, replay.Options{Witness: witness})
	if err != nil {
		return unconfirmed(err.Error())
	}
	f := report.Finding{Class: report.ClassHang, Message: "the target does not return"}
	if failure := outcome.Failure(); !outcome.TimedOut {
		if failure == nil || len(failure.Classes) == 0 {
			return nil
		}
		f.Class, f.Message = failure.Classes[len(failure.Classes)-1], failure.What
		f.PlaceAt(failure.First)
	}
	f.Suffix = "libfuzzer.err"
	if f.Replay, f.ReplayDetail = outcome.Judge(&f); f.Replay != report.ReplayReproduced {
		return unconfirmed(f.ReplayDetail)
	}
	environment, err := finding.Decode(witness)
	if err != nil {
		return err
	}
	f.Stdin, f.Files = string(environment.Stdin), environment.Files
	for _, value := range environment.Values {
		f.Inputs = append(f.Inputs, report.Input{Name: value.Name, Hex: hex.EncodeToString(value.Bytes)})
	}
	f.Witness = fmt.Sprintf("%s/%s-%d-%.8s.ktest", pipeline.WitnessFolder, f.Class, f.Line, inputName(input))
	result.Findings = append(result.Findings, f)
	return save(opts.Dir, f.Witness, witness.Encode())
}

// placeAtStart gives a failure of the driver's own checks the line of the entry.
func (t *Target) placeAtStart(f *report.Finding) {
	if start := t.Plan.Start; f.File == "" && f.Function == "" {
		f.File, f.Line, f.Function = start.File, start.Line, start.Function
	}
}

// saveInputs stores a finding's input as a file that libFuzzer can run.
func (t *Target) saveInputs(f *report.Finding, dir string) error {
	if dir == "" || f.Witness == "" || !f.IsDefect() {
		return nil
	}
	witness, err := ktest.Read(filepath.Join(dir, f.Witness))
	if err != nil {
		return err
	}
	inputs, err := t.Plan.Inputs(witness)
	if err != nil {
		return err
	}
	stem := strings.TrimSuffix(f.Witness, ".ktest")
	for call, input := range inputs {
		if f.InputFile = stem + ".input"; len(inputs) > 1 {
			f.InputFile += strconv.Itoa(call + 1)
		}
		if err := save(dir, f.InputFile, input); err != nil {
			return err
		}
	}
	return nil
}

func save(dir, name string, content []byte) error {
	if dir == "" {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755); err != nil {
		return err
	}
	return outdir.WriteFile(filepath.Join(dir, name), content)
}
