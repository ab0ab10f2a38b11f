package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"rules_hunt/tools/dev/rig"
)

var commonFlags = []string{"--search=dfs", "--only-output-states-covering-new"}

type setting struct {
	Name  string
	Flags []string
}

// The plain setting is first: it gives the errors, and a time to beat for one that may never finish.
var kleeSettings = []setting{
	{"STP", []string{"--solver-backend=stp", "--use-forked-solver=false"}},
	{"STP, optimize", []string{"--solver-backend=stp", "--use-forked-solver=false", "--optimize"}},
	{"Z3", []string{"--solver-backend=z3"}},
}

// peer is KLEE at its best.
type peer struct {
	rig.Outcome
	Setting setting
	Plain   []string // the errors without --optimize, which moves lines and can remove defects
}

type contest struct {
	rig.Rig
	scratch string
	peers   map[string]peer
}

func (c *contest) compare(program string) (row, error) {
	r := row{name: filepath.Base(program)}
	if err := c.Bitcode(c.module(), program); err != nil {
		return r, err
	}
	var known bool
	var err error
	if r.klee, known = c.peers[r.name]; !known {
		if r.klee, err = c.bestKLEE(); err != nil {
			return r, err
		}
	}
	// The engines take turns, so that a busy moment of the machine touches both.
	for run := range max(*runs, 1) {
		ours, err := c.explore(false, append([]string{"--workers=1"}, *extra...), *limit)
		if err != nil {
			return r, err
		}
		if run == 0 || ours.Time < r.symex.Time {
			r.symex = ours
		}
		if !known && run > 0 {
			if again, err := c.explore(true, r.klee.Setting.Flags, r.klee.Time); err == nil && again.Time < r.klee.Time {
				r.klee.Outcome = again
			}
		}
	}
	c.peers[r.name] = r.klee
	return r, c.savePeers()
}

func (c *contest) module() string { return filepath.Join(c.scratch, "module.bc") }

// bestKLEE tries each setting. Once the errors are known, a setting stops when it can no longer win.
func (c *contest) bestKLEE() (peer, error) {
	var best peer
	var plainKnown bool
	failure := rig.ErrTimeout
	for _, s := range kleeSettings {
		allowed := *limit
		if plainKnown {
			allowed = best.Time
		}
		outcome, err := c.explore(true, s.Flags, allowed)
		if err != nil {
			if !errors.Is(err, rig.ErrTimeout) {
				failure = err
				fmt.Fprintf(os.Stderr, "KLEE with %s failed: %v\n", s.Name, err)
			}
			continue
		}
		if !plainKnown {
			best.Plain, plainKnown = outcome.Errors, !slices.Contains(s.Flags, "--optimize")
		}
		if best.Time == 0 || outcome.Time < best.Time {
			best.Outcome, best.Setting = outcome, s
		}
	}
	if best.Time == 0 {
		return best, fmt.Errorf("KLEE finished under no setting: %w", failure)
	}
	return best, nil
}

func (c *contest) explore(klee bool, flags []string, allowed time.Duration) (rig.Outcome, error) {
	output := filepath.Join(c.scratch, "output")
	defer os.RemoveAll(output)
	return c.Explore(rig.Job{KLEE: klee, Module: c.module(), Output: output, Flags: slices.Concat(commonFlags, flags), Limit: allowed})
}
