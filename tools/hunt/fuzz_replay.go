package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/spf13/pflag"
	"golang.org/x/sync/errgroup"

	"rules_hunt/tools/internal/fuzz"
	"rules_hunt/tools/internal/fuzzimport"
	"rules_hunt/tools/internal/pipeline"
	"rules_hunt/tools/internal/report"
)

// trial runs given inputs on a C target, for the replay and fidelity commands.
type trial struct {
	*workspace
	shape
	fuzzimport.Options
	flags                *pflag.FlagSet
	allowUndefined, json bool
}

func (t *trial) define(flags *pflag.FlagSet) {
	t.flags = flags
	defineInputBytes(flags, &t.inputBytes)
	flags.Lookup("input-bytes").DefValue = "the driver's, or the longest input"
	defineEngine(flags, &t.engine)
	t.Flags(flags)
	t.build.define(flags)
	defineAllowUndefined(flags, &t.allowUndefined)
	flags.BoolVar(&t.json, "json", false, "print the results as JSON")
}

// open resolves a target, a driver, or a driver's name.
func (t *trial) open(operands []string, inputs []fuzz.Input) (*cProgram, error) {
	if len(operands) > 0 && filepath.Ext(operands[0]) == "" {
		for _, ending := range []string{".c", "_driver.c"} {
			if _, err := os.Stat(filepath.Join(defaultHarnessFolder, operands[0]+ending)); err == nil {
				operands[0] = filepath.Join(defaultHarnessFolder, operands[0]+ending)
				break
			}
		}
	}
	p, err := newProgram(operands)
	if err != nil {
		return nil, err
	}
	if !t.flags.Changed("input-bytes") {
		for _, input := range inputs {
			t.inputBytes = min(max(t.inputBytes, len(input.Bytes)), pipeline.MaxInputBytes)
		}
	}
	if err := t.checkEngineAndInput(); err != nil {
		return nil, err
	}
	return newCProgram(p, t.Options, &t.shape, t.flags)
}

// comparison is what each side made of one input, or of one sequence.
type comparison struct {
	Input    string        `json:"input"`
	Native   fuzz.Verdict  `json:"native"`
	Engine   *fuzz.Verdict `json:"engine,omitempty"`
	Original *fuzz.Verdict `json:"original,omitempty"`

	calls [][]byte
}

func (c *comparison) String() string {
	text := fmt.Sprintf("%s: native %s", report.Plain(c.Input), c.Native)
	if c.Engine != nil {
		text += "; engine " + c.Engine.String()
	}
	if c.Original != nil {
		text += "; original " + c.Original.String()
	}
	return text
}

func comparisons(inputs []fuzz.Input) []*comparison {
	var rows []*comparison
	for _, input := range inputs {
		rows = append(rows, &comparison{Input: input.Path, calls: [][]byte{input.Bytes}})
	}
	return rows
}

// engineTime bounds the engine's run on one input.
const engineTime = time.Minute

// compare fills in each row: Native always, and the other verdicts where the row has room for them.
func (t *trial) compare(c *cProgram, rows []*comparison, flags ...string) error {
	imported, err := t.importC(c, flags...)
	if err != nil {
		return err
	}
	if imported.Plan.Channel == fuzzimport.Own {
		return fmt.Errorf("%s takes no input that a file could hold; for a .ktest, use `hunt run --witness`", imported.Plan.Start.File)
	}
	runner := fuzz.Runner{Target: imported, Tools: t.tools, Replayer: imported.Replayer(t.tools)}
	defer runner.Replayer.Close()
	runner.Search = pipeline.HuntOptions{Engine: c.engine, MaxTime: engineTime}
	if runner.Search.Module, err = t.linkC(imported, t.allowUndefined); err != nil {
		return err
	}
	var original *fuzz.Original
	if rows[0].Original != nil {
		if original, err = imported.BuildOriginal(t.ctx, t.tools, t.newPath("original")); err != nil {
			return err
		}
	}
	// Built first, so that one input's failure does not cancel the build that all share.
	if _, err := runner.Replayer.Binary(t.ctx, pipeline.ForAddress); err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(t.ctx)
	group.SetLimit(runtime.NumCPU())
	for _, row := range rows {
		group.Go(func() (err error) {
			row.Native, err = runner.Native(ctx, row.calls...)
			if err == nil && row.Engine != nil {
				*row.Engine, err = runner.Engine(ctx, row.calls...)
			}
			if err == nil && row.Original != nil {
				*row.Original, err = original.Run(ctx, row.calls...)
			}
			return err
		})
	}
	return group.Wait()
}

func printJSON[T any](value T) error {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

func defineReplay(flags *pflag.FlagSet) action {
	t := &trial{}
	t.define(flags)
	withOriginal := flags.Bool("orig", false, "also run the unmodified target under libFuzzer, ASan and UBSan")
	sequence := flags.Bool("sequence", false, "give the files to one process, a call for each (see --stateful)")
	withEngine := flags.Bool("interp", true, "also run under the engine")
	return func(operands []string) (int, error) {
		sources := 1
		for sources < len(operands)-1 && filepath.Ext(operands[sources]) == ".c" {
			sources++
		}
		if len(operands) <= sources {
			return 0, usageError("name a target or its driver, and then the input files")
		}
		inputs, err := fuzz.ReadInputs(operands[sources:])
		if err != nil {
			return 0, err
		}
		if len(inputs) == 0 {
			return 0, usageError("%s holds no input file", strings.Join(operands[sources:], ", "))
		}
		c, err := t.open(operands[:sources], inputs)
		if err != nil {
			return 0, err
		}
		rows := comparisons(inputs)
		if *sequence {
			for _, row := range rows[1:] {
				rows[0].Input, rows[0].calls = rows[0].Input+", "+row.Input, append(rows[0].calls, row.calls...)
			}
			rows = rows[:1]
		}
		for _, row := range rows {
			if *withEngine {
				row.Engine = &fuzz.Verdict{}
			}
			if *withOriginal {
				row.Original = &fuzz.Verdict{}
			}
		}
		if t.workspace, err = openWorkspace(); err != nil {
			return 0, err
		}
		defer t.close()
		if err := t.compare(c, rows); err != nil {
			return 0, err
		}
		return t.printReplays(rows)
	}
}

func (t *trial) printReplays(rows []*comparison) (int, error) {
	status := exitClean
	for _, row := range rows {
		for _, verdict := range []*fuzz.Verdict{&row.Native, row.Engine, row.Original} {
			if verdict != nil && verdict.Result == fuzz.Fail {
				status = exitFault
			}
		}
		if !t.json {
			fmt.Println(row)
		}
	}
	if t.json {
		return status, printJSON(rows)
	}
	return status, nil
}
