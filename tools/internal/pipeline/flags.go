package pipeline

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// FuzzingMode is the flag with which fuzzers build a target and all that it depends on.
const FuzzingMode = "-DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION"

// language is that of a source, by its ending.
type language int

const (
	languageCxx language = iota
	languageC
	languageAssembly
)

var languages = map[string]language{".c": languageC, ".s": languageAssembly, ".S": languageAssembly}

func languageOf(source string) language { return languages[filepath.Ext(source)] }

var (
	// decidedFlag matches what each Build decides for itself: debug information,
	// instrumentation, the way in which a check fails, and side outputs.
	decidedFlag = regexp.MustCompile(`^(-g(\d|gdb\d?|split-dwarf.*|dwarf.*|z.*|line-.*|mlt|no-.*)?|-flto.*|-ffat-lto-objects|` +
		`-fwhole-program-vtables|--?coverage|-ftest-coverage|-fcoverage-m.*|-fprofile-.*|-finstrument-functions.*|-pg?|` +
		`-f(no-)?sanitize-(coverage|recover|trap|undefined-trap|minimal-runtime|memory-track-origins).*|` +
		`-stdlib=.*|-fdiagnostics-color.*|-fcolor-diagnostics|-M(M?D|P)|-save-temps.*|-c)$`)
	// decidedPairs take the next word as their value.
	decidedPairs = []string{"-o", "-MF", "-MT", "-MQ"}
	// passingFlags hand the next word to another tool, so that it is none of clang's own.
	passingFlags = []string{"-Xclang", "-mllvm", "-Xpreprocessor", "-Xassembler", "-Xlinker"}
	// runtimeSanitizers each need a runtime that only some builds have.
	runtimeSanitizers = []string{
		"address", "cfi", "dataflow", "fuzzer", "fuzzer-no-link", "hwaddress", "leak", "memory", "pointer-compare", "pointer-subtract",
		"safe-stack", "scudo", "shadow-call-stack", "thread",
	}
)

// fitFlags keeps those of the user's flags that say what the program is, for a build with the sanitizers given.
func fitFlags(flags []string, source language, sanitizers []string) []string {
	var kept []string
	for i := 0; i < len(flags); i++ {
		flag := flags[i]
		names, isSanitizer := strings.CutPrefix(flag, "-fsanitize=")
		switch {
		case slices.Contains(passingFlags, flag) && i+1 < len(flags):
			i++
			kept = append(kept, flag, flags[i])
		case slices.Contains(decidedPairs, flag):
			i++
		case decidedFlag.MatchString(flag):
		case strings.HasPrefix(flag, "-std=") && strings.Contains(flag, "++") != (source == languageCxx):
			// One --copt serves the sources of both languages.
		case isSanitizer:
			for name := range strings.SplitSeq(names, ",") {
				if len(sanitizers) > 0 && (slices.Contains(sanitizers, name) || !slices.Contains(runtimeSanitizers, name)) {
					kept = append(kept, "-fsanitize="+name)
				}
			}
		default:
			kept = append(kept, flag)
		}
	}
	return kept
}
