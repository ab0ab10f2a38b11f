// Package gazelle is a Gazelle extension that writes and updates the rules of rules_hunt:
// osprey_library, osprey_binary, osprey_test and osprey_hunt_test from Osprey sources and their
// imports, and a cc_hunt_test beside each C fuzz target and, if asked, each cc_library. See docs/gazelle.md.
//
// It starts from the rules that a BUILD file already has: their names, their grouping of sources
// and their other attributes stay, and only sources that no rule holds get new ones.
package gazelle

import (
	"cmp"

	"github.com/bazelbuild/bazel-gazelle/config"
	"github.com/bazelbuild/bazel-gazelle/language"
	"github.com/bazelbuild/bazel-gazelle/rule"
)

const (
	languageName = "osprey"
	moduleName   = "rules_hunt"

	kindLibrary = "osprey_library"
	kindBinary  = "osprey_binary"
	kindTest    = "osprey_test"
	kindHunt    = "osprey_hunt_test"
	kindCHunt   = "cc_hunt_test"
)

type extension struct {
	sources map[string]*source // by path; each file is read once
}

// NewLanguage returns the extension, as gazelle_binary expects.
func NewLanguage() language.Language { return &extension{sources: map[string]*source{}} }

func (*extension) Name() string { return languageName }

func (*extension) Fix(*config.Config, *rule.File) {}

func (*extension) Kinds() map[string]rule.KindInfo {
	osprey := rule.KindInfo{
		NonEmptyAttrs:  map[string]bool{"srcs": true, "deps": true},
		MergeableAttrs: map[string]bool{"srcs": true},
		ResolveAttrs:   map[string]bool{"deps": true},
	}
	c := rule.KindInfo{NonEmptyAttrs: map[string]bool{"srcs": true}, MergeableAttrs: map[string]bool{"srcs": true, "deps": true}}
	return map[string]rule.KindInfo{kindLibrary: osprey, kindBinary: osprey, kindTest: osprey, kindHunt: osprey, kindCHunt: c}
}

func (e *extension) Loads() []rule.LoadInfo {
	return e.ApparentLoads(func(string) string { return "" })
}

// ApparentLoads follows a repo_name that the user gives this module.
func (*extension) ApparentLoads(apparentName func(string) string) []rule.LoadInfo {
	return []rule.LoadInfo{{
		Name:    "@" + cmp.Or(apparentName(moduleName), moduleName) + "//rules:defs.bzl",
		Symbols: []string{kindCHunt, kindBinary, kindHunt, kindLibrary, kindTest},
	}}
}

func (e *extension) GenerateRules(args language.GenerateArgs) language.GenerateResult {
	p := newPackage(e, args)
	if p.settings.osprey {
		p.generateOsprey()
	}
	if p.settings.cHunts {
		p.generateCHunts()
	}
	if p.settings.libraryHunts {
		p.generateLibraryHunts()
	}
	return p.result
}
