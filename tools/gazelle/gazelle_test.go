package gazelle

import (
	"bytes"
	"flag"
	"log"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bazelbuild/bazel-gazelle/config"
	"github.com/bazelbuild/bazel-gazelle/label"
	"github.com/bazelbuild/bazel-gazelle/language"
	"github.com/bazelbuild/bazel-gazelle/merger"
	"github.com/bazelbuild/bazel-gazelle/resolve"
	"github.com/bazelbuild/bazel-gazelle/rule"
	"github.com/bazelbuild/bazel-gazelle/walk"
	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"
)

var update = flag.Bool("update", false, "rewrite the wanted files of each case")

// TestCases runs Gazelle on each archive in testdata. Its want/ folder holds every BUILD file
// afterwards, and the log. A second run must change nothing.
func TestCases(t *testing.T) {
	cases, _ := filepath.Glob("testdata/*.txtar")
	if len(cases) == 0 {
		t.Fatal("there are no cases")
	}
	for _, path := range cases {
		t.Run(stem(path), func(t *testing.T) {
			archive, err := txtar.ParseFile(path)
			must(t, err)
			given, root := &txtar.Archive{Comment: archive.Comment}, t.TempDir()
			for _, file := range archive.Files {
				if !strings.HasPrefix(file.Name, "want/") {
					given.Files = append(given.Files, file)
				}
			}
			must(t, txtar.Write(given, root))
			first := run(t, root)
			if diff := cmp.Diff(first, run(t, root)); diff != "" {
				t.Errorf("a second run differs:\n%s", diff)
			}
			given.Files = append(given.Files, first...)
			if *update {
				must(t, os.WriteFile(path, txtar.Format(given), 0o644))
			} else if diff := cmp.Diff(string(txtar.Format(archive)), string(txtar.Format(given))); diff != "" {
				t.Errorf("(-want +got)\n%s", diff)
			}
		})
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// run takes the steps of `gazelle update`, whose own code is in a main package.
func run(t *testing.T, root string) (results []txtar.File) {
	var logged bytes.Buffer
	log.SetFlags(0)
	log.SetOutput(&logged)
	defer log.SetOutput(os.Stderr)

	lang, c := NewLanguage(), config.New()
	configurers := []config.Configurer{&config.CommonConfigurer{}, &walk.Configurer{}, &resolve.Configurer{}, lang}
	flags := flag.NewFlagSet("gazelle", flag.ContinueOnError)
	for _, each := range configurers {
		each.RegisterFlags(flags, "update", c)
	}
	must(t, flags.Parse([]string{"-repo_root", root}))
	for _, each := range configurers {
		must(t, each.CheckFlags(flags, c))
	}

	type visit struct {
		language.GenerateArgs
		language.GenerateResult
	}
	var visits []visit
	index := resolve.NewRuleIndex(func(*rule.Rule, string) resolve.Resolver { return lang })
	must(t, walk.Walk2(c, configurers, []string{c.RepoRoot}, walk.VisitAllUpdateSubdirsMode, func(w walk.Walk2FuncArgs) walk.Walk2FuncResult {
		v := visit{GenerateArgs: language.GenerateArgs{
			Config: w.Config, Dir: w.Dir, Rel: w.Rel, File: w.File, Subdirs: w.Subdirs, RegularFiles: w.RegularFiles, GenFiles: w.GenFiles,
		}}
		v.GenerateResult = lang.GenerateRules(v.GenerateArgs)
		if v.File == nil && len(v.Gen) == 0 {
			return walk.Walk2FuncResult{}
		}
		if v.File == nil {
			v.File = rule.EmptyFile(filepath.Join(w.Dir, "BUILD.bazel"), w.Rel)
		}
		merger.MergeFile(v.File, v.Empty, v.Gen, merger.PreResolve, lang.Kinds(), nil)
		for _, r := range v.File.Rules {
			index.AddRule(w.Config, r, v.File)
		}
		visits = append(visits, v)
		return walk.Walk2FuncResult{}
	}))
	index.Finish()

	for _, v := range visits {
		for i, r := range v.Gen {
			lang.Resolve(v.Config, index, nil, r, v.Imports[i], label.New("", v.Rel, r.Name()))
		}
		merger.MergeFile(v.File, v.Empty, v.Gen, merger.PostResolve, lang.Kinds(), nil)
		merger.FixLoads(v.File, lang.(*extension).Loads())
		must(t, v.File.Save(v.File.Path))
		results = append(results, txtar.File{Name: filepath.Join("want", v.Rel, "BUILD.bazel"), Data: v.File.Format()})
	}
	if logged.Len() > 0 {
		results = append(results, txtar.File{Name: "want/log", Data: bytes.ReplaceAll(logged.Bytes(), []byte(c.RepoRoot+"/"), nil)})
	}
	return results
}
