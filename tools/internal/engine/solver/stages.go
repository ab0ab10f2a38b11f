package solver

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"rules_hunt/tools/internal/engine/expr"
)

// Stages is a set of the solver's methods. Without any of them it is slower, or knows less, but never wrong.
type Stages uint32

// StageNames lists the methods in the order in which they are tried.
func StageNames() []string { return slices.Clone(rungNames[:]) }

// ParseStages reads names from StageNames.
func ParseStages(names ...string) (stages Stages, err error) {
	for _, name := range names {
		at := slices.Index(rungNames[:], name)
		if at < 0 {
			return 0, fmt.Errorf("the solver has no stage %q; it has %s", name, strings.Join(rungNames[:], ", "))
		}
		stages |= 1 << at
	}
	return stages, nil
}

func (s *Solver) uses(method rung) bool { return s.shared.without>>method&1 == 0 }

// A Query is a question that needed a search, as it is saved: can all roots hold?
type Query struct {
	Nodes   []expr.StoredNode `json:"nodes"`
	Roots   []int32           `json:"roots"`
	Domains []expr.ByteSet    `json:"domains"` // by input: a bit for each value that it may have
	Start   []byte            `json:"start"`   // by input: its value in the path's model
}

func (s *Solver) save(pr *problem) {
	line, _ := json.Marshal(Query{pr.Store(), pr.roots, pr.domains, pr.start}) // these types cannot fail
	s.shared.queries.Printf("%s", line)
}

// Answer searches as the run that saved the query did. TakeSteps then gives the cost.
func (s *Solver) Answer(q *Query) (Result, error) {
	nodes, err := expr.Restore(q.Nodes)
	if err != nil {
		return Unknown, err
	}
	pr := &s.problem
	pr.Reset()
	pr.roots, pr.domains, pr.start = pr.roots[:0], pr.domains[:0], pr.start[:0]
	for _, root := range q.Roots {
		switch {
		case root < 0 || int(root) >= len(nodes) || nodes[root].Width() != 1:
			return Unknown, fmt.Errorf("root %d is no condition", root)
		case !nodes[root].IsConst():
			pr.roots = append(pr.roots, pr.Add(nodes[root]))
		case nodes[root].Value() == 0:
			return Unsat, nil
		}
	}
	for _, at := range pr.Inputs {
		input := pr.Nodes[at].Aux()
		if input >= uint64(min(len(q.Domains), len(q.Start))) || q.Domains[input].IsEmpty() {
			return Unknown, fmt.Errorf("input %d has no values", input)
		}
		pr.domains, pr.start = append(pr.domains, q.Domains[input]), append(pr.start, nearestByte(&q.Domains[input], q.Start[input]))
	}
	pr.classify()
	a := s.decide(pr)
	s.counts[a.rung]++
	s.steps += a.steps + searchSteps*uint64(len(pr.Nodes))
	if a.rung == byCache { // a run is charged for a hit, so that hits cannot be observed
		s.steps -= a.steps
	}
	return a.result, nil
}
