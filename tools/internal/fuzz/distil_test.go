package fuzz

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"rules_hunt/tools/internal/testenv"
)

const countsLetters = `#include <stdlib.h>
volatile int count;
int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  if (size == 9) abort();
  for (size_t i = 0; i < size; i++)
    if (data[i] == 'a') count++;
  return 0;
}
`

func TestDistilKeepsWhatAddsCoverageAndWhatItCannotJudge(t *testing.T) {
	tools, dir := testenv.Toolchain(t), t.TempDir()
	f := &fuzzer{binary: filepath.Join(dir, "fuzzer"), maxLength: 16, scratch: dir, saved: map[string]bool{}}
	source := filepath.Join(dir, "target.c")
	if err := os.WriteFile(source, []byte(countsLetters), 0o644); err != nil {
		t.Fatal(err)
	}
	testenv.Clang(t, append(tools.LinkFlags(), "-fsanitize=fuzzer", source, "-o", f.binary)...)
	inputs := corpus{}
	for _, input := range []string{"a", "b", "aaaa", "bbbb", "aaaaa", "crashes!!", "after the crash"} {
		inputs.add([]byte(input))
	}
	result, err := f.distil(t.Context(), inputs)
	if err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		got  corpus
		want []string
	}{
		"useful":   {result.useful, []string{"a", "aaaa", "after the crash", "b", "bbbb", "crashes!!"}},
		"crashes":  {result.crashes, []string{"crashes!!"}},
		"unjudged": {result.unjudged, []string{"crashes!!"}},
		"guides":   {result.guides, []string{"a", "after the crash", "b", "crashes!!"}},
	} {
		var got []string
		for _, input := range c.got {
			got = append(got, string(input))
		}
		if slices.Sort(got); !slices.Equal(got, c.want) {
			t.Errorf("%s = %q, want %q", name, got, c.want)
		}
	}
}
