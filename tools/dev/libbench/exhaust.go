package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"time"

	"rules_hunt/tools/internal/fuzz"
	"rules_hunt/tools/internal/fuzzimport"
	"rules_hunt/tools/internal/outcome"
	"rules_hunt/tools/internal/pipeline"
)

// The flags with which each engine is tried, beside those of a hunt. Its best time counts.
var engineSettings = map[pipeline.Engine][][]string{
	pipeline.Builtin: {nil},
	pipeline.KLEE: {
		{"--search=dfs", "--solver-backend=stp", "--use-forked-solver=false"},
		{"--search=dfs", "--solver-backend=stp", "--use-forked-solver=false", "--optimize"},
		{"--search=dfs", "--solver-backend=z3"},
	},
}

type exhaustion struct {
	*outcome.Run
	took time.Duration
}

func (e exhaustion) losses() (kinds []string) {
	for _, loss := range e.Losses {
		kinds = append(kinds, string(loss.Kind))
	}
	return slices.Compact(slices.Sorted(slices.Values(kinds)))
}

// measureExhaustion prints the time that each engine takes for every path within a library's bound.
// The last of the times is the limit, and a run that leaves paths out shows why.
func (b *bench) measureExhaustion(libraries []library) error {
	printHeader("Library", "Bytes", "hunt (s)", "KLEE (s)", "Ratio", "Paths", "Left out")
	all := ratios{}
	for _, l := range slices.DeleteFunc(libraries, func(l library) bool { return l.Exhaust == 0 }) {
		var best [2]exhaustion
		for i, engine := range []pipeline.Engine{pipeline.Builtin, pipeline.KLEE} {
			var err error
			if best[i], err = b.exhaust(context.Background(), l, engine); err != nil {
				return fmt.Errorf("%s on %s: %w", l.Name, engine, err)
			}
		}
		ours, theirs := best[0], best[1]
		ratio := theirs.took.Seconds() / ours.took.Seconds()
		printRow(l.Name, fmt.Sprint(l.Exhaust), fmt.Sprintf("%.2f", ours.took.Seconds()), fmt.Sprintf("%.2f", theirs.took.Seconds()), fmt.Sprintf("%.1f", ratio),
			fmt.Sprint(ours.Counts.Paths, " / ", theirs.Counts.Paths), fmt.Sprint(ours.losses(), " / ", theirs.losses()))
		all[l.Aside] = append(all[l.Aside], ratio)
	}
	all.print()
	return nil
}

// exhaust times an engine's process alone, on the module that a hunt would give it.
func (b *bench) exhaust(ctx context.Context, l library, engine pipeline.Engine) (best exhaustion, err error) {
	opts := pipeline.HuntOptions{Engine: engine, Workers: 1, MaxTime: b.times[len(b.times)-1], Out: b.path(l, "exhaust")}
	if opts.Module, err = b.link(ctx, l, engine); err != nil {
		return best, err
	}
	for range b.runs {
		for _, opts.ExtraFlags = range engineSettings[engine] {
			if err := os.RemoveAll(opts.Out); err != nil {
				return best, err
			}
			start := time.Now()
			run, err := pipeline.Hunt(ctx, b.tools, opts)
			if err != nil && best.Run == nil {
				return best, err
			}
			// A setting counts only if it does not owe its speed to leaving more out.
			this := exhaustion{run, time.Since(start)}
			if best.Run == nil || err == nil && this.took < best.took && len(this.losses()) <= len(best.losses()) {
				best, opts.MaxTime = this, min(opts.MaxTime, this.took+time.Second)
			}
		}
	}
	return best, nil
}

func (b *bench) link(ctx context.Context, l library, engine pipeline.Engine) (module string, err error) {
	if err := os.MkdirAll(b.path(l, ""), 0o755); err != nil {
		return "", err
	}
	var code pipeline.Code
	for i, source := range l.Sources {
		unit := pipeline.Unit{Source: source, Dir: l.Dir, Flags: append([]string{pipeline.FuzzingMode}, l.Flags...), Bitcode: b.path(l, fmt.Sprint(i, ".bc"))}
		if _, err := os.Stat(unit.Bitcode); err != nil {
			if err := pipeline.CompileC(ctx, b.tools, pipeline.CompileOptions{Source: source, Dir: l.Dir, Flags: unit.Flags, Build: pipeline.ForEngine, Out: unit.Bitcode}); err != nil {
				return "", err
			}
		}
		code.Units = append(code.Units, unit)
	}
	target, err := fuzz.Import(ctx, b.tools, fuzz.ImportOptions{
		Code: code, Provenance: fuzzimport.Provenance{InputBytes: l.Exhaust}, Engine: engine, Out: b.path(l, "target"),
	})
	if err != nil {
		return "", err
	}
	link := target.LinkOptions()
	link.Out = b.path(l, string(engine)+".linked.bc")
	return link.Out, pipeline.Link(ctx, b.tools, link)
}
