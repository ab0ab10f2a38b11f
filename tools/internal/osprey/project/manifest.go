package project

import (
	"errors"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"rules_hunt/tools/internal/osprey/diag"
	"rules_hunt/tools/internal/osprey/syntax"
)

// ManifestName is the name of the file that describes a project.
const ManifestName = "osprey.toml"

// MaxManifestBytes limits the size of a manifest.
const MaxManifestBytes = 64 << 10

// Manifest holds the settings of an osprey.toml. Paths start in its folder.
type Manifest struct {
	File             string // its own path, as positions spell it
	SourceRoots      []string
	DefaultNamespace string // of files that name none
	Entry            string
	Flavor           syntax.Flavor
	AllowWildcards   bool
}

// manifestKinds says what each setting must be.
var manifestKinds = map[string]string{
	"project": "a table", "modules": "a table",
	"project.name": "a string", "project.default_namespace": "a string", "project.entry": "a string",
	"project.flavor": "a string", "project.types": "a string", "project.source_roots": "a list of strings",
	"project.python_sources": "a list of strings", "project.typescript_sources": "a list of strings",
	"modules.allow_wildcard_imports": "`true` or `false`",
}

// ParseManifest reads the text of an osprey.toml. Settings that do not bear on
// the program's meaning are ignored. The error is a diag.List.
func ParseManifest(name, text string) (Manifest, error) {
	var errs diag.List
	if len(text) > MaxManifestBytes {
		errs.Addf(diag.Pos{File: name, Line: 1, Col: 1}, "this manifest is over the limit of %d KiB", MaxManifestBytes>>10)
		return Manifest{}, errs
	}
	var doc struct {
		Project struct {
			Name             string   `toml:"name"`
			SourceRoots      []string `toml:"source_roots"`
			DefaultNamespace string   `toml:"default_namespace"`
			Entry            string   `toml:"entry"`
			Flavor           string   `toml:"flavor"`
			Types            string   `toml:"types"`
			Python           []string `toml:"python_sources"`
			TypeScript       []string `toml:"typescript_sources"`
		} `toml:"project"`
		Modules struct {
			AllowWildcards bool `toml:"allow_wildcard_imports"`
		} `toml:"modules"`
	}
	if err := toml.Unmarshal([]byte(text), &doc); err != nil {
		return Manifest{}, diag.List{tomlError(name, err)}
	}
	project := doc.Project
	manifest := Manifest{
		File: name, SourceRoots: project.SourceRoots, DefaultNamespace: project.DefaultNamespace,
		Entry: project.Entry, Flavor: syntax.Flavor(project.Flavor), AllowWildcards: doc.Modules.AllowWildcards,
	}
	if manifest.DefaultNamespace == "" {
		manifest.DefaultNamespace = project.Name
	}
	if err := syntax.CheckDiscipline(project.Types); err != nil {
		errs.Addf(keyPos(name, text, "types"), "%v", err)
	}
	checkFlavor := func(key string, flavor syntax.Flavor, used bool) {
		if err := flavor.Check(); used && err != nil {
			errs.Addf(keyPos(name, text, key), "%v", err)
		}
	}
	checkFlavor("flavor", manifest.Flavor, manifest.Flavor != "")
	checkFlavor("python_sources", "python", len(project.Python) > 0)
	checkFlavor("typescript_sources", "typescript", len(project.TypeScript) > 0)
	checkFlavor("entry", syntax.ExtensionFlavor(project.Entry), syntax.ExtensionFlavor(project.Entry) != "")
	return manifest, errs.Err()
}

func tomlError(name string, err error) diag.Diagnostic {
	d := diag.Diagnostic{Pos: diag.Pos{File: name, Line: 1, Col: 1}, Message: strings.TrimPrefix(err.Error(), "toml: ")}
	var decode *toml.DecodeError
	if errors.As(err, &decode) {
		d.Pos.Line, d.Pos.Col = decode.Position()
		key := strings.Join(decode.Key(), ".")
		if kind, known := manifestKinds[key]; known && strings.HasPrefix(d.Message, "cannot ") {
			d.Message = "`" + key + "` must be " + kind
		}
	}
	return d
}

// keyPos returns where a manifest sets key, or its start.
func keyPos(name, text, key string) diag.Pos {
	for i, line := range strings.Split(text, "\n") {
		if before, _, ok := strings.Cut(line, "="); ok && strings.TrimSpace(before) == key {
			return diag.Pos{File: name, Line: i + 1, Col: strings.Index(line, key) + 1}
		}
	}
	return diag.Pos{File: name, Line: 1, Col: 1}
}
