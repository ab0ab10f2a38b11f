package prove_test

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"rules_hunt/tools/internal/prove"
	"rules_hunt/tools/internal/testenv"
	"rules_hunt/tools/internal/toolchain"
)

var mutantCount = flag.Int("mutants", 10, "how many mutants of the proved targets to try; 0 for all")

// token matches what is left alone, and in its group a comparison or a constant.
var token = regexp.MustCompile(`//.*|#.*|"[^"]*"|->|<<|>>|[A-Za-z_]\w*|(<=|>=|==|!=|<|>|0x[0-9a-f]+|\d+|'(?:\\.|[^'])')`)

var replacements = map[string][]string{"<": {"<="}, "<=": {"<"}, ">": {">="}, ">=": {">"}, "==": {"!="}, "!=": {"=="}}

type mutant struct{ name, source string }

func mutantsOf(path, source string) (mutants []mutant) {
	for _, match := range token.FindAllStringSubmatchIndex(source, -1) {
		if match[2] < 0 {
			continue
		}
		old := source[match[2]:match[3]]
		others := replacements[old]
		if n, err := strconv.ParseInt(old, 0, 64); err == nil {
			others = []string{fmt.Sprint(n + 1)}
		} else if others == nil {
			others = []string{"(" + old + " + 1)"}
		}
		for _, other := range others {
			name := fmt.Sprintf("%s:%d:%s to %s", filepath.Base(path), 1+strings.Count(source[:match[2]], "\n"), old, other)
			mutants = append(mutants, mutant{name, source[:match[2]] + other + source[match[3]:]})
		}
	}
	return mutants
}

// failsNatively runs a target under ASan and UBSan on the inputs of testdata/attack.c.
func failsNatively(t *testing.T, tools toolchain.Toolchain, source string) bool {
	dir := t.TempDir()
	target, binary := filepath.Join(dir, "target.c"), filepath.Join(dir, "attack")
	must(t, os.WriteFile(target, []byte(source+read(t, "testdata/attack.c")), 0o644))
	testenv.Clang(t, append(tools.LinkFlags(), "-w", "-fsanitize=address,undefined", "-fno-sanitize-recover=all", target, "-o", binary)...)
	command := exec.Command(binary)
	command.Env = []string{"ASAN_OPTIONS=symbolize=0:detect_leaks=0"}
	err := command.Run()
	if exit := (*exec.ExitError)(nil); err != nil && !errors.As(err, &exit) {
		t.Fatal(err)
	}
	return err != nil
}

func TestNoMutantThatFailsIsProved(t *testing.T) {
	tools := toolsFor(t)
	if !failsNatively(t, tools, read(t, "testdata/narrow_count.c")) {
		t.Fatal("the attack misses a defect that needs a long input")
	}
	var mutants []mutant
	for _, path := range targets(t) {
		mutants = append(mutants, mutantsOf(path, read(t, path))...)
	}
	rand.New(rand.NewPCG(17, 1)).Shuffle(len(mutants), func(i, j int) { mutants[i], mutants[j] = mutants[j], mutants[i] })
	t.Logf("%d mutants in all", len(mutants))
	if *mutantCount > 0 {
		mutants = mutants[:*mutantCount]
	}
	proved := 0
	for _, m := range mutants {
		module, err := link(t, tools, m.source, fuzzEntry)
		must(t, err)
		const budget = 2_500_000 // more than any target needs as it is
		open := run(t, tools, prove.Options{Module: module, Goal: prove.Goal{Claim: fuzzClaim(fuzzEntry)}, Budget: budget}).Open
		if open != nil {
			t.Logf("%s: open: %s: %s", m.name, open.Kind, open.Reason)
			continue
		}
		t.Logf("%s: proved", m.name)
		if proved++; failsNatively(t, tools, m.source) {
			t.Errorf("%s is proved, and fails natively", m.name)
		}
	}
	if proved == 0 || proved == len(mutants) {
		t.Errorf("%d of %d mutants are proved, so the sample shows nothing", proved, len(mutants))
	}
}
