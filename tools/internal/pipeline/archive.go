package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"rules_hunt/tools/internal/toolchain"
)

// member is a module, an object, or one object of an archive.
type member struct {
	unit           int
	defines, needs []string
	linked         bool
}

// Resolve keeps the units that a linker would take, given that the program starts from the first
// of starts that is defined, and also calls the roots. It returns the symbols that only machine
// code defines. It uses llvm-nm.
func (c *Code) Resolve(ctx context.Context, tools toolchain.Toolchain, starts, roots []string) (foreign []string, err error) {
	if err := c.findLibraries(); err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(c.Units, func(unit Unit) bool { return unit.Archived || unit.Machine != "" }) {
		return nil, nil
	}
	members, err := c.readMembers(ctx, tools)
	if err != nil {
		return nil, err
	}
	r := newResolver(members, c.Wrapped(), starts)
	r.link(slices.DeleteFunc(slices.Clone(members), func(m *member) bool { return c.Units[m.unit].Archived })...)
	if at := slices.IndexFunc(starts, func(name string) bool { return r.defined[name] || r.offered[name] != nil }); at >= 0 {
		roots = append([]string{starts[at]}, roots...)
	}
	r.link(&member{needs: roots})

	taken, inMachineCode := map[int]bool{}, map[string]bool{}
	for _, m := range members {
		taken[m.unit] = taken[m.unit] || m.linked
		for _, name := range m.defines {
			if m.linked && c.Units[m.unit].Machine != "" && r.needed[name] {
				inMachineCode[name] = true
			}
		}
	}
	var kept []Unit
	for i, unit := range c.Units {
		if unit.Archived = unit.Archived && unit.Machine != ""; taken[i] || !c.Units[i].Archived || unit.Machine != "" {
			kept = append(kept, unit)
		}
	}
	c.Units = kept
	return slices.Sorted(maps.Keys(inMachineCode)), nil
}

// NeededBy is the code that a linker would take for a module that has no C source.
func (c Code) NeededBy(ctx context.Context, tools toolchain.Toolchain, module string) (Code, error) {
	c.Units = append([]Unit{{Bitcode: module}}, c.Units...)
	_, err := c.Resolve(ctx, tools, nil, nil)
	c.Units = c.Units[1:]
	return c, err
}

// resolver follows needs into archived members. As in lld, the first that offers a symbol is taken.
type resolver struct {
	offered         map[string]*member
	defined, needed map[string]bool
	wrapped         map[string]string
}

func newResolver(members []*member, wrapped, starts []string) *resolver {
	r := &resolver{offered: map[string]*member{}, defined: map[string]bool{}, needed: map[string]bool{}, wrapped: map[string]string{}}
	for _, name := range wrapped {
		r.wrapped[name], r.wrapped["__real_"+name] = "__wrap_"+name, name
	}
	// Among all the sources of a project are those of its other programs, with stand-ins of their own.
	for _, ofProgram := range []bool{false, true} {
		for _, m := range members {
			if slices.ContainsFunc(starts, func(name string) bool { return slices.Contains(m.defines, name) }) != ofProgram {
				continue
			}
			for _, name := range m.defines {
				r.offered[name] = cmp.Or(r.offered[name], m)
			}
		}
	}
	return r
}

// link takes the members, and all that they need.
func (r *resolver) link(members ...*member) {
	var needs []string
	take := func(m *member) {
		m.linked, needs = true, append(needs, m.needs...)
		for _, name := range m.defines {
			r.defined[name] = true
		}
	}
	for _, m := range members {
		take(m)
	}
	for i := 0; i < len(needs); i++ {
		name := cmp.Or(r.wrapped[needs[i]], needs[i])
		r.needed[name] = true
		if m := r.offered[name]; m != nil && !r.defined[name] {
			take(m)
		}
	}
}

// symbolLine is llvm-nm's "NAME TYPE VALUE SIZE", where a shared library's name may have a version.
var symbolLine = regexp.MustCompile(`^([^@ ]+)\S* (\S)( [-0-9a-f]*)*$`)

func (c *Code) readMembers(ctx context.Context, tools toolchain.Toolchain) ([]*member, error) {
	members := make([][]*member, len(c.Units))
	err := inParallel(ctx, len(c.Units), func(ctx context.Context, i int) (err error) {
		members[i], err = readMembers(ctx, tools, c.Units[i], i)
		return err
	})
	return slices.Concat(members...), err
}

func readMembers(ctx context.Context, tools toolchain.Toolchain, unit Unit, index int) ([]*member, error) {
	path := cmp.Or(unit.Machine, unit.Bitcode)
	nm := invocation{tool: "llvm-nm", args: []string{"--extern-only", "--format=posix", "--quiet", operand(path)}}
	if sharedLibrary.MatchString(path) {
		nm.args = append(nm.args, "--dynamic")
	} else if filepath.Ext(path) == ".ll" {
		var err error
		if nm.stdin, err = (invocation{tool: "opt", args: []string{"-mtriple=" + Triple, "-o", "-", operand(path)}}).run(ctx, tools); err != nil {
			return nil, blameProgram(err)
		}
		nm.args[len(nm.args)-1] = "-"
	}
	listing, err := nm.run(ctx, tools)
	if err != nil {
		return nil, fmt.Errorf("cannot read the symbols of %s: %w", path, err)
	}
	members := []*member{{unit: index}}
	for line := range strings.Lines(string(listing)) {
		line, last := strings.TrimRight(line, " \n"), members[len(members)-1]
		switch match := symbolLine.FindStringSubmatch(line); {
		case strings.HasSuffix(line, ":"):
			members = append(members, &member{unit: index})
		case match == nil || match[2] == "w" || match[2] == "v": // a weak need takes no member
		case match[2] == "U":
			last.needs = append(last.needs, match[1])
		default:
			last.defines = append(last.defines, match[1])
		}
	}
	return members, nil
}
