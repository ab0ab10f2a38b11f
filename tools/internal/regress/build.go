package regress

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/bazelbuild/buildtools/build"

	"rules_hunt/tools/internal/osprey"
	"rules_hunt/tools/internal/outdir"
)

const rulesFile = "@rules_hunt//rules:defs.bzl"

var (
	buildNames     = []string{"BUILD.bazel", "BUILD"}
	workspaceNames = []string{"MODULE.bazel", "REPO.bazel", "WORKSPACE.bazel", "WORKSPACE"}
)

// buildFile is a BUILD file, which may be new.
type buildFile struct {
	*build.File
	path      string // absolute
	workspace string // the workspace's root; "" if it is in none
}

// findUp returns the nearest file with one of names in dir or above it, but not above stop.
func findUp(dir, stop string, names []string) string {
	for {
		for _, name := range names {
			if info, err := os.Stat(filepath.Join(dir, name)); err == nil && !info.IsDir() {
				return filepath.Join(dir, name)
			}
		}
		if dir == stop || dir == filepath.Dir(dir) {
			return ""
		}
		dir = filepath.Dir(dir)
	}
}

// realFolder resolves links in a folder's path, so that two spellings of it compare equal.
func realFolder(dir string) (string, error) {
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(absolute)
}

// openBuildFor opens the BUILD file of the package that dir is in, or starts one in dir.
func openBuildFor(dir string) (*buildFile, error) {
	dir, err := realFolder(dir)
	if err != nil {
		return nil, err
	}
	b := &buildFile{}
	if marker := findUp(dir, "", workspaceNames); marker != "" {
		b.workspace = filepath.Dir(marker)
	}
	b.path = cmp.Or(findUp(dir, cmp.Or(b.workspace, dir), buildNames), filepath.Join(dir, buildNames[0]))
	data, err := os.ReadFile(b.path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if b.File, err = build.ParseBuild(b.path, data); err != nil {
		return nil, fmt.Errorf("cannot add a target to a BUILD file that does not parse: %w", err)
	}
	return b, nil
}

func (b *buildFile) has(target string) bool { return b.RuleNamed(target) != nil }

// save writes through a link, so that a linked BUILD file stays one.
func (b *buildFile) save() error {
	path := b.path
	if real, err := filepath.EvalSymlinks(path); err == nil {
		path = real
	}
	return outdir.WriteFile(path, build.Format(b.File))
}

// packageLabel returns "//the/package". Outside a workspace, the working directory stands for its root.
func (b *buildFile) packageLabel() (string, error) {
	root, err := realFolder(cmp.Or(b.workspace, "."))
	if err != nil {
		return "", err
	}
	rel, err := filepath.Rel(root, filepath.Dir(b.path))
	return "//" + strings.TrimPrefix(filepath.ToSlash(filepath.Clean("/"+rel)), "/"), err
}

// label names a file from b. A file of another package is exported from there, if that is in the workspace.
func (b *buildFile) label(file string) (string, error) {
	dir, err := realFolder(filepath.Dir(file))
	if err != nil {
		return "", err
	}
	home, err := openBuildFor(dir)
	if err != nil {
		return "", err
	}
	file = filepath.Join(dir, filepath.Base(file))
	// Until b is saved, the files below it seem to belong to a package further up.
	isOwnPackage := exists(home.path) && outdir.Contains(filepath.Dir(b.path), home.path)
	if rel, _ := filepath.Rel(filepath.Dir(b.path), file); home.path == b.path || filepath.IsLocal(rel) && !isOwnPackage {
		return filepath.ToSlash(rel), nil
	}
	if home.workspace != b.workspace {
		return "", fmt.Errorf("%s and %s are not in the same Bazel workspace", file, b.path)
	}
	rel, err := filepath.Rel(filepath.Dir(home.path), file)
	if err != nil {
		return "", err
	}
	if b.workspace != "" {
		if err := home.export(filepath.ToSlash(rel)); err != nil {
			return "", err
		}
	}
	pkg, err := home.packageLabel()
	return pkg + ":" + filepath.ToSlash(rel), err
}

func (b *buildFile) export(file string) error {
	for _, r := range b.Rules("exports_files") {
		if slices.Contains(r.AttrStrings("srcs"), file) || len(r.Call.List) > 0 && slices.Contains(build.Strings(r.Call.List[0]), file) {
			return nil
		}
	}
	b.Stmt = append(b.Stmt, &build.CallExpr{X: &build.Ident{Name: "exports_files"}, List: []build.Expr{stringList(file)}})
	return b.save()
}

// addRule appends a rule, and loads its kind if the file does not yet.
func (b *buildFile) addRule(kind, name string) *build.Rule { return b.addRuleOf(rulesFile, kind, name) }

func (b *buildFile) addRuleOf(module, kind, name string) *build.Rule {
	b.load(module, kind)
	call := &build.CallExpr{X: &build.Ident{Name: kind}}
	b.Stmt = append(b.Stmt, call)
	r := build.NewRule(call)
	r.SetAttr("name", &build.StringExpr{Value: name})
	return r
}

func (b *buildFile) load(module, symbol string) {
	var ours *build.LoadStmt
	first := 0 // after the file's opening comments, docstring and loads
	for i, stmt := range b.Stmt {
		switch stmt := stmt.(type) {
		case *build.LoadStmt:
			if slices.ContainsFunc(stmt.To, func(name *build.Ident) bool { return name.Name == symbol }) {
				return
			}
			if stmt.Module.Value == module {
				ours = stmt
			}
		case *build.CommentBlock, *build.StringExpr:
		default:
			continue
		}
		if first == i {
			first++
		}
	}
	if ours == nil {
		ours = &build.LoadStmt{Module: &build.StringExpr{Value: module}, ForceCompact: true}
		b.Stmt = slices.Insert(b.Stmt, first, build.Expr(ours))
	}
	ours.From, ours.To = append(ours.From, &build.Ident{Name: symbol}), append(ours.To, &build.Ident{Name: symbol})
}

func stringList(values ...string) build.Expr {
	list := &build.ListExpr{}
	for _, value := range values {
		list.List = append(list.List, &build.StringExpr{Value: value})
	}
	return list
}

func (b *buildFile) labels(files ...string) (build.Expr, error) {
	var labels []string
	for _, file := range files {
		label, err := b.label(file)
		if err != nil {
			return nil, err
		}
		labels = append(labels, label)
	}
	return stringList(labels...), nil
}

func (w *writer) addTarget(test Test) error {
	if w.build.has(test.Target) {
		return nil
	}
	attrs := w.Shape.attributes(test)
	var err error
	if test.Source != "" {
		attrs["srcs"], err = w.build.labels(append(slices.Clone(w.files), test.Source)...)
	} else if attrs["srcs"], err = w.build.labels(w.files...); err == nil {
		attrs["seeds"], err = w.build.labels(test.Witness)
	}
	if err != nil {
		return err
	}
	if len(w.CSources) > 0 {
		srcs, err := w.build.labels(w.CSources...)
		if err != nil {
			return err
		}
		w.build.addRule("bitcode_library", test.Target+"_c").SetAttr("srcs", srcs)
		attrs["deps"] = stringList(":" + test.Target + "_c")
	}
	r := w.build.addRule("osprey_hunt_test", test.Target)
	for name, value := range attrs { // formatting puts them in order
		r.SetAttr(name, value)
	}
	return w.build.save()
}

// attributes returns the settings of a test's target, but for those that the rule has by default.
func (s Shape) attributes(test Test) map[string]build.Expr {
	attrs := map[string]build.Expr{}
	text := func(name, value string) {
		if value != "" {
			attrs[name] = &build.StringExpr{Value: value}
		}
	}
	number := func(name string, value int, wanted bool) {
		if wanted {
			attrs[name] = &build.LiteralExpr{Token: strconv.Itoa(value)}
		}
	}
	text("dialect", s.Dialect)
	text("fn", cmp.Or(test.Function, test.Finding.Entry))
	if s.Arith {
		attrs["arith"] = &build.Ident{Name: "True"}
	}
	if len(s.AnyExterns) > 0 {
		attrs["any_externs"] = stringList(s.AnyExterns...)
	}
	if test.Source != "" {
		return attrs
	}
	attrs["only_seeds"] = &build.Ident{Name: "True"}
	text("hunt_engine", s.Engine)
	number("input_bytes", max(s.InputBytes, test.capacity), true)
	number("schedules", s.Schedules, s.Schedules > 0)
	number("switches", s.Switches, s.Switches > osprey.DefaultSwitches)
	number("collection_size", s.CollectionSize, s.CollectionSize > 0 && s.CollectionSize != osprey.DefaultCollectionSize)
	number("depth", s.Depth, s.Depth > 0 && s.Depth != osprey.DefaultDepth)
	return attrs
}
