package gazelle

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/bazelbuild/bazel-gazelle/config"
	"github.com/bazelbuild/bazel-gazelle/rule"

	"rules_hunt/tools/internal/osprey/project"
)

// settings is what the directives say for one folder and those below it.
type settings struct {
	osprey, cHunts       bool
	libraryHunts         bool
	hunts                string // which Osprey targets get a hunt: all, programs or off
	dialect              string
	inputBytes, maxSteps int // -1 leaves the rule's default

	project *projectFiles   // set only in the folder of an osprey.toml
	owned   map[string]bool // the sources of enclosing projects, from the repository's root
}

// projectFiles describes an osprey.toml project. Paths start in its folder.
type projectFiles struct {
	sources  []string
	manifest project.Manifest
}

var directives = map[string]func(s *settings, value string) error{
	"osprey":           func(s *settings, v string) error { return setSwitch(&s.osprey, v) },
	"cc_hunt":          func(s *settings, v string) error { return setSwitch(&s.cHunts, v) },
	"cc_library_hunt":  func(s *settings, v string) error { return setSwitch(&s.libraryHunts, v) },
	"osprey_hunt":      func(s *settings, v string) error { return setChoice(&s.hunts, v, "all", "programs", "off") },
	"osprey_dialect":   func(s *settings, v string) error { return setChoice(&s.dialect, v, "auto", "0.16", "current") },
	"hunt_input_bytes": func(s *settings, v string) error { return setCount(&s.inputBytes, v) },
	"hunt_max_steps":   func(s *settings, v string) error { return setCount(&s.maxSteps, v) },
}

func setChoice(setting *string, value string, choices ...string) error {
	if !slices.Contains(choices, value) {
		return fmt.Errorf("takes one of %s, not %q", strings.Join(choices, ", "), value)
	}
	*setting = value
	return nil
}

func setSwitch(setting *bool, value string) error {
	if err := setChoice(&value, value, "on", "off"); err != nil {
		return err
	}
	*setting = value == "on"
	return nil
}

func setCount(setting *int, value string) error {
	count, err := strconv.Atoi(value)
	if value == "default" {
		count = -1
	} else if err != nil || count < 0 {
		return fmt.Errorf("takes a whole number or `default`, not %q", value)
	}
	*setting = count
	return nil
}

func settingsOf(c *config.Config) settings {
	if s, ok := c.Exts[languageName].(settings); ok {
		return s
	}
	return settings{osprey: true, cHunts: true, hunts: "all", dialect: "auto", inputBytes: -1, maxSteps: -1}
}

func (*extension) RegisterFlags(*flag.FlagSet, string, *config.Config) {}

func (*extension) CheckFlags(*flag.FlagSet, *config.Config) error { return nil }

func (*extension) KnownDirectives() (names []string) {
	for name := range directives {
		names = append(names, name)
	}
	slices.Sort(names)
	return names
}

func (*extension) Configure(c *config.Config, rel string, f *rule.File) {
	s := settingsOf(c)
	if f != nil {
		for _, d := range f.Directives {
			if set := directives[d.Key]; set != nil {
				if err := set(&s, d.Value); err != nil {
					log.Printf("%s: gazelle:%s %v", f.Path, d.Key, err)
				}
			}
		}
	}
	if s.project = nil; s.osprey {
		s.readProject(filepath.Join(c.RepoRoot, filepath.FromSlash(rel)), rel)
	}
	c.Exts[languageName] = s
}

// readProject notes the project in dir, if there is one, so that the folders below leave its sources alone.
func (s *settings) readProject(dir, rel string) {
	if _, err := os.Stat(filepath.Join(dir, project.ManifestName)); err != nil {
		return
	}
	sources, manifest, err := project.Discover(dir, project.ManifestName)
	if err != nil {
		log.Printf("%s: %v", path.Join(rel, project.ManifestName), err)
	}
	s.project = &projectFiles{sources, manifest}
	owned := map[string]bool{}
	for name := range s.owned {
		owned[name] = true
	}
	for _, name := range sources {
		owned[path.Join(rel, filepath.ToSlash(name))] = true
	}
	s.owned = owned
}
