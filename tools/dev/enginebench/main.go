// Enginebench runs the built-in engine and KLEE on the same modules and prints a table.
//
//	enginebench [flags] [PROGRAM.c ...]
//
// Without programs it runs the workloads of tests/bench. KLEE is taken at its
// best for each. The exit status is 1 if the engines disagree about the errors.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"github.com/spf13/pflag"

	"rules_hunt/tests/bench"
	"rules_hunt/tools/dev/rig"
)

var (
	only     = pflag.String("only", "", "run the programs whose names match this expression")
	runs     = pflag.Int("runs", 3, "take the fastest of this many runs, for both engines")
	limit    = pflag.Duration("limit", 2*time.Minute, "the time limit of one run")
	extra    = pflag.StringArray("symex-flag", nil, "a further flag for the built-in engine")
	scaling  = pflag.Bool("scaling", false, "measure the interpreter, two workers and a million paths instead")
	peerFile = pflag.String("klee-results", "", "keep KLEE's results in this file and reuse them; for tuning, not for publishing")
)

var errDisagree = errors.New("the engines disagree, or a run was incomplete")

func main() {
	pflag.Parse()
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "enginebench:", err)
		if errors.Is(err, errDisagree) {
			os.Exit(1)
		}
		os.Exit(2)
	}
}

func run() error {
	wanted, err := regexp.Compile(*only)
	if err != nil {
		return fmt.Errorf("--only: %w", err)
	}
	tools, err := rig.New()
	if err != nil {
		return err
	}
	if err := tools.NeedKLEE(); err != nil {
		return err
	}
	if dir := os.Getenv("BUILD_WORKING_DIRECTORY"); dir != "" {
		if err := os.Chdir(dir); err != nil {
			return err
		}
	}
	scratch, err := os.MkdirTemp("", "enginebench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	programs := pflag.Args()
	if len(programs) == 0 || *scaling {
		if programs, err = bench.Unpack(scratch); err != nil {
			return err
		}
	}
	c := contest{Rig: tools, scratch: scratch, peers: map[string]peer{}}
	if *scaling {
		return c.scale()
	}
	if err := c.loadPeers(); err != nil {
		return err
	}
	var results table
	for _, program := range programs {
		if !wanted.MatchString(filepath.Base(program)) {
			continue
		}
		row, err := c.compare(program)
		if err != nil {
			return fmt.Errorf("%s: %w", filepath.Base(program), err)
		}
		results.add(row)
	}
	return results.finish()
}

func (c *contest) loadPeers() error {
	text, err := os.ReadFile(*peerFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return json.Unmarshal(text, &c.peers)
}

func (c *contest) savePeers() error {
	text, err := json.Marshal(c.peers)
	if err != nil || *peerFile == "" {
		return err
	}
	return os.WriteFile(*peerFile, text, 0o644)
}
