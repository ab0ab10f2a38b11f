package main

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestReadRecipe(t *testing.T) {
	const compile = "// RUN: %clang %s -emit-llvm -DBIG -c -o %t.bc\n"
	big := []string{"-DBIG"}
	for source, want := range map[string]recipe{
		compile: {compiler: big, entry: "main", needs: "no engine run"},
		compile + "// RUN: %klee --output-dir=o --entry-point go --libc=klee %t.bc | grep -v x\n// RUN: %klee --posix-runtime\n": {
			compiler: big, entry: "go", both: []string{"--entry-point=go"}, klee: []string{"--libc=klee"},
		},
		compile + "// RUN: not %klee --libc=uclibc %t.bc\n": {compiler: big, entry: "main", needs: "--libc=uclibc"},
	} {
		if diff := cmp.Diff(want, readRecipe(source), cmp.AllowUnexported(recipe{})); diff != "" {
			t.Errorf("%s: %s", source, diff)
		}
	}
}
