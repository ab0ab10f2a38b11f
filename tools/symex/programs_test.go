package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// TestPrograms demands of each program exactly the errors and losses that its comments name.
func TestPrograms(t *testing.T) {
	sources, _ := filepath.Glob("testdata/programs/*")
	if len(sources) == 0 {
		t.Fatal("no programs")
	}
	for _, source := range sources {
		content, err := os.ReadFile(source)
		if err != nil {
			t.Fatal(err)
		}
		text := string(content)
		setting := func(name string) []string {
			return strings.Fields(strings.Join(captures(`(?m)^// `+name+`: (.*)`, text), " "))
		}
		cflags := setting("cflags")
		if strings.HasPrefix(text, "// sanitized\n") {
			cflags = append(cflags, sanitized...)
		}
		levels := setting("levels")
		if len(levels) == 0 {
			levels = []string{"-O0"}
		}
		for _, level := range levels {
			t.Run(filepath.Base(source)+level, func(t *testing.T) {
				got := explore(t, compile(t, source, append(cflags, level)...), setting("flags")...)
				checkErrors(t, text, got)
				checkLosses(t, captures(`(?m)^// incomplete: (.*)`, text), got.incomplete())
				for _, limit := range captures(`(?m)^// paths: at most (\d+)`, text) {
					if most, _ := strconv.Atoi(limit); got.count(t, "explored paths") > most {
						t.Errorf("%d paths, want at most %d", got.count(t, "explored paths"), most)
					}
				}
			})
		}
	}
}

var wantComment = regexp.MustCompile(`// want: (\w+)(?: = (\w+))?`)

func checkErrors(t *testing.T, source string, got results) {
	t.Helper()
	errors := got.errors(t)
	for i, line := range strings.Split(source, "\n") {
		want := wantComment.FindStringSubmatch(line)
		if want == nil {
			continue
		}
		key := fmt.Sprintf("%s:%d", want[1], i+1)
		if witnesses := errors[key]; witnesses == nil || want[2] != "" && !slices.Contains(witnesses, want[2]) {
			t.Errorf("%s: got witnesses %v, want one %s", key, witnesses, want[2])
		}
		delete(errors, key)
	}
	for key, witnesses := range errors {
		t.Errorf("unwanted error %s, for %v", key, witnesses)
	}
}

func checkLosses(t *testing.T, want, got []string) {
	t.Helper()
	for _, reason := range want {
		if !slices.ContainsFunc(got, func(loss string) bool { return strings.Contains(loss, reason) }) {
			t.Errorf("not incomplete for %q", reason)
		}
	}
	if len(got) != len(want) {
		t.Errorf("incomplete for %q, want %q", got, want)
	}
}
