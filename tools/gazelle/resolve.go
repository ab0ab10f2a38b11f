package gazelle

import (
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bazelbuild/bazel-gazelle/config"
	"github.com/bazelbuild/bazel-gazelle/label"
	"github.com/bazelbuild/bazel-gazelle/repo"
	"github.com/bazelbuild/bazel-gazelle/resolve"
	"github.com/bazelbuild/bazel-gazelle/rule"

	"rules_hunt/tools/internal/osprey/syntax"
)

// needs is what a rule's sources ask of other targets, spelled as in source.
type needs struct {
	imports, mentions []string
	provided          map[string]bool // by the rule's own sources
	kept              []string        // labels that stay in deps regardless
}

// Imports lists what a library provides.
func (e *extension) Imports(c *config.Config, r *rule.Rule, f *rule.File) []resolve.ImportSpec {
	if kindOf(c, r) != kindLibrary {
		return nil
	}
	dir := filepath.Dir(f.Path)
	srcs := r.AttrStrings("srcs")
	if !isPlainList(r, "srcs") { // take a glob to hold the folder's library files
		entries, _ := os.ReadDir(dir) // an unreadable folder provides nothing
		for _, entry := range entries {
			if syntax.IsSource(entry.Name()) && !e.source(filepath.Join(dir, entry.Name())).entry {
				srcs = append(srcs, entry.Name())
			}
		}
	}
	var names []string
	for _, src := range srcs {
		path := filepath.Join(dir, src)
		if _, err := os.Stat(path); err == nil && syntax.IsSource(src) {
			names = append(names, e.source(path).provides...)
		}
	}
	specs := []resolve.ImportSpec{}
	for _, name := range union(names, nil) {
		specs = append(specs, resolve.ImportSpec{Lang: languageName, Imp: name})
	}
	return specs
}

func (*extension) Embeds(*rule.Rule, label.Label) []label.Label { return nil }

// Resolve sets deps.
func (*extension) Resolve(c *config.Config, index *resolve.RuleIndex, _ *repo.RemoteCache, r *rule.Rule, imports any, from label.Label) {
	wants, _ := imports.(*needs)
	if wants == nil {
		return
	}
	deps := slices.Clone(wants.kept)
	add := func(labels []label.Label) {
		for _, l := range labels {
			if !l.Equal(from) {
				deps = append(deps, l.Rel(from.Repo, from.Pkg).String())
			}
		}
	}
	for _, name := range union(wants.imports, nil) {
		if wants.provided[name] && strings.Contains(name, syntax.Separator) {
			continue
		}
		found := providers(c, index, name, true)
		if add(found); len(found) == 0 && !wants.provided[name] {
			log.Printf("%s: no osprey_library provides `%s`; add one, or a line `# gazelle:resolve osprey %s LABEL`", from, name, name)
		}
	}
	for _, name := range union(wants.mentions, nil) {
		if !wants.provided[name] {
			add(likeliest(providers(c, index, name, false), name, from))
		}
	}
	if len(deps) > 0 {
		r.SetAttr("deps", union(deps, nil))
	}
}

// providers finds the libraries that provide name. A resolve directive wins; for an import,
// one that names the whole namespace does too.
func providers(c *config.Config, index *resolve.RuleIndex, name string, imported bool) (labels []label.Label) {
	overrides := []string{name}
	if namespace, _, _ := strings.Cut(name, syntax.Separator); imported {
		overrides = append(overrides, namespace)
	}
	for _, override := range overrides {
		if l, ok := resolve.FindRuleWithOverride(c, resolve.ImportSpec{Lang: languageName, Imp: override}, languageName); ok {
			return []label.Label{l}
		}
	}
	for _, result := range index.FindRulesByImportWithConfig(c, resolve.ImportSpec{Lang: languageName, Imp: name}, languageName) {
		labels = append(labels, result.Label)
	}
	return labels
}

// likeliest narrows the providers of a name that is only mentioned. The package's own come first.
// A name of the default namespace is too common to seek further, unless it is capitalised, as a module is.
func likeliest(labels []label.Label, name string, from label.Label) []label.Label {
	near := slices.DeleteFunc(slices.Clone(labels), func(l label.Label) bool { return l.Pkg != from.Pkg })
	if len(near) > 0 || len(labels) != 1 || strings.HasPrefix(name, syntax.Separator) && !syntax.IsUpper(name) {
		return near
	}
	return labels
}
