package gazelle

import (
	"cmp"
	"log"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bazelbuild/bazel-gazelle/rule"

	"rules_hunt/tools/internal/osprey/project"
	"rules_hunt/tools/internal/osprey/syntax"
	"rules_hunt/tools/internal/regress"
)

// target is an Osprey rule that the package should have.
type target struct {
	kind, name string
	srcs       []string
	old        *rule.Rule // nil if it is new
	library    *target    // for a new hunt with no sources of its own, what it hunts
}

func (p *pkg) generateOsprey() {
	var targets []*target
	for _, r := range p.existing(kindLibrary, kindBinary, kindTest, kindHunt) {
		if !isPlainList(r, "srcs") {
			return // what a glob holds is unknown, so any new rule might take its files
		}
		targets = append(targets, &target{kind: kindOf(p.Config, r), name: r.Name(), srcs: p.surviving(r.AttrStrings("srcs")), old: r})
	}
	if p.settings.project != nil {
		targets = p.addProject(targets)
	}
	targets = p.addLooseFiles(targets)
	targets = p.addHunts(targets)
	for _, t := range targets {
		p.emitOsprey(t, targets)
	}
}

func (p *pkg) sourceOf(src string) *source { return p.source(filepath.Join(p.Dir, src)) }

func (p *pkg) folderName() string { return filepath.Base(cmp.Or(p.Rel, "root")) }

// addProject keeps each rule that holds the manifest in step with the project's files, or adds one.
func (p *pkg) addProject(targets []*target) []*target {
	srcs := []string{project.ManifestName}
	kind := kindLibrary
	for _, src := range p.settings.project.sources {
		if !p.inPackage(src) {
			log.Printf("%s: %s is outside the project's package; add it to `srcs` by its label", path.Join(p.Rel, project.ManifestName), src)
			continue
		}
		if srcs = append(srcs, src); p.sourceOf(src).entry || p.settings.project.manifest.Entry != "" {
			kind = kindBinary
		}
	}
	found := false
	for _, t := range targets {
		if slices.Contains(t.srcs, project.ManifestName) {
			t.srcs, found = union(t.srcs, srcs), true
		}
	}
	if found || len(srcs) == 1 {
		return targets
	}
	return append(targets, &target{kind: kind, name: p.newName(p.folderName()), srcs: srcs})
}

// inPackage reports whether no BUILD file stands between the package and src.
func (p *pkg) inPackage(src string) bool {
	if !filepath.IsLocal(src) {
		return false
	}
	for dir := filepath.Dir(src); dir != "."; dir = filepath.Dir(dir) {
		for _, name := range p.Config.ValidBuildFileNames {
			if info, err := os.Stat(filepath.Join(p.Dir, dir, name)); err == nil && !info.IsDir() {
				return false
			}
		}
	}
	return true
}

// addLooseFiles gives each entry file that no rule holds its own, and the other files to the library.
func (p *pkg) addLooseFiles(targets []*target) []*target {
	held := map[string]bool{}
	for _, t := range targets {
		for _, src := range t.srcs {
			held[strings.TrimPrefix(src, ":")] = held[strings.TrimPrefix(src, ":")] || t.kind != kindHunt
		}
	}
	var loose []string
	for _, file := range p.RegularFiles {
		switch {
		case !syntax.IsSource(file), held[file], p.settings.owned[path.Join(p.Rel, file)], strings.HasSuffix(file, regress.TestSuffix):
		case p.sourceOf(file).entry && isTestFile(file):
			targets = append(targets, &target{kind: kindTest, name: p.newName(strings.ReplaceAll(stem(file), ".", "_")), srcs: []string{file}})
		case p.sourceOf(file).entry:
			targets = append(targets, &target{kind: kindBinary, name: p.newName(stem(file)), srcs: []string{file}})
		case !p.sourceOf(file).broken: // a broken file may be an entry, so it waits until it parses
			loose = append(loose, file)
		}
	}
	if len(loose) == 0 {
		return targets
	}
	library := p.libraryIn(targets)
	if library == nil {
		name := p.folderName()
		if p.names[name] {
			name += "_lib"
		}
		library = &target{kind: kindLibrary, name: p.newName(name)}
		targets = slices.Insert(targets, 0, library)
	}
	library.srcs = union(library.srcs, loose)
	return targets
}

func isTestFile(file string) bool {
	return strings.HasSuffix(stem(file), "_test") || strings.HasSuffix(stem(file), ".test")
}

// libraryIn returns the library that takes new files: the one named after the folder, or the only one.
func (p *pkg) libraryIn(targets []*target) *target {
	libraries := slices.DeleteFunc(slices.Clone(targets), func(t *target) bool {
		return t.kind != kindLibrary || slices.Contains(t.srcs, project.ManifestName) || t.old != nil && t.old.ShouldKeep()
	})
	for _, t := range libraries {
		if len(libraries) == 1 || t.name == p.folderName() || t.name == p.folderName()+"_lib" {
			return t
		}
	}
	return nil
}

// addHunts adds a hunt for each program and library that has none, and keeps a program's own hunt in step with it.
func (p *pkg) addHunts(targets []*target) []*target {
	for _, t := range slices.Clone(targets) {
		for _, hunt := range targets {
			if t.kind == kindBinary && hunt.name == t.name+"_hunt" && hunt.hunts(t) {
				hunt.srcs = union(hunt.srcs, t.srcs)
			}
		}
		wanted := t.kind == kindBinary && p.settings.hunts != "off" || t.kind == kindLibrary && p.settings.hunts == "all"
		if !wanted || len(t.srcs) == 0 || slices.ContainsFunc(targets, func(hunt *target) bool { return hunt.hunts(t) }) {
			continue
		}
		hunt := &target{kind: kindHunt, name: p.newName(t.name + "_hunt")}
		if t.kind == kindLibrary {
			hunt.library = t
		} else {
			hunt.srcs = t.srcs
		}
		targets = slices.Insert(targets, slices.Index(targets, t)+1, hunt)
	}
	return targets
}

// hunts reports whether t is a hunt over the whole of other.
func (t *target) hunts(other *target) bool {
	if t.kind != kindHunt || t.old == nil || t.old.Attr("fn") != nil || t.old.Attr("fns") != nil || t.old.Attr("only_seeds") != nil {
		return false
	}
	if t.old.Attr("srcs") == nil {
		return slices.Contains(t.old.AttrStrings("deps"), ":"+other.name)
	}
	return slices.ContainsFunc(t.srcs, func(src string) bool { return slices.Contains(other.srcs, src) })
}

// isOrphan reports whether t is a rule without sources whose only dependency is being removed.
func (t *target) isOrphan(all []*target) bool {
	deps := t.old.AttrStrings("deps")
	return len(deps) == 1 && slices.ContainsFunc(all, func(other *target) bool { return ":"+other.name == deps[0] && other.isEmptied() })
}

func (t *target) isEmptied() bool {
	return t.old != nil && len(t.old.AttrStrings("srcs")) > 0 && len(t.srcs) == 0
}

func (p *pkg) emitOsprey(t *target, all []*target) {
	switch {
	case t.isEmptied(), t.old != nil && len(t.srcs) == 0 && t.isOrphan(all):
		p.remove(t.kind, t.name)
		return
	case t.old != nil && len(t.srcs) == 0:
		return // its author chose its deps
	}
	r := rule.NewRule(t.kind, t.name)
	wants := p.needsOf(t)
	if t.library != nil {
		r.SetAttr("all_fns", true)
		wants.kept = []string{":" + t.library.name}
	} else {
		r.SetAttr("srcs", t.srcs)
	}
	if p.settings.dialect != "auto" {
		r.SetAttr("dialect", p.settings.dialect)
	}
	if t.kind == kindHunt {
		p.setBudget(r)
	}
	if t.kind == kindLibrary && t.old == nil && (p.File == nil || !p.File.HasDefaultVisibility()) {
		r.SetAttr("visibility", []string{rule.CheckInternalVisibility(p.Rel, "//visibility:public")})
	}
	p.emit(r, wants)
}

// needsOf gathers what the sources of t ask of other targets.
func (p *pkg) needsOf(t *target) *needs {
	wants := &needs{provided: map[string]bool{}}
	namespace := p.defaultNamespace(t.srcs)
	unsure := false
	for _, src := range t.srcs {
		if src == project.ManifestName {
			continue
		}
		if isLabel(src) || slices.Contains(p.GenFiles, src) || !syntax.IsSource(src) {
			unsure = true
			continue
		}
		s := p.sourceOf(src)
		unsure = unsure || s.broken || s.externs
		wants.imports, wants.mentions = append(wants.imports, s.imports...), append(wants.mentions, s.mentions...)
		for _, name := range s.provides {
			wants.provided[name] = true
			if strings.HasPrefix(name, syntax.Separator) && namespace != "" {
				wants.provided[namespace], wants.provided[namespace+name] = true, true
			}
		}
	}
	// No import says where an extern is defined, nor what an unread source needs.
	if unsure && t.old != nil {
		wants.kept = t.old.AttrStrings("deps")
	}
	return wants
}

// defaultNamespace returns the label by which a project's files may import those that name no namespace.
func (p *pkg) defaultNamespace(srcs []string) string {
	if p.settings.project == nil || !slices.Contains(srcs, project.ManifestName) {
		return ""
	}
	return p.settings.project.manifest.DefaultNamespace
}

func union(a, b []string) []string {
	all := slices.Concat(a, b)
	slices.Sort(all)
	return slices.Compact(all)
}
