package project

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"rules_hunt/tools/internal/osprey/diag"
)

const fullManifest = `[project]
name = "shop"
default_namespace = 'store'
source_roots = [
  "src", # the program
  "lib",
]
entry = "src/main.ospml"
flavor = "ml"

[modules]
allow_wildcard_imports = true

[lints]
anything = "allow"
`

func TestManifest(t *testing.T) {
	got, err := ParseManifest("osprey.toml", fullManifest)
	want := Manifest{
		File: "osprey.toml", SourceRoots: []string{"src", "lib"}, DefaultNamespace: "store",
		Entry: "src/main.ospml", Flavor: "ml", AllowWildcards: true,
	}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("%v\n%s", err, diff)
	}
}

var badManifests = [][2]string{
	{"[project]\nname = shop", "osprey.toml:2:"},
	{"[project]\nsource_roots = \"src\"", "`project.source_roots` must be a list of strings"},
	{"[modules]\nallow_wildcard_imports = \"yes\"", "must be `true` or `false`"},
	{"[project]\n  flavor = \"python\"", "osprey.toml:2:3: the Python flavor"},
	{"[project]\npython_sources = [\"a.py\"]", "the Python flavor"},
	{"[project]\ntypes = \"lean4\"", "dependent types"},
	{"[project]\nentry = \"main.ts\"", "the TypeScript flavor"},
	{"a = " + strings.Repeat("[", MaxManifestBytes-10), "osprey.toml:1:"},
	{strings.Repeat("#", MaxManifestBytes+1), "limit of 64 KiB"},
}

func TestBadManifests(t *testing.T) {
	for _, c := range badManifests {
		if _, err := ParseManifest("osprey.toml", c[0]); err == nil || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%.60q: got %v, want %s", c[0], err, c[1])
		}
	}
}

// FuzzManifest checks that any text gives settings that can be used, or errors with positions.
func FuzzManifest(f *testing.F) {
	f.Add(fullManifest)
	for _, c := range badManifests {
		f.Add(c[0][:min(len(c[0]), 100)])
	}
	f.Fuzz(func(t *testing.T, text string) {
		manifest, err := ParseManifest("osprey.toml", text)
		var errs diag.List
		if err != nil && (!errors.As(err, &errs) || !errs[0].Pos.IsValid()) {
			t.Errorf("this error has no position: %v", err)
		}
		if err == nil && manifest.Flavor != "" && manifest.Flavor.Check() != nil {
			t.Errorf("the flavor %q was accepted", manifest.Flavor)
		}
	})
}
