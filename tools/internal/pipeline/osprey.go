package pipeline

import (
	"slices"

	"rules_hunt/tools/internal/irtext"
	"rules_hunt/tools/internal/ktest"
	"rules_hunt/tools/internal/osprey"
	"rules_hunt/tools/internal/report"
	"rules_hunt/tools/internal/toolchain"
)

// Osprey is the Program of a lowered Osprey entry.
type Osprey struct {
	Module // lowered in Symbolic mode, with the C dependencies as Code
	Side   *osprey.Side
	// NativeInputs gives the Inputs lowered in Replay mode, once a native build is needed.
	NativeInputs func() ([]string, error)
}

// LinkOptions implements Program.
func (o *Osprey) LinkOptions() LinkOptions {
	link := o.Module.LinkOptions()
	link.Runtime, link.Entry = OspreyRuntime, o.Side.Entry
	return link
}

// Replayer implements Program.
func (o *Osprey) Replayer(tools toolchain.Toolchain) *Replayer {
	return &Replayer{Tools: tools, Inputs: o.NativeInputs, Native: NativeOptions{Code: o.Code, Runtime: OspreyRuntime}, Setting: o.Setting}
}

// Scope implements Program.
func (o *Osprey) Scope() Scope {
	side := o.Side
	return Scope{
		Dialect: string(side.Dialect), Function: side.Fn, HasFunctions: true, Losses: side.Incomplete, Assumptions: side.Assumed,
		Bounds: report.Bounds{
			CollectionSize: side.CollectionSize, RecursionDepth: side.Depth,
			Schedules: side.Schedules, Switches: side.Switches, OneSchedule: side.OneSchedule,
		},
	}
}

// SourceName implements Program.
func (o *Osprey) SourceName(symbol string) string {
	base := irtext.BaseName(symbol)
	if name, ok := o.Side.Functions[base]; ok {
		return name
	}
	var names []string
	for other, name := range o.Side.Functions {
		if irtext.BaseName(other) == base {
			names = append(names, name)
		}
	}
	if len(names) > 0 {
		return slices.Min(names)
	}
	return o.Module.SourceName(symbol)
}

// Describe adds the hunted call, and what happened on the way to the finding.
func (o *Osprey) Describe(finding *report.Finding, witness *ktest.Test) ([][]byte, error) {
	if witness != nil {
		o.Side.Tell(finding, witness)
	}
	return nil, nil
}
