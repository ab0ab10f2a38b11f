package main

import (
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"rules_hunt/tools/internal/fuzz"
	"rules_hunt/tools/internal/report"
)

// fidelity compares our verdicts on a corpus with those of the target built without our driver.
type fidelity struct {
	Fault         string        `json:"fault,omitempty"`
	Inputs        int           `json:"inputs"`
	Agreed        int           `json:"agreed"`
	NotCovered    int           `json:"notCovered"`
	OriginalFails int           `json:"originalFails"`
	NativeFails   int           `json:"nativeFails"`
	EngineFails   int           `json:"engineFails"`
	Disagreements []*comparison `json:"disagreements"`

	flags []string // plant the fault
}

func defineFidelity(flags *pflag.FlagSet) action {
	t := &trial{}
	t.define(flags)
	corpus := flags.StringArray("corpus", nil, "compare on the raw inputs in `DIR` (repeatable)")
	faults := flags.StringArray("fault", nil, "compare again with one change to the sources, `FILE|OLD|NEW` (repeatable)")
	interpreted := flags.Int("interp", -1, "run only the first `N` inputs under the engine")
	flags.Lookup("interp").DefValue = "all"
	return func(operands []string) (int, error) {
		if len(*corpus) == 0 {
			return 0, usageError("name the inputs with --corpus DIR")
		}
		inputs, err := fuzz.ReadInputs(*corpus)
		if err != nil {
			return 0, err
		}
		if len(inputs) == 0 {
			return 0, usageError("--corpus %s holds no input file", strings.Join(*corpus, ", "))
		}
		c, err := t.open(operands, inputs)
		if err != nil {
			return 0, err
		}
		if t.workspace, err = openWorkspace(); err != nil {
			return 0, err
		}
		defer t.close()
		results, err := t.plant(*faults)
		if err != nil {
			return 0, err
		}
		status := exitClean
		for _, result := range results {
			rows := comparisons(inputs)
			for i, row := range rows {
				if row.Original = (&fuzz.Verdict{}); *interpreted < 0 || i < *interpreted {
					row.Engine = &fuzz.Verdict{}
				}
			}
			if err := t.compare(c, rows, result.flags...); err != nil {
				return 0, err
			}
			if result.count(rows); len(result.Disagreements) > 0 {
				status = exitFault
			}
			if !t.json {
				result.print()
			}
		}
		if t.json {
			return status, printJSON(results)
		}
		return status, nil
	}
}

// plant prepares the unmodified target's comparison and each fault's, before any time is spent.
func (t *trial) plant(faults []string) ([]*fidelity, error) {
	results := []*fidelity{{}}
	for _, text := range faults {
		fault, err := fuzz.ParseFault(text)
		if err != nil {
			return nil, err
		}
		flags, err := fault.Plant(t.newPath("fault"))
		if err != nil {
			return nil, err
		}
		results = append(results, &fidelity{Fault: text, flags: flags})
	}
	return results, nil
}

func (f *fidelity) count(rows []*comparison) {
	f.Inputs, f.Disagreements = len(rows), []*comparison{}
	for _, row := range rows {
		seen := map[fuzz.Result]bool{}
		for fails, verdict := range map[*int]*fuzz.Verdict{&f.OriginalFails: row.Original, &f.NativeFails: &row.Native, &f.EngineFails: row.Engine} {
			if verdict != nil {
				if seen[verdict.Result] = true; verdict.Result == fuzz.Fail {
					*fails++
				}
			}
		}
		switch {
		case seen[fuzz.Pass] && seen[fuzz.Fail]:
			f.Disagreements = append(f.Disagreements, row)
		case seen[fuzz.NotCovered]:
			f.NotCovered++
		default:
			f.Agreed++
		}
	}
}

func (f *fidelity) print() {
	title := "unmodified"
	if f.Fault != "" {
		title = "with the fault " + report.Plain(f.Fault)
	}
	fmt.Printf("%s: %d inputs, %d agree, %d disagree, %d not covered; failures: original %d, native %d, engine %d\n",
		title, f.Inputs, f.Agreed, len(f.Disagreements), f.NotCovered, f.OriginalFails, f.NativeFails, f.EngineFails)
	for _, row := range f.Disagreements {
		fmt.Println(" ", row)
	}
}
