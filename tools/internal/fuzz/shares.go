package fuzz

// An arm is one of the three searches among which a hybrid hunt divides its budget.
type arm int

// The long one takes inputs past the bound, as the fuzzer does. Where two reach the same new code, the earlier gets the credit.
const (
	fuzzing arm = iota
	engineShort
	engineLong
	armCount
)

var (
	// leastShares keep each arm going, however little it gains. What they leave follows the gains.
	leastShares = [armCount]float64{fuzzing: 0.35, engineShort: 0.08, engineLong: 0.02}
	// idleGains divide that rest once nothing gains: the engine may yet finish.
	idleGains = [armCount]float64{fuzzing: 0.4, engineShort: 0.6}
)

// headStart favours libFuzzer for a turn after its first. Its true count of edges then would do so for many turns.
const headStart = 3

// gains holds the new edges that each arm has lately reached, for each unit of its share.
type gains [armCount]float64

// note takes the edges of a turn that had these shares. An earlier turn then counts half as much.
func (g *gains) note(edges [armCount]int, shares [armCount]float64) {
	for a := range armCount {
		if g[a] /= 2; shares[a] > 0 {
			g[a] += float64(edges[a]) / shares[a]
		}
	}
}

// shares add up to 1.
func (g *gains) shares() (shares [armCount]float64) {
	rest, total := 1.0, 0.0
	for a := range armCount {
		rest, total = rest-leastShares[a], total+g[a]+idleGains[a]
	}
	for a := range armCount {
		// The conversion keeps a compiler from fusing the two operations, which would change the last bit.
		shares[a] = leastShares[a] + float64(rest*(g[a]+idleGains[a])/total)
	}
	return shares
}
