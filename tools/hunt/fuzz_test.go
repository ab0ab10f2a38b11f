package main

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"rules_hunt/tools/internal/fuzzimport"
	"rules_hunt/tools/internal/report"
)

// fuzzTarget wraps a body, whose first line is line 5 of the file.
func fuzzTarget(body string) string {
	return "#include <stdint.h>\n#include <stdlib.h>\n#include <string.h>\n" +
		"int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {\n" + body + "\nreturn 0;\n}\n"
}

var (
	checkedRead   = fuzzTarget("if (size < 3 || data[0] != 'R') return 0;\nreturn data[2] == 1;")
	uncheckedRead = fuzzTarget("if (size < 2 || data[0] != 'R') return 0;\nreturn data[2] == 1;")
)

func TestImportIsTheSameEverywhereAndRegenerates(t *testing.T) {
	t.Parallel()
	const target = "it's a */ target\\.c"
	var drivers []string
	for i, env := range [][]string{{"TZ=UTC", "LANG=C"}, {"TZ=Asia/Tokyo", "LANG=tr_TR.UTF-8"}} {
		u := newUser(t, "src/"+target, checkedRead, "lib/more.c", "int more;\n")
		u.env = append(u.env, env...)
		path := "src/" + target
		if i == 1 {
			path = u.path(path)
		}
		u.hunt(exitClean, "import-fuzz", "reader", path, "--max-len", "8", "--support", "lib/more.c", "-I", "lib", "-D", "A=b c", "--no-leaks").says("wrote harness/reader.c")
		driver := u.read("harness/reader.c")
		drivers = append(drivers, driver)
		command, _ := fuzzimport.CommandOf([]byte(driver))
		u.hunt(exitClean, append([]string{"import-fuzz"}, command...)...).says("unchanged harness/reader.c", "unchanged harness/"+fuzzimport.ShimName)
	}
	if diff := cmp.Diff(drivers[0], drivers[1]); diff != "" {
		t.Error(diff)
	}
	for _, want := range []string{"any input of 0 to 8 bytes", fmt.Sprintf("%x", sha256.Sum256([]byte(checkedRead))), fmt.Sprintf("%x", sha256.Sum256(fuzzimport.Shim))} {
		if !strings.Contains(drivers[0], want) {
			t.Errorf("no %q in:\n%s", want, drivers[0])
		}
	}
	if strings.Contains(drivers[0], "'R'") {
		t.Error("the driver holds the target's code")
	}
}

func TestStoredDriverIsHuntedAndReplayedWithItsOptions(t *testing.T) {
	t.Parallel()
	u := newUser(t, "t.c", uncheckedRead, "good", "R12", "bad", "R1", "long", "R1234")
	u.hunt(exitClean, "import-fuzz", "t.c", "--input-bytes=4", "--out", "gen/fuzz")
	c := u.hunt(exitFault, "gen/fuzz/t_driver.c", "--json", "--out", "out")
	if f := c.only("memory:t.c:6"); c.report().InputBytes != 4 || !strings.HasPrefix(u.read("out/"+f.InputFile), "R") {
		t.Errorf("report: %s", &c.stdout)
	} else {
		u.hunt(exitFault, "replay", "--orig", "gen/fuzz/t_driver.c", "out/"+f.InputFile).says("original fail (AddressSanitizer: heap-buffer-overflow at t.c:6)")
	}
	u.hunt(exitFault, "replay", "gen/fuzz/t_driver.c", "good", "bad", "long").says(
		"good: native pass; engine pass",
		"bad: native fail (AddressSanitizer: heap-buffer-overflow at t.c:6); engine fail (memory at t.c:6)",
		"long: native not covered (longer than --input-bytes 4); engine not covered")
	u.hunt(exitClean, "replay", "t.c", "out/corpus")
	u.hunt(exitUsage, "gen/fuzz/t_driver.c", "--no-leaks").says("holds its options")
}

func TestReplayOfASequence(t *testing.T) {
	t.Parallel()
	u := newUser(t, "t.c", fuzzTarget("static int calls;\nif (size == 1 && data[0] == 'a' + calls && ++calls == 2) abort();"), "a", "a", "b", "b")
	u.hunt(exitClean, "replay", "t.c", "--stateful=2", "a", "b")
	u.hunt(exitFault, "replay", "t.c", "--stateful=2", "--sequence", "a", "b").says("a, b: native fail", "engine fail (abort at t.c:6)")
}

func TestReplayFollowsANumberThroughSprintf(t *testing.T) {
	t.Parallel()
	u := newUser(t, "short", "\x09", "long", "{", "t.c", "#include <stdio.h>\n"+
		fuzzTarget("char text[8];\nif (size == 1 && sprintf(text, \"%d\", data[0]) == 3 && text[1] == '2') abort();"))
	u.hunt(exitFault, "replay", "t.c", "short", "long").says("short: native pass; engine pass", "engine fail (abort at t.c:7)")
}

func TestFidelity(t *testing.T) {
	t.Parallel()
	u := newUser(t, "t.c", checkedRead, "corpus/1", "R1", "corpus/2", "R12", "corpus/3", "",
		"cache.c", "void *cache;\n"+fuzzTarget("if (size == 2 && !cache) cache = malloc(1);"))
	u.hunt(exitClean, "fidelity", "t.c", "--corpus", "corpus", "--fault", "t.c|size < 3 || data|size < 2 || data").says(
		"unmodified: 3 inputs, 3 agree, 0 disagree, 0 not covered; failures: original 0, native 0, engine 0",
		"3 inputs, 3 agree, 0 disagree, 0 not covered; failures: original 1, native 1, engine 1")
	if u.read("t.c") != checkedRead {
		t.Error("the fault changed the user's file")
	}
	// Under --leaks a reachable block is a leak to us and not to LeakSanitizer.
	u.hunt(exitFault, "fidelity", "cache.c", "--leaks", "--corpus", "corpus").says("2 agree, 1 disagree", "corpus/1: native fail", "original pass")
}

func TestFuzzRefusals(t *testing.T) {
	t.Parallel()
	u := newUser(t, "t.c", checkedRead, "none.c", "int helper(void) { return 1; }\n", "broken.c", "int f( {\n", "main.c", "int main(void) {}\n",
		"open.c", fuzzTarget("extern void absent(void);\nabsent();"), "corpus/1", "R", "bad.dict", "\"ok\"\nword\n", "harness/t_driver.c", "// mine\n")
	u.hunt(exitFault, "broken.c").says("broken.c:1:8: error")
	for command, want := range map[string]string{
		"none.c":                   "no entry point",
		"main.c --style libfuzzer": "has a main but no LLVMFuzzerTestOneInput",
		"main.c --stateful 2":      "--stateful needs a target that takes several inputs",
		"t.c --entry missing":      "--entry missing: the target defines no such function",
		"t.c --init":               "--init LLVMFuzzerInitialize: the target defines no such function",
		"t.c --style radamsa":      "use one of libfuzzer, afl, honggfuzz",
		"t.c --stateful 0":         "--stateful \"0\" is malformed",
		"t.c --alloc-hook x=new":   "write NAME=malloc",
		"t.c --leaks --no-leaks":   "contradicts",
		"t.c --dict bad.dict":      "bad.dict:2: a dictionary's line",
		"t.c --corpus nowhere":     "nowhere: no such file",
		"open.c":                   "absent, used by LLVMFuzzerTestOneInput",
		"import-fuzz t.c":          "exists and is not a driver",
		"replay t.c":               "and then the input files",
		"fidelity t.c":             "--corpus DIR",
		"fidelity t.c --corpus corpus --fault t.c|return|x":  `"return" occurs 3 times in t.c; it must match exactly once`,
		"fidelity t.c --corpus corpus --fault t.c|nothing|x": "occurs 0 times",
		"fidelity t.c --corpus corpus --fault t.c":           "is not FILE|OLD|NEW",
	} {
		u.hunt(exitUsage, strings.Fields(command)...).says(want)
	}
}

// The engine cannot finish this loop, and libFuzzer cannot invert the sum; each defect needs one of them.
var twoLocks = fuzzTarget(`uint32_t word, hash = 1;
if (size == 4 && (memcpy(&word, data, 4), (word ^ word >> 7) + 77 == 0x5eed1e55)) abort();
if (size < 40) return 0;
for (size_t i = 0; i < 2000; i++) hash = (hash + data[i % size]) * (hash >> 9 | 1) % 0xfffffffb;
if (hash % 512 == 0) return data[size];`)

func TestHybridFindsWhatEitherHalfFindsAndRepeatsItself(t *testing.T) {
	t.Parallel()
	u := newUser(t, "t.c", twoLocks)
	var reports []*report.Report
	for _, workers := range []string{"1", "2"} {
		r := u.hunt(exitFault, "t.c", "--json", "--max-steps=1000000", "--max-time=3600", "--workers", workers, "--out", "out"+workers).report()
		r.Context, r.Explored.Elapsed = nil, ""
		for i := range r.Findings {
			r.Findings[i].Reproduce = ""
		}
		reports = append(reports, r)
	}
	r := reports[0]
	if len(r.Findings) != 2 || r.Findings[0].Key() != "abort:t.c:6" || r.Findings[1].Key() != "memory:t.c:9" || r.Reproduced() != 2 {
		t.Errorf("findings = %+v", r.Findings)
	}
	if r.Fuzzing == nil || r.Fuzzing.Runs == 0 || len(r.Incomplete) == 0 {
		t.Errorf("fuzzing = %+v, incomplete = %v", r.Fuzzing, r.Incomplete)
	}
	if diff := cmp.Diff(r, reports[1]); diff != "" {
		t.Error(diff)
	}
	if alone := u.hunt(exitFault, "t.c", "--json", "--max-steps=1000000", "--no-fuzz").report(); alone.Fuzzing != nil {
		t.Errorf("--no-fuzz ran libFuzzer: %+v", alone.Fuzzing)
	}
}

func TestLibFuzzerFindsWhatLiesBehindAGapInTheModel(t *testing.T) {
	t.Parallel()
	u := newUser(t, "t.c", fuzzTarget("extern char *l64a(long);\nif (size > 0 && l64a(1)[0] == data[0]) abort();"))
	r := u.hunt(exitFault, "t.c", "--json", "--allow-undefined", "--max-steps=1000000", "--input-bytes=2", "--out=out").report()
	for _, f := range r.Findings {
		if f.Key() == "abort:t.c:6" && f.Replay == report.ReplayReproduced && u.read(filepath.Join("out", f.InputFile))[0] == '/' {
			return
		}
	}
	t.Errorf("findings = %+v", r.Findings)
}

func TestCorpusAndDictionarySteerTheHunt(t *testing.T) {
	t.Parallel()
	const key = "correct horse battery staple"
	hash := uint64(1)
	for _, b := range []byte(key) {
		hash = (hash + uint64(b)) * (hash>>9 | 1)
		hash ^= hash >> 31
	}
	u := newUser(t, "seeds/key", key, "words.dict", "# one word\r\nkey=\""+key+"\"\r\n", "t.c", fuzzTarget(fmt.Sprintf(`uint64_t hash = 1;
for (size_t i = 0; i < size; i++) if (hash = (hash + data[i]) * (hash >> 9 | 1), hash ^= hash >> 31, i == 27 && hash == %du) abort();`, hash)))
	hunt := []string{"t.c", "--json", "--max-steps=300000", "--input-bytes=32"}
	u.hunt(exitClean, hunt...)
	u.hunt(exitFault, append(hunt, "--corpus=seeds", "--no-fuzz")...).only("abort:t.c:6")
	u.hunt(exitFault, append(hunt, "--dict=words.dict")...).only("abort:t.c:6")
}

func TestTheModulesOwnStringsAreTried(t *testing.T) {
	t.Parallel()
	u := newUser(t, "t.c", `#include <stdlib.h>
#include <string.h>
static const char *const commands[] = {"list", "self-destruct"};
static unsigned long digest(const char *text, size_t size) {
  unsigned long hash = 1;
  for (size_t i = 0; i < size; i++) hash = (hash + text[i]) * (hash >> 9 | 1) * 0x9e3779b97f4a7c15, hash ^= hash >> 31;
  return hash;
}
int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  if (digest(data, size) == digest(commands[1], strlen(commands[1]))) abort();
  return 0;
}
`)
	u.hunt(exitFault, "t.c", "--json", "--max-steps=300000", "--input-bytes=16").only("abort:t.c:10")
}
