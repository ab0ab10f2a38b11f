package main

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/kballard/go-shellquote"

	"rules_hunt/tools/internal/proc"
	"rules_hunt/tools/internal/report"
	"rules_hunt/tools/internal/testenv"
)

func newProject(t *testing.T) *user {
	u := newUser(t, "data/key", "k", "precious", "kept")
	u.must(os.CopyFS(u.dir, os.DirFS("testdata/project")))
	return u
}

func TestTheProgramIsHuntedAsItsProjectBuildsIt(t *testing.T) {
	u := newProject(t)
	u.write("build/compile_commands.json", fmt.Sprintf(`[
		{"directory": %[1]q, "file": "../tools/tool.c", "arguments": ["cc", "-I../include", "-DMAGIC=97", "-c", "../tools/tool.c"]},
		{"directory": %[1]q, "file": "../src/codec.c",
		 "command": "ccache gcc -I ../include -DMAGIC=0 -DNAME=\"\\\"a b\\\"\" -Werror -fno-var-tracking-gcc -O3 -MD -MF c.d -o c.o -c ../src/codec.c"},
		{"directory": %[1]q, "file": "../src/successor.S", "command": "gcc -c ../src/successor.S"}
	]`, u.path("build")))
	testenv.Clang(t, "-fuse-ld=lld", "-nostdlib", "-shared", "-fPIC", u.path("src/vendor.c"), "-o", u.path("build/libvendor.so"))

	c := u.hunt(exitFault, "fuzz/target.c", "--compile-commands=build/compile_commands.json", "--skip-copt=-fno-var-tracking-gcc",
		"-std=c99", "--copt", "-DFROM_COPT", "--linkopt=-Wl,--wrap=wrapped", "--linkopt=-Lbuild", "--linkopt=-lvendor",
		"--data=data", "--env=SHIFT=1", "--env=PRECIOUS="+u.path("precious"), "--input-bytes=1", "--max-steps=2000000", "--workers=1", "--json")
	result := c.report()
	source, err := os.ReadFile(u.path("fuzz/target.c"))
	u.must(err)
	want, got := map[int]report.Replay{}, map[int]report.Replay{}
	for i, line := range strings.Split(string(source), "\n") {
		if strings.Contains(line, " // ") {
			want[i+1] = report.ReplayReproduced
		}
	}
	for _, finding := range result.Findings {
		if finding.IsDefect() {
			got[finding.Line] = finding.Replay
		}
	}
	if diff := cmp.Diff(want, got); diff != "" || result.Fuzzing == nil || len(result.Incomplete) == 0 {
		t.Fatalf("%s\n%s", diff, &c.stdout)
	}
	command, err := shellquote.Split(result.Findings[0].Reproduce)
	u.must(err)
	u.hunt(exitFault, command[1:]...).says("the program failed: SIGABRT")

	t.Run("the user's files are safe", func(t *testing.T) {
		if gap := proc.Unconfined(); gap != "" {
			t.Skip(gap)
		}
		if text, err := os.ReadFile(u.path("precious")); string(text) != "kept" {
			t.Errorf("the file holds %q: %v", text, err)
		}
	})
}

func TestAPlainProgramIsNotBuiltInFuzzingMode(t *testing.T) {
	newProject(t).hunt(exitClean, "tools/tool.c", "--max-steps=100000", "--workers=1").says("exhausted")
}

func TestABadBuildFlagIsNamed(t *testing.T) {
	u := newProject(t)
	u.write("empty.json", "[]")
	for flag, message := range map[string]string{
		"--copt=-fno-canonical-system-headers": "unknown argument: '-fno-canonical-system-headers'",
		"--linkopt=-lnot-installed":            "-lnot-installed",
		"--data=absent":                        "absent",
		"--data=../outside":                    "outside the current folder",
		"--env=NAME":                           "NAME=VALUE",
		"--compile-commands=empty.json":        "lists no source",
		"--compile-commands=data/key":          "not a list of compile commands",
	} {
		u.hunt(exitUsage, "tools/tool.c", flag).says(message)
	}
}
