package fuzzimport

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"fmt"
	"strings"
	"text/template"

	"rules_hunt/tools/internal/report"
)

// Version changes when the same command writes a different driver.
const Version = 2

// ShimName is the file that a driver includes from its own folder.
const ShimName = "hunt_fuzz_shim.h"

// The macros that select a build of the driver. Each engine's own is among its traits.
const (
	ForReplay = "-DHUNT_REPLAY"
	ForFuzzer = "-DHUNT_FUZZER"
)

// Shim is the content of ShimName.
//
//go:embed files/hunt_fuzz_shim.h
var Shim []byte

//go:embed files/driver.c.tmpl
var driverText string

var driverTemplate = template.Must(template.New("driver").Funcs(template.FuncMap{
	"symbol": func(value string) string { return strings.ToUpper(strings.ReplaceAll(value, "-", "_")) },
	"bit": func(set bool) int {
		if set {
			return 1
		}
		return 0
	},
}).Parse(driverText))

// hookBodies define a library's allocator as the C library's. They take its name and a prefix.
var hookBodies = map[string]string{
	"malloc":  "void *%s(size_t size) { return %smalloc(size); }",
	"calloc":  "void *%s(size_t count, size_t size) { return %scalloc(count, size); }",
	"realloc": "void *%s(void *block, size_t size) { return %srealloc(block, size); }",
	"free":    "void %s(void *block) { %sfree(block); }",
}

// Hooks defines each --alloc-hook in C. The allocator's names get the prefix.
func (o *Options) Hooks(prefix string) []string {
	var hooks []string
	for _, hook := range o.AllocHooks {
		name, kind, _ := strings.Cut(hook, "=")
		hooks = append(hooks, fmt.Sprintf(hookBodies[kind], name, prefix))
	}
	return hooks
}

// Source is a file of the target, named as the provenance names it.
type Source struct {
	Name    string
	Content []byte
}

// Provenance says where a driver came from.
type Provenance struct {
	Command    []string // the arguments of `hunt import-fuzz` that regenerate it
	Sources    []Source
	InputBytes int
}

// Driver writes the C file that calls the target.
func (p *Plan) Driver(provenance Provenance) ([]byte, error) {
	var sums []string
	for _, source := range provenance.Sources {
		sums = append(sums, fmt.Sprintf("%x %s", sha256.Sum256(source.Content), Quote(source.Name)))
	}
	sums = append(sums, fmt.Sprintf("%x %s", sha256.Sum256(Shim), ShimName))
	effective := p.Options
	effective.Support, effective.Includes = nil, nil
	var out bytes.Buffer
	err := driverTemplate.Execute(&out, struct {
		*Plan
		Version, InputBytes          int
		Command, Effective, ShimName string
		Sums                         []string
	}{p, Version, provenance.InputBytes, Quote(provenance.Command...), Quote(effective.Args()...), ShimName, sums})
	return out.Bytes(), err
}

// Quote spells words for a shell, in printable text that is safe at the end of a C line comment.
func Quote(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		switch {
		case bareWord.MatchString(word):
			quoted[i] = word
		case report.Plain(word) == word && !strings.Contains(word, "'"):
			quoted[i] = "'" + word + "'"
		default:
			quoted[i] = "$'"
			for _, b := range []byte(word) {
				if bareWord.Match([]byte{b}) {
					quoted[i] += string(b)
				} else {
					quoted[i] += fmt.Sprintf(`\x%02x`, b)
				}
			}
			quoted[i] += "'"
		}
	}
	return strings.Join(quoted, " ")
}
