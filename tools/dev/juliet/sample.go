package main

import (
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// testCase is one of Juliet's programs, which builds as a flawed and as a fixed one.
type testCase struct {
	name, weakness string
	files          []string
}

var (
	caseFile = regexp.MustCompile(`^((CWE\d+)_\w+?_\d\d)(?:[a-e]|_bad|_good\w*)?\.(c|cpp)$`)
	// unportable cases need sockets or Windows.
	unportable = regexp.MustCompile(`(?i)socket|w32`)
	// harmless cases hold no defect on x86-64 Linux, even in their flawed build.
	harmless = regexp.MustCompile(`^CWE190_.*__(char|short|unsigned_int)_` + // these types wrap or are promoted
		`|^CWE680_` + // an int times a size cannot overflow 64 bits
		`|^CWE122_.*__sizeof_` + // a pointer is as large as the object
		`|wchar_t_\w*snprintf`) // %s takes narrow text here, so one character is written
	// needsFailure matches the weaknesses that show only when an allocation fails.
	needsFailure = regexp.MustCompile(`^CWE690_|^CWE401_.*malloc_realloc|^CWE476_.*null_check_after_deref`)
)

func (c testCase) flags() (flags []string) {
	if c.weakness == "CWE401" {
		flags = append(flags, "--leaks")
	}
	if needsFailure.MatchString(c.name) {
		flags = append(flags, "--alloc=may-fail")
	}
	return flags
}

// list finds the cases of the weaknesses whose files have the extension.
func list(suite, extension string, weaknesses []string) (map[string][]testCase, error) {
	found := map[string]testCase{}
	err := filepath.WalkDir(filepath.Join(suite, "testcases"), func(path string, _ fs.DirEntry, err error) error {
		match := caseFile.FindStringSubmatch(filepath.Base(path))
		if match != nil && match[3] == extension && slices.Contains(weaknesses, strings.TrimPrefix(match[2], "CWE")) && !unportable.MatchString(match[1]) {
			found[match[1]] = testCase{match[1], match[2], append(found[match[1]].files, path)}
		}
		return err
	})
	if err == nil && len(found) == 0 {
		err = fmt.Errorf("%s holds no such case", suite)
	}
	byWeakness := map[string][]testCase{}
	for _, name := range slices.Sorted(maps.Keys(found)) {
		byWeakness[found[name].weakness] = append(byWeakness[found[name].weakness], found[name])
	}
	return byWeakness, err
}

// sample takes cases from the weaknesses in turn, so that a small one counts as much as a large one.
func sample(byWeakness map[string][]testCase, size int, seed uint64) (chosen []testCase) {
	random, weaknesses, most := rand.New(rand.NewPCG(seed, 0)), slices.Sorted(maps.Keys(byWeakness)), 0
	for _, weakness := range weaknesses {
		cases := byWeakness[weakness]
		random.Shuffle(len(cases), func(i, j int) { cases[i], cases[j] = cases[j], cases[i] })
		most = max(most, len(cases))
	}
	for turn := range most {
		for _, weakness := range weaknesses {
			if cases := byWeakness[weakness]; turn < len(cases) && len(chosen) < size {
				chosen = append(chosen, cases[turn])
			}
		}
	}
	return chosen
}
