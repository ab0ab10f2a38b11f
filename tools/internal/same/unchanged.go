package same

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"rules_hunt/tools/internal/irtext"
	"rules_hunt/tools/internal/pipeline"
	"rules_hunt/tools/internal/toolchain"
)

// Test says whether all that the roots can reach is the same in both versions.
type Test func(roots ...string) bool

// Unchanged reads both versions' modules. Moved lines and new names of locals are no change. It uses llvm-link and opt.
func Unchanged(ctx context.Context, tools toolchain.Toolchain, old, latest pipeline.Module) (Test, error) {
	// Machine code cannot be read, so only the very same files are known to be unchanged.
	if !slices.Equal(machineCode(old.Code), machineCode(latest.Code)) {
		return func(...string) bool { return false }, nil
	}
	before, err := bare(ctx, tools, old.LinkOptions().Inputs)
	if err != nil {
		return nil, err
	}
	after, err := bare(ctx, tools, latest.LinkOptions().Inputs)
	if err != nil {
		return nil, err
	}
	return func(roots ...string) bool {
		text := reached(after, roots)
		return text != "" && text == reached(before, roots)
	}, nil
}

func machineCode(code pipeline.Code) (files []string) {
	for _, unit := range code.Units {
		if unit.Machine != "" {
			files = append(files, unit.Machine)
		}
	}
	return append(files, code.LinkFlags...)
}

var (
	attributeGroup = regexp.MustCompile(`^attributes (#\d+) = (.*)`)
	groupReference = regexp.MustCompile(`(?m) #\d+\b`)
	attachment     = regexp.MustCompile(`(?m)(,? ![\w.]+ !\d+)+( \{)?$`)
	// A check's record and an assertion's message hold their file and line.
	checkPlace  = regexp.MustCompile(`\{ ptr @\.src[.\d]*, i32 \d+, i32 \d+ \}`)
	assertPlace = regexp.MustCompile(`(@__assert_fail\([^,]*),[^)]*\)`)
)

func bare(ctx context.Context, tools toolchain.Toolchain, inputs []string) (*irtext.Module, error) {
	module, err := pipeline.Bare(ctx, tools, inputs)
	if err != nil {
		return nil, err
	}
	groups := map[string]string{}
	for _, line := range module.Trailer {
		if match := attributeGroup.FindStringSubmatch(line); match != nil {
			groups[" "+match[1]] = " " + match[2]
		}
	}
	module.Trailer = nil
	for _, s := range module.Symbols {
		switch {
		case s.Kind == irtext.Function:
			s.Text = assertPlace.ReplaceAllString(attachment.ReplaceAllString(s.Text, "$2"), "$1)")
			s.Text = groupReference.ReplaceAllStringFunc(s.Text, func(reference string) string { return groups[reference] + " " })
		case !strings.Contains(s.Text, ` c"`):
			s.Text = checkPlace.ReplaceAllString(attachment.ReplaceAllString(s.Text, ""), "{}")
		}
	}
	return module, nil
}

// reached prints what the roots reach. It is empty if one of them is not defined.
func reached(whole *irtext.Module, roots []string) string {
	if slices.ContainsFunc(roots, func(root string) bool { return whole.Lookup(root) == nil || !whole.Lookup(root).Defined }) {
		return ""
	}
	part := &irtext.Module{Types: slices.Clone(whole.Types), Symbols: whole.Symbols}
	part.Prune(append(slices.Clip(roots), "llvm.global_ctors", "llvm.global_dtors"), func(*irtext.Symbol) []string { return nil })
	for i, s := range part.Symbols {
		copied := *s
		part.Symbols[i] = &copied
	}
	part.Header = slices.DeleteFunc(slices.Clone(whole.Header), func(line string) bool { return !strings.HasPrefix(line, "module asm") })
	part.Canonicalize()
	return part.String()
}
