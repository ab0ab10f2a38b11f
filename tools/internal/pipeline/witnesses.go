package pipeline

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"rules_hunt/tools/internal/ktest"
	"rules_hunt/tools/internal/outcome"
	"rules_hunt/tools/internal/report"
	"rules_hunt/tools/internal/spelling"
	"rules_hunt/tools/internal/witness"
)

// judged is a finding with the witness that shows it.
type judged struct {
	report.Finding
	values *ktest.Test // nil if the file cannot be used, which ReplayDetail then says
	cost   witness.Cost
}

// load reads the witness's inputs. A file that cannot be used leaves them absent, never empty.
func (c *judged) load(path string) {
	values, err := ktest.Read(path)
	var env *witness.Environment
	if err == nil {
		spelling.Complete(values)
		env, err = witness.Decode(values)
	}
	switch name := filepath.Base(path); {
	case errors.Is(err, fs.ErrNotExist):
		c.ReplayDetail = fmt.Sprintf("the witness %s is missing", name)
	case err != nil:
		c.ReplayDetail = fmt.Sprintf("the witness %s is corrupt: %s", name, strings.TrimPrefix(err.Error(), path+": "))
	default:
		c.values, c.cost = values, env.Cost(c.Class)
		env.Show(&c.Finding)
	}
}

// simpler orders the witnesses of one defect.
func simpler(a, b judged) int {
	switch {
	case (a.values == nil) == (b.values == nil):
		return a.cost.Compare(b.cost)
	case a.values == nil:
		return 1
	default:
		return -1
	}
}

// identity is the same for the paths to one defect.
func (c *judged) identity() string {
	if c.File == "" || !c.IsDefect() {
		return c.Key() + c.Message + c.Function // the place alone does not tell such entries apart
	}
	return c.Key()
}

// maxWitnesses is how many inputs are tried for one defect, in case the first does not reproduce.
const maxWitnesses = 6

// groupFaults returns the witnesses of each defect, the simplest first.
func groupFaults(faults []outcome.Fault) (defects [][]judged) {
	groups := map[string][]judged{}
	for _, fault := range faults {
		c := judged{Finding: report.Finding{
			Test:  strings.TrimSuffix(filepath.Base(fault.Witness), ".ktest"),
			Class: fault.Ending.Class(), Suffix: fault.Ending.Suffix(), Message: fault.Message,
			File: fault.File, Line: fault.Line, Column: fault.Column, Function: fault.Function,
			RuntimeFrame: fault.RuntimeFrame, Stack: fault.Stack, Access: fault.Access, Branches: fault.Branches,
			Replay: report.ReplaySkipped,
		}}
		c.load(fault.Witness)
		groups[c.identity()] = append(groups[c.identity()], c)
	}
	for _, identity := range slices.Sorted(maps.Keys(groups)) {
		group := groups[identity]
		slices.SortStableFunc(group, simpler)
		// Each round of a hunt may give the same witness again.
		group = slices.CompactFunc(group, func(a, b judged) bool { return cmp.Or(simpler(a, b), cmp.Compare(a.ReplayDetail, b.ReplayDetail)) == 0 })
		defects = append(defects, group[:min(len(group), maxWitnesses)])
	}
	return defects
}
