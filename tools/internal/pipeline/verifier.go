package pipeline

import (
	"bytes"
	"os"
	"regexp"
)

var verifierCall = regexp.MustCompile(`\b(__CPROVER_|__VERIFIER_|nondet_)\w+\s*\(`)

// verifierFlags let a C source that was written for CBMC or SV-COMP compile as those tools read it.
func verifierFlags(c compilation) []string {
	text, err := os.ReadFile(within(c.dir, c.source))
	isDriver := bytes.Contains(text, []byte("hunt_fuzz_shim.h"))
	if err != nil || isDriver || languageOf(c.source) == languageCxx || !verifierCall.Match(text) {
		return nil // the compiler says why a source cannot be read
	}
	flags := []string{"-include", "hunt_verifier.h"}
	if bytes.Contains(text, []byte("reach_error")) && bytes.Contains(text, []byte("__VERIFIER_")) {
		flags = append(flags, "-D__HUNT_SV_COMP")
	}
	return flags
}
