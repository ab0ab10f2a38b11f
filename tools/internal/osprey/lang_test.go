package osprey_test

import (
	"fmt"
	"io/fs"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"rules_hunt/tests/lang"
	"rules_hunt/tools/internal/osprey"
	"rules_hunt/tools/internal/osprey/builtin"
	"rules_hunt/tools/internal/osprey/syntax"
	"rules_hunt/tools/internal/pipeline"
	"rules_hunt/tools/internal/report"
)

var langDialects = []builtin.Dialect{builtin.V016, builtin.Current}

func langFile(t *testing.T, name string) string {
	t.Helper()
	text, err := lang.Programs.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// langPrograms names the programs of a dialect that end in suffix, a glob pattern.
func langPrograms(t *testing.T, dialect builtin.Dialect, suffix string) []string {
	t.Helper()
	var names []string
	for _, folder := range []string{"both", dialect.String()} {
		found, err := fs.Glob(lang.Programs, folder+"/*"+suffix)
		if err != nil || len(found) == 0 {
			t.Fatalf("no programs in %s: %v", folder, err)
		}
		names = append(names, found...)
	}
	return names
}

// hostCall matches an arm of host.osp: the input that selects it, and its builtin.
// A native run refuses those that letters select; those that digits select need no host.
var hostCall = regexp.MustCompile(`"([a-zA-Z])" => print ?\((\w+)`)

func TestLanguage(t *testing.T) {
	for _, dialect := range langDialects {
		for _, name := range langPrograms(t, dialect, ".osp*") {
			t.Run(dialect.String()+"/"+name, func(t *testing.T) {
				t.Parallel()
				source := langFile(t, name)
				program, err := osprey.Check(osprey.Source{
					Paths: []string{write(t, path.Base(name), []byte(source))}, Dialect: osprey.Dialect(dialect.String()),
				})
				if err != nil {
					t.Fatal(err)
				}
				run := nativeRunner(t, program)
				got, err := run("")
				if diff := cmp.Diff(langFile(t, strings.TrimSuffix(name, path.Ext(name))+".out"), got); diff != "" || err != nil {
					t.Errorf("native run: %v; output (-want +got):\n%s", err, diff)
				}
				for _, call := range hostCall.FindAllStringSubmatch(source, -1) {
					if got, err := run(call[1]); err == nil || !strings.Contains(got, call[2]) || !strings.Contains(got, "not supported") {
						t.Errorf("a native %s gave %q and %v; want a refusal by name", call[2], got, err)
					}
				}
				if r := hunt(t, program, osprey.Options{}); r.Verdict != report.VerdictExhausted {
					t.Errorf("the hunt is %s: %+v %+v", r.Verdict, r.Findings, r.Incomplete)
				}
			})
		}
	}
}

// nativeRunner builds a program, and returns a function that runs it in a scratch folder.
func nativeRunner(t *testing.T, program *osprey.Program) func(stdin string) (string, error) {
	t.Helper()
	module := write(t, "prog.ll", lower(t, program, osprey.Options{Mode: osprey.Native}).IR)
	build := pipeline.NativeOptions{Inputs: []string{module}, Runtime: pipeline.OspreyRuntime, Out: filepath.Join(t.TempDir(), "prog")}
	if err := pipeline.BuildNative(t.Context(), toolsWithRuntime(t), build); err != nil {
		t.Fatal(err)
	}
	return func(stdin string) (string, error) {
		command := exec.Command(build.Out)
		command.Dir, command.Stdin = t.TempDir(), strings.NewReader(stdin)
		output, err := command.CombinedOutput()
		return string(output), err
	}
}

// constructs lists the syntax nodes that programs can hold, each with the
// dialects and flavors that lack it.
var constructs = map[string]string{
	"Let": "", "Assign": "", "ExprStmt": "", "Func": "", "Extern": "", "TypeDecl": "", "EffectDecl": "",
	"Import": "", "Namespace": "", "Module": "", "Signature": "",
	"IntLit": "", "FloatLit": "", "StringLit": "", "BoolLit": "", "Interp": "", "Ident": "", "ListLit": "", "MapLit": "",
	"RecordLit": "0.16.ospml", "Construct": "", "Unary": "", "Binary": "", "OrElse": "", "If": "0.16.ospml current.ospml",
	"Call": "", "MethodCall": "0.16.ospml current.ospml", "Field": "", "Index": "", "Lambda": "", "Match": "", "Block": "",
	"Perform": "", "Handler": "", "Handle": "", "Resume": "", "Spawn": "", "Await": "", "Yield": "", "Send": "", "Recv": "",
	"WildcardPat": "", "LiteralPat": "", "NamePat": "", "TypedPat": "0.16.ospml current.ospml", "CtorPat": "", "RecordPat": "",
	"TuplePat": "", "ListPat": "", "OrPat": "0.16.osp 0.16.ospml", "Select": "0.16.osp 0.16.ospml",
}

func TestLanguageProgramsUseEverything(t *testing.T) {
	for _, dialect := range langDialects {
		for _, flavor := range []string{".osp", ".ospml"} {
			setting := dialect.String() + flavor
			used := map[string]bool{}
			for _, name := range langPrograms(t, dialect, flavor) {
				file, errs := syntax.Parse(name, langFile(t, name), syntax.Options{})
				if len(errs) > 0 {
					t.Fatal(errs)
				}
				for _, stmt := range file.Stmts {
					noteUses(used, stmt)
				}
			}
			for construct, lacking := range constructs {
				if !used[construct] && !slices.Contains(strings.Fields(lacking), setting) {
					t.Errorf("no %s program has the construct %s", setting, construct)
				}
			}
			for _, fn := range builtin.All() {
				if fn.Dialects&dialect != 0 && !used["builtin "+fn.Name] && !fn.Hidden {
					t.Errorf("no %s program uses the builtin %s", setting, fn.Name)
				}
			}
		}
	}
}

func kindOf(n syntax.Node) string { return strings.TrimPrefix(fmt.Sprintf("%T", n), "*syntax.") }

func noteUses(used map[string]bool, root syntax.Node) {
	syntax.Inspect(root, func(n syntax.Node) bool {
		used[kindOf(n)] = true
		switch n := n.(type) {
		case *syntax.Match:
			for _, arm := range n.Arms {
				used[kindOf(arm.Pattern)] = true
			}
		case *syntax.Ident:
			used["builtin "+n.Name] = true
		case *syntax.Await, *syntax.Yield, *syntax.Send, *syntax.Recv:
			used["builtin "+strings.ToLower(kindOf(n))] = true
		}
		return true
	})
}
