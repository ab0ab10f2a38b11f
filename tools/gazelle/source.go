package gazelle

import (
	"log"
	"os"
	"slices"
	"strings"

	"rules_hunt/tools/internal/osprey/project"
	"rules_hunt/tools/internal/osprey/syntax"
)

// source is what one Osprey file offers to others and asks of them.
//
// Both are spelled "namespace" or "namespace::name". The default namespace is "".
type source struct {
	entry    bool // it has a `main` or top-level statements
	externs  bool
	broken   bool // it has syntax errors, so the rest may be short of the truth
	provides []string
	imports  []string
	mentions []string // names that may or may not be another file's
}

func (e *extension) source(path string) *source {
	if e.sources[path] == nil {
		e.sources[path] = readSource(path)
	}
	return e.sources[path]
}

func readSource(path string) *source {
	data, err := os.ReadFile(path)
	var text string
	if err == nil {
		text, err = syntax.Decode(path, data)
	}
	if err != nil {
		log.Print(err)
		return &source{broken: true}
	}
	file, errs := syntax.Parse(path, text, syntax.Options{})
	if len(errs) > 0 {
		log.Print(errs[:1])
	}
	s := &source{broken: len(errs) > 0}
	s.entry = slices.ContainsFunc(project.TopLevel(file), func(stmt syntax.Stmt) bool {
		return project.IsMain(stmt) || project.IsExecutable(stmt)
	})
	homes := map[string]bool{}
	s.scan("", file.Stmts, homes)
	for _, name := range syntax.Mentions(text, file.Flavor) {
		segments := strings.Split(name, syntax.Separator)
		for home := range homes {
			s.mentions = append(s.mentions, member(home, segments[0]))
		}
		if len(segments) > 1 {
			s.mentions = append(s.mentions, member(segments[0], segments[1]))
		}
	}
	slices.Sort(s.mentions)
	s.mentions = slices.Compact(s.mentions)
	return s
}

func member(namespace, name string) string {
	name, _, _ = strings.Cut(name, syntax.Separator)
	return namespace + syntax.Separator + name
}

// scan reads the statements of one namespace, and notes in homes each namespace that holds any.
func (s *source) scan(namespace string, stmts []syntax.Stmt, homes map[string]bool) {
	for _, stmt := range stmts {
		switch stmt := stmt.(type) {
		case *syntax.Namespace:
			s.provides = append(s.provides, stmt.Name)
			s.scan(stmt.Name, stmt.Body, homes)
		case *syntax.Import:
			s.addImport(stmt)
		default:
			homes[namespace] = true
			for _, name := range declaredNames(stmt) {
				s.provides = append(s.provides, member(namespace, name))
			}
			syntax.Inspect(stmt, s.noteNested)
		}
	}
}

func (s *source) noteNested(n syntax.Node) bool {
	switch n := n.(type) {
	case *syntax.Extern:
		s.externs = true
	case *syntax.Import:
		s.addImport(n)
	}
	return true
}

func (s *source) addImport(decl *syntax.Import) {
	switch {
	case len(decl.Path) > 0:
		s.imports = append(s.imports, member(decl.Namespace, decl.Path[0]))
	case decl.Members == nil:
		s.imports = append(s.imports, decl.Namespace)
	default:
		for _, m := range decl.Members {
			s.imports = append(s.imports, member(decl.Namespace, m.Name))
		}
	}
}

func declaredNames(stmt syntax.Stmt) []string {
	switch decl := stmt.(type) {
	case *syntax.Let:
		return []string{decl.Name}
	case *syntax.Func:
		return []string{decl.Name}
	case *syntax.Extern:
		return []string{decl.Name}
	case *syntax.EffectDecl:
		return []string{decl.Name}
	case *syntax.Module:
		return []string{decl.Name}
	case *syntax.Signature:
		return []string{decl.Name}
	case *syntax.TypeDecl:
		names := []string{decl.Name}
		for _, v := range decl.Variants {
			names = append(names, v.Name)
		}
		return names
	}
	return nil
}
