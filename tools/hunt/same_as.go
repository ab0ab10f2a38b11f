package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"rules_hunt/tools/internal/cfn"
	"rules_hunt/tools/internal/ktest"
	"rules_hunt/tools/internal/osprey"
	"rules_hunt/tools/internal/pipeline"
	"rules_hunt/tools/internal/report"
	"rules_hunt/tools/internal/same"
	"rules_hunt/tools/internal/selection"
)

// oldTree gives the old version as a whole tree, if --same-as names a revision or a folder that is no Osprey project.
func (w *workspace) oldTree(sameAs []string) (*same.Tree, error) {
	for _, old := range sameAs {
		revision, isRevision := strings.CutPrefix(old, "git:")
		_, noProject := os.Stat(filepath.Join(old, "osprey.toml"))
		switch {
		case !isRevision && (!isFolder(old) || noProject == nil):
		case len(sameAs) > 1:
			return nil, usageError("--same-as %s names a whole version, so give no other --same-as", old)
		case isRevision:
			return same.Checkout(w.ctx, revision, w.newPath("old"))
		default:
			return same.Folder(old)
		}
	}
	return nil, nil
}

// oldVersion compiles the old sources with the same flags. A new source serves the old version too,
// if that needs something which only it defines.
func (w *workspace) oldVersion(c *cProgram, latest cfn.Version, sameAs, flags []string) (*cfn.Version, error) {
	tree, err := w.oldTree(sameAs)
	if err != nil {
		return nil, err
	}
	old := &cfn.Version{Code: pipeline.Code{LinkFlags: latest.Code.LinkFlags}}
	if tree == nil {
		p, err := newProgram(sameAs)
		if err != nil {
			return nil, err
		} else if p.language != languageC {
			return nil, usageError("--same-as %s is not a C or C++ source, as the program is", p.name)
		}
		if old.Code, err = w.compile(&c.build, sameAs, flags); err != nil {
			return nil, err
		}
		old.Own, old.Code.Units = p.files[languageC], old.Code.Units[:len(sameAs)]
	} else if old.Code.Units, err = tree.Units(latest.Code.Units); err != nil {
		return nil, err
	} else {
		for _, unit := range old.Code.Units {
			if !unit.Archived {
				old.Own = append(old.Own, unit.Source)
			}
		}
		if _, err := old.Code.Compile(w.ctx, w.tools, w.newPath("compiled")); err != nil {
			return nil, fmt.Errorf("the old version does not compile:\n%s", err.Error())
		}
	}
	for _, unit := range latest.Code.Units {
		// A tree's own version of a file is the only one, and so is a file that was given in place of the first.
		isReplaced := tree != nil && tree.Has(cmp.Or(unit.Source, unit.Machine)) || tree == nil && unit.Source == c.sources[0]
		if !isReplaced && !slices.Contains(old.Own, unit.Source) {
			unit.Archived = true
			old.Code.Units = append(old.Code.Units, unit)
		}
	}
	return old, nil
}

// oldOsprey loads the old version of an Osprey program. It shares the C dependencies unless it has its own.
func (w *workspace) oldOsprey(latest *program, s *shape, operands []string) (*ospreyProgram, error) {
	tree, err := w.oldTree(s.sameAs)
	if err != nil {
		return nil, err
	}
	paths := s.sameAs
	if tree != nil {
		if !tree.Has(operands[0]) {
			return nil, fmt.Errorf("%s has no %s", s.sameAs[0], operands[0])
		}
		paths = nil
		for _, operand := range slices.DeleteFunc(slices.Clone(operands), func(path string) bool { return !tree.Has(path) }) {
			paths = append(paths, tree.Path(operand))
		}
	}
	p, err := newProgram(paths)
	if err != nil {
		return nil, err
	} else if p.language != languageOsprey {
		return nil, usageError("--same-as %s is not an Osprey program, as the other is", p.name)
	}
	if p.library = latest.library; len(p.linked()) == 0 {
		for _, kind := range []language{languageC, languageLLVM, languageMachine} {
			p.files[kind] = latest.files[kind]
		}
	}
	return w.loadOsprey(p, s)
}

// ospreyComparison is the functions of two versions of an Osprey program.
func (w *workspace) ospreyComparison(p *program, s *shape, operands []string) ([]selection.Function, functionBuilder, error) {
	p.library = true
	latest, err := w.loadOsprey(p, s)
	if err != nil {
		return nil, nil, err
	}
	old, err := w.oldOsprey(p, s, operands)
	if err != nil {
		return nil, nil, err
	}
	version := func(p *ospreyProgram) same.OspreyVersion {
		return same.OspreyVersion{Program: p.Program, Module: pipeline.Module{Code: p.dependencies, Setting: p.setting, InputBytes: s.inputBytes}}
	}
	versions := &same.Osprey{Old: version(old), New: version(latest), Options: s.lowering(osprey.Symbolic)}
	return versions.Functions(), func(names []string) (pipeline.Program, []pipeline.Program, error) {
		if err := versions.Build(w.ctx, w.tools, names, w.newPath("versions")); err != nil {
			return nil, nil, err
		}
		whole, each := versions.Programs()
		return whole, each, nil
	}, nil
}

func compareOsprey(h *hunt) (*report.Report, error) {
	h.allowUndefined, h.lengthGiven, h.allFns = true, true, len(h.fns.Only) == 0
	all, build, err := h.ospreyComparison(h.program, &h.shape, h.flags.Args())
	if err != nil {
		return nil, err
	}
	return h.chosenFunctions(all, build)
}

// runBoth shows what each version does with a witness.
func (r *nativeRun) runBoth(replayer *pipeline.Replayer, witness *ktest.Test) (int, error) {
	if differs, err := same.Show(r.ctx, replayer, report.Class(r.class), witness, os.Stdout); err != nil || !differs {
		return exitClean, err
	}
	return exitFault, nil
}
