package main

import (
	"slices"
	"strings"
)

// A recipe is what a program's first RUN lines for clang and for KLEE ask for.
type recipe struct {
	compiler, both, klee []string
	entry                string
	needs                string // what only KLEE has, if anything
}

var (
	// Both engines take these options.
	sharedOptions = []string{"entry-point", "emit-all-errors", "silent-klee-assume"}
	// These change how KLEE works or what it logs, and not which errors a program has.
	neutralOptions = []string{
		"output-dir", "exit-on-error", "search", "optimize", "only-output-states-covering-new", "check-overshift", "check-div-zero",
		"use-cex-cache", "use-branch-cache", "use-independent-solver", "rewrite-equalities", "const-array-opt",
		"solver-optimize-divides", "switch-type", "kdalloc", "warnings-only-to-file", "write-no-tests",
	}
)

func readRecipe(source string) recipe {
	r := recipe{entry: "main", needs: "no engine run"}
	compiled, ran := false, false
	for line := range strings.Lines(strings.ReplaceAll(source, "\\\n// RUN:", "")) {
		_, rest, isRun := strings.Cut(line, "RUN:")
		words := strings.Fields(rest)
		switch {
		case isRun && !compiled && slices.Contains(words, "%clang") && slices.Contains(words, "-emit-llvm"):
			compiled = true
			r.compiler = slices.DeleteFunc(words, func(word string) bool {
				return !strings.HasPrefix(word, "-D") && !strings.HasPrefix(word, "-O") && !strings.HasPrefix(word, "-std") && word != "-m32"
			})
		case isRun && !ran && slices.Contains(words, "%klee"):
			ran, r.needs = true, ""
			r.readOptions(words[slices.Index(words, "%klee")+1:])
		}
	}
	if slices.Contains(r.compiler, "-m32") {
		r.needs = "a 32-bit target"
	}
	return r
}

func (r *recipe) readOptions(words []string) {
	for i, word := range words {
		if word == "|" {
			return
		}
		if !strings.HasPrefix(word, "-") {
			continue
		}
		name, value, _ := strings.Cut(strings.TrimLeft(word, "-"), "=")
		switch {
		case name == "entry-point":
			if value == "" && i+1 < len(words) {
				value = words[i+1]
			}
			r.entry = strings.Trim(value, `"`)
			r.both = append(r.both, "--entry-point="+r.entry)
		case slices.Contains(sharedOptions, name):
			r.both = append(r.both, word)
		case name == "libc" && value != "uclibc":
			r.klee = append(r.klee, word)
		case !slices.Contains(neutralOptions, name) && r.needs == "":
			r.needs = word
		}
	}
}
