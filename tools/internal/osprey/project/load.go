package project

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"rules_hunt/tools/internal/osprey/diag"
	"rules_hunt/tools/internal/osprey/syntax"
)

// Limits on all the source files of a program together.
const (
	MaxProgramBytes  = 32 << 20
	MaxProgramTokens = 2 * syntax.MaxTokens
)

// sourceSet is the text of a program.
type sourceSet struct {
	dir      string
	library  bool
	manifest Manifest
	files    []sourceFile
	texts    diag.Sources
	seen     map[string]bool // the real path of each file and folder read
	bytes    int
	errs     diag.List
}

type sourceFile struct {
	name string
	dep  bool
}

func newSourceSet() *sourceSet { return &sourceSet{texts: diag.Sources{}, seen: map[string]bool{}} }

func read(in Input) (*sourceSet, error) {
	s := newSourceSet()
	s.dir, s.library = in.Dir, in.Library
	err := s.readSrcs(in.Srcs)
	for _, dep := range in.Deps {
		if err == nil && filepath.Base(dep) != ManifestName {
			err = s.readFile(dep, true)
		}
	}
	if err != nil {
		return s, err
	}
	return s, s.errs.Err()
}

func (s *sourceSet) readSrcs(srcs []string) error {
	if len(srcs) == 0 {
		return errors.New("no Osprey source file was given")
	}
	for i, src := range srcs {
		var err error
		switch isManifest := filepath.Ext(src) == ".toml"; {
		case i == 0 && s.isFolder(src):
			err = s.readProject(src, filepath.Join(src, ManifestName), true)
		case i == 0 && isManifest:
			err = s.readProject(filepath.Dir(src), src, false)
		case isManifest && s.manifest.File != "":
			err = fmt.Errorf("a program has one manifest, but both %s and %s were given", s.manifest.File, src)
		case isManifest:
			err = s.readManifest(src)
		default:
			err = s.readFile(src, false)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *sourceSet) readProject(root, manifest string, optional bool) error {
	if err := s.readManifest(manifest); err != nil && (!optional || !errors.Is(err, fs.ErrNotExist)) {
		return err
	}
	if absolute, err := filepath.Abs(s.path(root)); err == nil && s.manifest.DefaultNamespace == "" {
		s.manifest.DefaultNamespace = filepath.Base(absolute)
	}
	roots := s.manifest.SourceRoots
	if roots == nil {
		if roots = []string{"."}; s.isFolder(filepath.Join(root, "src")) {
			roots = []string{"src"}
		}
	}
	var names []string
	for _, sourceRoot := range roots {
		path := filepath.Join(root, sourceRoot)
		if filepath.IsAbs(sourceRoot) {
			path = sourceRoot
		}
		if _, err := os.Stat(s.path(path)); errors.Is(err, fs.ErrNotExist) {
			s.errs.Addf(s.settingPos("source_roots"), "the source root %q does not exist", sourceRoot)
		} else if err := s.discover(path, &names); err != nil {
			return err
		}
	}
	if len(names) == 0 && len(s.errs) == 0 {
		return fmt.Errorf("%s holds no .osp or .ospml file under its source roots (%s)", root, strings.Join(roots, ", "))
	}
	slices.Sort(names)
	for _, name := range names {
		if err := s.readFile(name, false); err != nil {
			return err
		}
	}
	return nil
}

// discover adds the source files under path to names. It follows links, but enters each folder once.
func (s *sourceSet) discover(path string, names *[]string) error {
	if !s.isFolder(path) {
		if syntax.IsSource(path) {
			*names = append(*names, path)
		}
		return nil
	}
	if !s.firstVisit(path) {
		return nil
	}
	entries, err := os.ReadDir(s.path(path))
	if err != nil {
		return unreadable(path, err)
	}
	for _, entry := range entries {
		name := entry.Name()
		buildOutput := name == "target" || strings.HasPrefix(name, "bazel-") && entry.Type()&fs.ModeSymlink != 0
		if strings.HasPrefix(name, ".") || buildOutput {
			continue
		}
		if err := s.discover(filepath.Join(path, name), names); err != nil {
			return err
		}
	}
	return nil
}

func (s *sourceSet) readManifest(name string) error {
	data, err := s.contents(name)
	if err != nil {
		return err
	}
	if s.texts[name], err = syntax.Decode(name, data); err == nil {
		s.manifest, err = ParseManifest(name, s.texts[name])
	}
	return err
}

func (s *sourceSet) readFile(name string, dep bool) error {
	if !s.firstVisit(name) {
		return nil
	}
	data, err := s.contents(name)
	if err != nil {
		return err
	}
	if s.add(name, data, dep); s.bytes > MaxProgramBytes {
		s.errs.Addf(diag.Pos{File: name, Line: 1, Col: 1}, "with this file the program is over the limit of %d MiB of source", MaxProgramBytes>>20)
		return s.errs
	}
	return nil
}

func (s *sourceSet) add(name string, data []byte, dep bool) {
	text, err := syntax.Decode(name, data)
	if errs := (diag.List{}); errors.As(err, &errs) {
		s.errs = append(s.errs, errs...)
		return
	}
	s.texts[name], s.files = text, append(s.files, sourceFile{name, dep})
	s.bytes += len(text)
}

// contents reads a file, but no more of it than it takes to see that it is too large.
func (s *sourceSet) contents(name string) ([]byte, error) {
	file, err := os.Open(s.path(name))
	if err != nil {
		return nil, unreadable(name, err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, syntax.MaxFileBytes+1))
	if err != nil {
		return nil, unreadable(name, err)
	}
	return data, nil
}

func unreadable(name string, err error) error {
	var pathErr *fs.PathError
	if errors.As(err, &pathErr) {
		err = pathErr.Err
	}
	return fmt.Errorf("cannot read %s: %w", name, err)
}

func (s *sourceSet) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(s.dir, name)
}

func (s *sourceSet) isFolder(name string) bool {
	info, err := os.Stat(s.path(name))
	return err == nil && info.IsDir()
}

func (s *sourceSet) firstVisit(name string) bool {
	path := s.path(name)
	if real, err := filepath.EvalSymlinks(path); err == nil {
		path = real
	}
	first := !s.seen[path]
	s.seen[path] = true
	return first
}

func (s *sourceSet) settingPos(key string) diag.Pos {
	return keyPos(s.manifest.File, s.texts[s.manifest.File], key)
}
