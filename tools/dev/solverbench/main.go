// Solverbench answers saved queries again, once with all of the solver's stages and once without each,
// and prints what each stage gains. Its figures are steps, so they are the same on every machine.
//
//	solverbench [--max-solver-steps N] FILE...
//
// Each file comes from `symex --save-queries`. It fails if two answers contradict each other.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/pflag"

	"rules_hunt/tools/internal/engine/solver"
	"rules_hunt/tools/internal/toolchain"
)

func main() {
	limit := pflag.Uint64("max-solver-steps", 8_000_000, "give up on a query after this many steps")
	pflag.Parse()
	tools, err := toolchain.FromEnv()
	if err == nil {
		err = compare(os.Stdout, solver.Config{Z3Library: tools.Z3, QueryLimit: *limit}, pflag.Args())
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "solverbench:", err)
		os.Exit(1)
	}
}

func compare(out io.Writer, config solver.Config, files []string) error {
	var queries []*solver.Query
	for _, file := range files {
		saved, err := read(file)
		if err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
		queries = append(queries, saved...)
	}
	if len(queries) == 0 {
		return errors.New("no queries; give files from symex --save-queries")
	}
	known := make([]solver.Result, len(queries))
	for i := range known {
		known[i] = solver.Unknown
	}
	fmt.Fprintf(out, "| Without | Steps for %d queries | Ratio | Unanswered |\n|---|---|---|---|\n", len(queries))
	var whole uint64
	for _, stages := range append([][]string{nil}, savedStages()...) {
		var err error
		if config.Without, err = solver.ParseStages(stages...); err != nil {
			return err
		}
		steps, open, err := answerAll(config, queries, known)
		if err != nil {
			return fmt.Errorf("without %v: %w", stages, err)
		}
		name := "nothing"
		if stages == nil {
			whole = steps
		} else {
			name = "`" + stages[0] + "`"
		}
		fmt.Fprintf(out, "| %s | %d | %.2f | %d |\n", name, steps, float64(steps)/float64(whole), open)
	}
	return nil
}

// savedStages leaves out the list of solutions, which belongs to a path and comes before any query.
func savedStages() (stages [][]string) {
	for _, name := range solver.StageNames()[1:] {
		stages = append(stages, []string{name})
	}
	return stages
}

// answerAll holds each answer against the known ones, and adds to them.
func answerAll(config solver.Config, queries []*solver.Query, known []solver.Result) (steps uint64, open int, err error) {
	shared := solver.NewShared(config)
	s := shared.NewSolver()
	for i, query := range queries {
		switch result, err := s.Answer(query); {
		case err != nil:
			return 0, 0, fmt.Errorf("query %d: %w", i+1, err)
		case result == solver.Unknown:
			open++
		case known[i] != solver.Unknown && known[i] != result:
			return 0, 0, fmt.Errorf("query %d is %v, and was %v", i+1, result, known[i])
		default:
			known[i] = result
		}
	}
	return s.TakeSteps(), open, shared.Err()
}

func read(path string) (queries []*solver.Query, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	for decoder := json.NewDecoder(file); decoder.More(); {
		query := new(solver.Query)
		if err := decoder.Decode(query); err != nil {
			return nil, err
		}
		queries = append(queries, query)
	}
	return queries, nil
}
