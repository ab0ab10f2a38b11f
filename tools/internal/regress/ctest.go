package regress

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bazelbuild/buildtools/build"

	"rules_hunt/tools/internal/cfn/ctest"
	"rules_hunt/tools/internal/outdir"
	"rules_hunt/tools/internal/report"
)

type cTest ctest.Program

// WrittenCTest is a test on disk.
type WrittenCTest struct {
	File, Target, Build string
	Command             []string // compiles it to a.out
	Existed             bool
}

var notInName = regexp.MustCompile(`\W+`)

// WriteC saves the test in dir, with a cc_test that builds it under the sanitizers. It overwrites nothing.
func WriteC(dir string, program ctest.Program) (WrittenCTest, error) {
	test := cTest(program)
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return WrittenCTest{}, err
	}
	b, err := openBuildFor(dir)
	if err != nil {
		return WrittenCTest{}, err
	}
	text, err := test.source(dir)
	if err != nil {
		return WrittenCTest{}, err
	}
	f, compiler, ending := test.Finding, "cc", ".c"
	if test.CXX {
		compiler, ending = "c++", ".cc"
	}
	name, _, _ := strings.Cut(f.Entry, "(")
	stem := fmt.Sprintf("%s_%s_%d", strings.Trim(notInName.ReplaceAllString(name, "_"), "_"), f.Class, f.Line)
	written := WrittenCTest{Build: b.path}
	for n := 1; ; n++ {
		if written.Target = stem + "_regress"; n > 1 {
			written.Target = fmt.Sprintf("%s_%d_regress", stem, n)
		}
		written.File = filepath.Join(dir, written.Target+ending)
		old, err := os.ReadFile(written.File)
		if written.Existed = err == nil && bytes.Equal(old, text); written.Existed || errors.Is(err, fs.ErrNotExist) && !b.has(written.Target) {
			break
		}
	}
	if f.Class == report.ClassUninit {
		compiler = map[bool]string{false: "clang", true: "clang++"}[test.CXX]
	}
	written.Command = slices.Concat([]string{compiler, "-g"}, test.sanitizers(), test.Flags, []string{written.File}, test.Others, test.LinkFlags, []string{"-lm"})
	if err := outdir.WriteFile(written.File, text); err != nil || b.has(written.Target) {
		return written, err
	}
	return written, test.addTargets(b, written)
}

func (t cTest) sanitizers() []string {
	if t.Finding.Class == report.ClassUninit {
		return []string{"-fsanitize=memory"}
	}
	return []string{"-fsanitize=address,undefined,float-cast-overflow", "-fno-sanitize-recover=all"}
}

func (t cTest) source(dir string) ([]byte, error) {
	var b bytes.Buffer
	place := report.Plain(fmt.Sprintf("%s:%d", filepath.Base(t.Finding.File), t.Finding.Line))
	fmt.Fprintf(&b, "// Regression test for the `%s` finding at %s.\n#define main hunt_replaced_main\n", t.Finding.Class, place)
	from, err := realFolder(dir)
	if err != nil {
		return nil, err
	}
	for _, file := range append([]string{t.Source}, t.Includes...) {
		folder, err := realFolder(filepath.Dir(file))
		if err != nil {
			return nil, err
		}
		path, _ := filepath.Rel(from, filepath.Join(folder, filepath.Base(file))) // both are absolute
		if strings.ContainsAny(path, "\"\n\r") {
			return nil, fmt.Errorf("no #include can name %q", path)
		}
		fmt.Fprintf(&b, "#include \"%s\"\n", path)
	}
	fmt.Fprintf(&b, "#undef main\n\n%s", t.Text)
	return b.Bytes(), nil
}

func (t cTest) addTargets(b *buildFile, written WrittenCTest) error {
	headers := slices.DeleteFunc(slices.Clone(t.Headers), func(header string) bool { return b.workspace != "" && !outdir.Contains(b.workspace, header) })
	included, err := b.labels(append([]string{t.Source}, headers...)...)
	if err != nil {
		return err
	}
	srcs, err := b.labels(append([]string{written.File}, t.Others...)...)
	if err != nil {
		return err
	}
	// An optimiser would delete a faulty access whose result is unused.
	copts := slices.Concat([]string{"-O0", "-U_FORTIFY_SOURCE", "-w"}, t.sanitizers(), b.fromRoot(t.Flags))
	library := b.addRuleOf("@rules_cc//cc:cc_library.bzl", "cc_library", written.Target+"_source")
	library.SetAttr("testonly", &build.Ident{Name: "True"})
	library.SetAttr("textual_hdrs", included)
	r := b.addRuleOf("@rules_cc//cc:cc_test.bzl", "cc_test", written.Target)
	r.SetAttr("srcs", srcs)
	r.SetAttr("copts", stringList(shellWords(copts)...))
	r.SetAttr("linkopts", stringList(shellWords(slices.Concat(t.sanitizers()[:1], t.LinkFlags))...))
	r.SetAttr("deps", stringList(":"+written.Target+"_source"))
	return b.save()
}

// fromRoot spells each folder of headers as Bazel's compiler sees it.
func (b *buildFile) fromRoot(flags []string) (moved []string) {
	for i := 0; i < len(flags); i++ {
		folder, isFolder := strings.CutPrefix(flags[i], "-I")
		if isFolder && folder == "" && i+1 < len(flags) {
			i++
			folder = flags[i]
		}
		if !isFolder {
			moved = append(moved, flags[i])
			continue
		}
		if real, err := realFolder(folder); err == nil && b.workspace != "" && outdir.Contains(b.workspace, real) {
			folder, _ = filepath.Rel(b.workspace, real)
		}
		moved = append(moved, "-I"+folder)
	}
	return moved
}

var needsQuotes = regexp.MustCompile(`[\s"'\\]`)

// shellWords keeps each flag whole, as Bazel expands variables in it and splits it as a shell would.
func shellWords(flags []string) []string {
	words := make([]string, len(flags))
	for i, flag := range flags {
		if words[i] = strings.ReplaceAll(flag, "$", "$$"); needsQuotes.MatchString(flag) {
			words[i] = "'" + strings.ReplaceAll(words[i], "'", `'\''`) + "'"
		}
	}
	return words
}
