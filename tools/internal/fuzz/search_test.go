package fuzz

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"rules_hunt/tools/internal/fuzzimport"
	"rules_hunt/tools/internal/pipeline"
	"rules_hunt/tools/internal/testenv"
)

// fuzzerOf builds a target from the body of its entry function, and what comes before that.
func fuzzerOf(t *testing.T, before, body string) *fuzzer {
	t.Helper()
	t.Parallel()
	tools, dir := testenv.Toolchain(t), t.TempDir()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	must(pipeline.EnsureRuntime(t.Context(), &tools))
	must(os.WriteFile(filepath.Join(dir, "target.c"), []byte("#include <stdint.h>\n#include <stdlib.h>\n#include <string.h>\n#include <unistd.h>\n"+
		"volatile int sink;\n"+before+"\nint LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {\n"+body+"\nreturn 0;\n}\n"), 0o644))
	code := pipeline.Code{Units: []pipeline.Unit{{Source: "target.c", Dir: dir}}}
	_, err := code.Compile(t.Context(), tools, filepath.Join(dir, "compiled"))
	must(err)
	target, err := Import(t.Context(), tools, ImportOptions{
		Code: code, Provenance: fuzzimport.Provenance{InputBytes: 8}, Engine: pipeline.Builtin, Out: filepath.Join(dir, "target"),
	})
	must(err)
	f := newFuzzer(target.Setting, dir)
	f.binary, f.longest = filepath.Join(dir, "binary"), pipeline.MaxInputBytes
	must(target.BuildFuzzer(t.Context(), tools, f.binary))
	return f
}

func runOn(t *testing.T, f *fuzzer, mutants uint64, seeds ...string) yield {
	t.Helper()
	inputs := corpus{}
	for _, seed := range seeds {
		inputs.add([]byte(seed))
	}
	did, err := f.run(t.Context(), inputs, inputs.names(), mutants)
	if err != nil {
		t.Fatal(err)
	}
	return did
}

func texts(c corpus) (all []string) {
	for _, name := range c.names() {
		all = append(all, string(c[name]))
	}
	return all
}

func TestSeedsAreJudgedPastOneThatEndsTheProcess(t *testing.T) {
	f := fuzzerOf(t, "#include <signal.h>", `if (size == 0) sink = 7;
if (size == 9) abort();
if (size == 10) raise(SIGKILL);
if (size > 5000) sink = 9;
#pragma clang loop unroll(disable)
for (size_t i = 0; i < size && i < 20; i++) if (data[i] == 'a') sink++;`)
	long := strings.Repeat("b", 6000)
	did := runOn(t, f, 0, "", "b", "c", "aa", "aaaaa", "crashes!!", "kills it!!", long)
	for seed, want := range map[string][2]bool{
		"": {true, true}, "aa": {true, true}, "aaaaa": {true, false}, "crashes!!": {}, long: {true, true},
	} {
		if name := inputName([]byte(seed)); did.mayBeUseful(name) != want[0] || did.mayGuide(name) != want[1] {
			t.Errorf("%.10q is useful and a guide: %v and %v, want %v", seed, did.mayBeUseful(name), did.mayGuide(name), want)
		}
	}
	if did.mayBeUseful(inputName([]byte("b"))) == did.mayBeUseful(inputName([]byte("c"))) {
		t.Error("of two seeds that do the same, one is useful")
	}
	if got := texts(did.crashes); !slices.Equal(got, []string{"crashes!!"}) || did.runs != 0 {
		t.Errorf("crashes %q after %d mutants", got, did.runs)
	}
}

func TestSeedsAfterTooManyDeathsStayUnjudged(t *testing.T) {
	f := fuzzerOf(t, "#include <signal.h>", "if (size == 2) raise(SIGKILL);")
	did := runOn(t, f, 0, strings.Fields("a0 a1 a2 a3 a4 a5 a6 a7 last")...)
	if got := texts(did.unjudged); !slices.Equal(got, []string{"last"}) {
		t.Errorf("unjudged: %q", got)
	}
}

const chain = `if (size > 0 && data[0] == 'n') if (size > 1 && data[1] == 'e') if (size > 2 && data[2] == 'w') sink++;`

func TestAProcessGoesOnFromTheLastAndShortensItsEntries(t *testing.T) {
	f := fuzzerOf(t, "", chain)
	if first := runOn(t, f, 5000, "new"+strings.Repeat("-", 100)); first.runs != 5000 || first.edges == 0 {
		t.Errorf("%d runs reached %d edges", first.runs, first.edges)
	}
	if second := runOn(t, f, 5000, "new!"); second.edges > 0 || len(second.worth) > 0 {
		t.Errorf("the second process found anew: %+v", second)
	}
	kept := f.mutants()
	if !slices.Contains(texts(kept), "new") {
		t.Errorf("the queue holds %q", texts(kept))
	}

	f.starts = 0
	if err := f.forget(); err != nil {
		t.Fatal(err)
	}
	runOn(t, f, 5000, "new"+strings.Repeat("-", 100))
	runOn(t, f, 5000, "new!")
	if diff := cmp.Diff(kept, f.mutants()); diff != "" {
		t.Errorf("the same runs gave another queue: %s", diff)
	}
}

func TestWhatTheTargetComparesWithIsPutIntoTheInput(t *testing.T) {
	f := fuzzerOf(t, `static const char *volatile keyword = "procedure";
static int is(const char *text, const char *word) { while (*word && *text == *word) text++, word++; return (*word | *text) == 0; }`, `
char text[41] = {0};
uint64_t wide;
memcpy(text, data, size < 40 ? size : 40);
memcpy(&wide, text, 8);
if (wide == 0x1122334455667788) abort();
if (__builtin_bswap32(wide >> 32) == 0xcafed00d) *(volatile int *)0 = 1;
if (strtoul(text, NULL, 10) == 31415926535) __builtin_trap();
if (strcmp(text, "open sesame") == 0) sink = data[size];
if (size == 3001) sink = data[-1];
if (is(text, keyword)) sink = text[41 + sink];`)
	f.words.list = [][]byte{[]byte("procedure")}
	found := texts(runOn(t, f, 100_000).crashes)
	for _, want := range []string{"\x88\x77\x66\x55\x44\x33\x22\x11", "\xca\xfe\xd0\x0d", "31415926535", "open sesame", "procedure"} {
		if !slices.ContainsFunc(found, func(input string) bool { return strings.Contains(input, want) }) {
			t.Errorf("no failing input holds %q", want)
		}
	}
	if !slices.ContainsFunc(found, func(input string) bool { return len(input) == 3001 }) {
		t.Error("no failing input has the length that the target asks for")
	}
}

func TestNoMutantPassesTheBound(t *testing.T) {
	f := fuzzerOf(t, "", "if (size > 7) abort();\n"+chain+"\nif (size == 7 && memcmp(data, \"a longer word\", size) == 0) sink++;")
	f.words.list = [][]byte{[]byte("a word of more bytes than that")}
	for _, f.longest = range []int{1, 2, 7} {
		did := runOn(t, f, 50_000)
		lengths := map[int]bool{}
		for input := range maps.Values(f.mutants()) {
			lengths[len(input)] = true
		}
		if len(did.crashes) > 0 || f.starts > 3 || slices.Max(slices.Collect(maps.Keys(lengths))) != f.longest {
			t.Errorf("within %d bytes: crashes %q, %d starts, lengths %v", f.longest, texts(did.crashes), f.starts, lengths)
		}
	}
}

func TestATargetsOwnMutatorAndCountersAreUsed(t *testing.T) {
	f := fuzzerOf(t, `size_t LLVMFuzzerMutate(uint8_t *, size_t, size_t);
__attribute__((section("__libfuzzer_extra_counters"))) static volatile uint8_t seen[256];
static uint8_t seal(const uint8_t *data) { return data[0] * 37 + data[1] * 11 + 5; }
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
  LLVMFuzzerMutate(data, 2, 2);
  data[2] = seal(data);
  return 3;
}
size_t LLVMFuzzerCustomCrossOver(const uint8_t *a, size_t m, const uint8_t *b, size_t n, uint8_t *out, size_t room, unsigned seed) {
  memcpy(out, "crossed", 7);
  return 7;
}`, `if (size == 7) abort();
if (size > 1 && (size != 3 || data[2] != seal(data))) __builtin_trap();
if (size == 3) seen[data[0]] = 1;`)
	if did := runOn(t, f, 20_000); !slices.Equal(texts(did.crashes), []string{"crossed"}) || did.edges < 200 {
		t.Errorf("crashes %q, and %d edges", texts(did.crashes), did.edges)
	}
}
