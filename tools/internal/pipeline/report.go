package pipeline

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/ianlancetaylor/demangle"
	"golang.org/x/sync/errgroup"

	"rules_hunt/tools/internal/finding"
	"rules_hunt/tools/internal/irtext"
	"rules_hunt/tools/internal/osprey"
	"rules_hunt/tools/internal/outdir"
	"rules_hunt/tools/internal/replay"
	"rules_hunt/tools/internal/report"
	"rules_hunt/tools/internal/toolchain"
)

// WitnessFolder is where, beside a report, its witnesses are saved.
const WitnessFolder = "witnesses"

// ReportOptions describe the last step of a hunt.
type ReportOptions struct {
	// Runs are the output folders of Hunt: one, or those of all shards. The hunt is exhausted only
	// if every one is.
	Runs []string
	// Head holds what only the caller knows: Program, Engine, InputBytes, the budget, and any
	// reason of its own why the hunt is incomplete.
	Head report.Report
	Side *osprey.Side // for an Osprey program
	// Replayer runs the findings natively. With none, each is marked as skipped.
	Replayer *Replayer
	// Dir is the report's folder, which gets each finding's witness under WitnessFolder; optional.
	Dir string
}

// Report reads the engine's output, replays each finding and decides the verdict. When ctx ends,
// the findings not yet replayed are marked as skipped. It uses llvm-symbolizer, and the tools of
// BuildNative if there is a finding and the Replayer has no binary yet.
func Report(ctx context.Context, opts ReportOptions) (*report.Report, error) {
	run, err := finding.Read(opts.Runs...)
	if err != nil {
		return nil, err
	}
	result := opts.Head
	result.Version = report.Version
	result.Explored, result.Coverage, result.Progress = run.Explored, run.Coverage, run.Progress
	result.Waiting = run.Waiting
	result.Incomplete = slices.Concat(result.Incomplete, run.Incomplete)
	describeBounds(&result, opts.Side)
	if run.Explored.Completed == 0 && len(run.Defects) == 0 && len(result.Incomplete) == 0 {
		result.Incomplete = []report.Incomplete{{
			Reason: "no input within the bounds meets the preconditions",
			Hint:   "check the calls of assume, or raise --input-bytes, --collection-size or --depth",
		}}
	}

	chosen := make([]finding.Witness, len(run.Defects))
	var group errgroup.Group
	group.SetLimit(runtime.NumCPU())
	for i, witnesses := range run.Defects {
		group.Go(func() error {
			chosen[i] = opts.Replayer.confirm(ctx, witnesses)
			return nil
		})
	}
	_ = group.Wait() // confirm reports its failures in the finding
	for _, witness := range chosen {
		describeInSource(&witness, opts.Side)
		if err := saveWitness(&witness, opts.Dir); err != nil {
			return nil, err
		}
		result.Findings = append(result.Findings, witness.Finding)
	}
	result.Decide()
	return &result, nil
}

func describeBounds(result *report.Report, side *osprey.Side) {
	if side == nil {
		return
	}
	result.Dialect, result.Function = string(side.Dialect), side.Fn
	bounds := report.Bounds{
		CollectionSize: side.CollectionSize, RecursionDepth: side.Depth, Schedules: side.Schedules, OneSchedule: side.OneSchedule,
	}
	if bounds != (report.Bounds{}) {
		result.Bounds = &bounds
	}
	for _, reason := range side.Incomplete {
		result.Incomplete = append(result.Incomplete, report.Incomplete{Reason: reason})
	}
}

// describeInSource puts the program's own names in place of symbols, and adds the hunted call.
func describeInSource(witness *finding.Witness, side *osprey.Side) {
	witness.Function = sourceName(witness.Function, side)
	for i, frame := range witness.Stack {
		witness.Stack[i].Function = sourceName(frame.Function, side)
	}
	if side == nil || side.Fn == "" {
		return
	}
	witness.Entry = side.Fn
	if witness.Values == nil {
		return
	}
	var objects []osprey.Object
	for _, object := range witness.Values.Objects {
		objects = append(objects, osprey.Object(object))
	}
	// A path can fail before its arguments are built, and then there is no call to show.
	if call, err := side.Call(objects); err == nil {
		witness.Call = call.Source
		for _, argument := range call.Arguments {
			witness.Arguments = append(witness.Arguments, report.Argument(argument))
		}
	}
}

// sourceName allows for Link, which renumbers local symbols and renames a wrapped main.
func sourceName(symbol string, side *osprey.Side) string {
	base := irtext.BaseName(symbol)
	if side != nil {
		if name, ok := side.Functions[base]; ok {
			return name
		}
		var names []string
		for other, name := range side.Functions {
			if irtext.BaseName(other) == base {
				names = append(names, name)
			}
		}
		if len(names) > 0 {
			return slices.Min(names)
		}
	}
	return demangle.Filter(strings.TrimPrefix(base, "__real_"), demangle.NoParams)
}

// saveWitness names the file for its content, so that the parts of a merged report never collide.
func saveWitness(witness *finding.Witness, dir string) error {
	if dir == "" || witness.Values == nil {
		return nil
	}
	if err := os.MkdirAll(filepath.Join(dir, WitnessFolder), 0o755); err != nil {
		return err
	}
	data := witness.Values.Encode()
	name := fmt.Sprintf("%s-%d-%.8s.ktest", witness.Class, witness.Line, digest(witness.Key(), witness.Entry, string(data)))
	witness.Witness = WitnessFolder + "/" + name
	return outdir.WriteFile(filepath.Join(dir, witness.Witness), data)
}

// symbolizer is the tool that gives a native stack its lines.
func symbolizer(tools toolchain.Toolchain) string { return absolute(tools.Bin("llvm-symbolizer")) }

// confirm replays witnesses of one defect until one reproduces, and returns that one, or else the first.
func (r *Replayer) confirm(ctx context.Context, witnesses []finding.Witness) finding.Witness {
	for i := range witnesses {
		witness := &witnesses[i]
		witness.Replay, witness.ReplayDetail = r.verdict(ctx, witness)
		if witness.Replay == report.ReplayReproduced {
			return *witness
		}
	}
	return witnesses[0]
}

func (r *Replayer) verdict(ctx context.Context, witness *finding.Witness) (report.Replay, string) {
	switch {
	case witness.Values == nil:
		return report.ReplaySkipped, witness.Unreadable
	case !witness.IsDefect():
		return report.ReplaySkipped, "there is nothing to replay: the engine stopped at a gap in the model"
	case r == nil:
		return report.ReplaySkipped, "replay is turned off"
	}
	outcome, err := r.Run(ctx, witness.Class, replay.Options{Witness: witness.Values})
	if err != nil {
		return report.ReplaySkipped, err.Error()
	}
	// KLEE does not know where a leaked block was allocated, but the native run does.
	if failure := outcome.Failure(); witness.Class == report.ClassLeak && witness.File == "" && failure != nil {
		witness.PlaceAt(failure.First)
	}
	return outcome.Judge(&witness.Finding)
}
