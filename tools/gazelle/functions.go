package gazelle

import (
	"path"
	"slices"
	"strings"

	"github.com/bazelbuild/bazel-gazelle/rule"
)

// generateLibraryHunts puts a cc_hunt_test of every function beside each cc_library that has code.
func (p *pkg) generateLibraryHunts() {
	libraries := p.existing("cc_library")
	for _, r := range p.OtherGen {
		if r.Kind() == "cc_library" && !slices.ContainsFunc(libraries, func(old *rule.Rule) bool { return old.Name() == r.Name() }) {
			libraries = append(libraries, r)
		}
	}
	hunts := slices.DeleteFunc(p.existing(kindCHunt), func(r *rule.Rule) bool {
		return r.Attr("all_fns") == nil || r.Attr("srcs") != nil || r.Attr("same_as") != nil
	})
	for _, library := range libraries {
		if hasCode(library) && library.Attr("testonly") == nil && holder(hunts, "deps", library.Name()) == nil {
			r := rule.NewRule(kindCHunt, p.newName(library.Name()+"_hunt"))
			r.SetAttr("all_fns", true)
			r.SetAttr("deps", []string{":" + library.Name()})
			p.setBudget(r)
			p.emit(r, nil)
		}
	}
	for _, old := range hunts {
		name, isOurs := strings.CutSuffix(old.Name(), "_hunt")
		if isOurs && slices.Equal(old.AttrStrings("deps"), []string{":" + name}) && !p.names[name] {
			p.remove(kindCHunt, old.Name())
		}
	}
}

// hasCode takes a glob or a select to hold some.
func hasCode(library *rule.Rule) bool {
	return !isPlainList(library, "srcs") || slices.ContainsFunc(library.AttrStrings("srcs"), func(src string) bool {
		return slices.Contains(cExtensions, path.Ext(src)) || isLabel(src) && path.Ext(src) == ""
	})
}
