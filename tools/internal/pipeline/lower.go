package pipeline

import (
	"encoding/json"
	"fmt"
	"os"

	"rules_hunt/tools/internal/osprey"
	"rules_hunt/tools/internal/outdir"
)

// LowerOptions name the files that Lower writes.
type LowerOptions struct {
	osprey.Options
	Out     string // the module, as LLVM text
	SideOut string // the side file, which Report reads; optional
}

// Lower compiles a program from osprey.Check. It uses no tool. A hunt needs it twice, with options
// that differ only in Mode: Symbolic for Link, and Replay for BuildNative.
func Lower(program *osprey.Program, opts LowerOptions) (*osprey.Side, error) {
	lowered, err := program.Lower(opts.Options)
	if err != nil {
		return nil, err
	}
	if err := outdir.WriteFile(opts.Out, lowered.IR); err != nil {
		return nil, err
	}
	if opts.SideOut == "" {
		return &lowered.Side, nil
	}
	side, err := json.MarshalIndent(&lowered.Side, "", "  ")
	if err != nil {
		return nil, err
	}
	return &lowered.Side, outdir.WriteFile(opts.SideOut, side)
}

// ReadSide loads the side file that Lower wrote.
func ReadSide(path string) (*osprey.Side, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var side osprey.Side
	if err := json.Unmarshal(data, &side); err != nil {
		return nil, fmt.Errorf("%s is not a side file: %w", path, err)
	}
	return &side, nil
}
