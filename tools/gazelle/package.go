package gazelle

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bazelbuild/bazel-gazelle/config"
	"github.com/bazelbuild/bazel-gazelle/language"
	"github.com/bazelbuild/bazel-gazelle/rule"
	"github.com/bazelbuild/buildtools/build"
)

// pkg is one folder while its rules are made.
type pkg struct {
	*extension
	language.GenerateArgs
	settings settings
	names    map[string]bool // of the targets and files that it has so far
	result   language.GenerateResult
}

func newPackage(e *extension, args language.GenerateArgs) *pkg {
	p := &pkg{extension: e, GenerateArgs: args, settings: settingsOf(args.Config), names: map[string]bool{}}
	for _, r := range slices.Concat(p.rules(), args.OtherGen) {
		p.names[r.Name()] = true
	}
	for _, name := range args.RegularFiles {
		p.names[name] = true
	}
	return p
}

func (p *pkg) rules() []*rule.Rule {
	if p.File == nil {
		return nil
	}
	return p.File.Rules
}

// kindOf sees through the user's map_kind and alias_kind directives.
func kindOf(c *config.Config, r *rule.Rule) string {
	for _, mapped := range c.KindMap {
		if mapped.KindName == r.Kind() {
			return mapped.FromKind
		}
	}
	if aliased, ok := c.AliasMap[r.Kind()]; ok {
		return aliased
	}
	return r.Kind()
}

// existing returns the rules of the given kinds that the BUILD file has.
func (p *pkg) existing(kinds ...string) []*rule.Rule {
	return slices.DeleteFunc(slices.Clone(p.rules()), func(r *rule.Rule) bool { return !slices.Contains(kinds, kindOf(p.Config, r)) })
}

// isPlainList reports whether the attribute is absent or a list of strings, not a glob or a select.
func isPlainList(r *rule.Rule, attr string) bool {
	list, ok := r.Attr(attr).(*build.ListExpr)
	return r.Attr(attr) == nil || ok && len(list.List) == len(r.AttrStrings(attr))
}

func isLabel(src string) bool {
	return strings.ContainsAny(src, ":") || strings.HasPrefix(src, "//") || strings.HasPrefix(src, "@")
}

// surviving returns srcs without the files that are gone.
func (p *pkg) surviving(srcs []string) []string {
	return slices.DeleteFunc(srcs, func(src string) bool {
		if isLabel(src) || slices.Contains(p.GenFiles, src) || slices.ContainsFunc(p.rules(), func(r *rule.Rule) bool { return r.Name() == src }) {
			return false
		}
		_, err := os.Stat(filepath.Join(p.Dir, src))
		return err != nil
	})
}

var unsafeInName = regexp.MustCompile(`[^\w.+-]+`)

// newName returns a target name like wanted that the package does not have yet.
func (p *pkg) newName(wanted string) string {
	wanted = unsafeInName.ReplaceAllString(wanted, "_")
	name := wanted
	for n := 2; p.names[name]; n++ {
		name = fmt.Sprintf("%s_%d", wanted, n)
	}
	p.names[name] = true
	return name
}

func stem(file string) string { return strings.TrimSuffix(filepath.Base(file), filepath.Ext(file)) }

func (p *pkg) emit(r *rule.Rule, wants *needs) {
	p.result.Gen, p.result.Imports = append(p.result.Gen, r), append(p.result.Imports, wants)
}

func (p *pkg) remove(kind, name string) {
	p.result.Empty = append(p.result.Empty, rule.NewRule(kind, name))
}

// setBudget gives a hunt the directives' values. Gazelle leaves alone those that a rule has already.
func (p *pkg) setBudget(r *rule.Rule) {
	for attr, value := range map[string]int{"input_bytes": p.settings.inputBytes, "max_steps": p.settings.maxSteps} {
		if value >= 0 {
			r.SetAttr(attr, value)
		}
	}
}
