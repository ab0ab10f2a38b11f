package pipeline

import (
	"fmt"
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
			CollectionSize: side.CollectionSize, RecursionDepth: side.Depth, Requests: side.Requests,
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

// LinkLibraries adds the system's libraries that an Osprey program names. One that is missing is an
// error, unless the code has units of its own, which may stand in for it.
func (c *Code) LinkLibraries(links []osprey.Link) error {
	var folders []string
	for _, link := range links {
		if link.Folder {
			folders = append(folders, link.Value)
		}
	}
	hasUnits := len(c.Units) > 0
	for _, link := range hostLibraries(links) {
		if path := findLibrary(link.Value, append(folders, systemLibraryFolders...)); path != "" {
			c.Units = append(c.Units, Unit{Machine: path, Archived: true})
		} else if !hasUnits {
			return fmt.Errorf("%s: `@link: %s` names a library that is in no `@linkdir` folder and not on this system", link.Pos, link.Value)
		}
	}
	return nil
}

// RefuseLibraries is for a hermetic build with no C code, which nothing could give the libraries.
func RefuseLibraries(links []osprey.Link) error {
	wanted := hostLibraries(links)
	if len(wanted) == 0 {
		return nil
	}
	return fmt.Errorf("%s: a rule does not link the system's libraries, as `@link: %s` asks; add a cc_library for it to deps", wanted[0].Pos, wanted[0].Value)
}

// hostLibraries leaves out the folders, and the libraries that every build has.
func hostLibraries(links []osprey.Link) []osprey.Link {
	return slices.DeleteFunc(slices.Clone(links), func(link osprey.Link) bool { return link.Folder || slices.Contains(ownLibraries, link.Value) })
}
