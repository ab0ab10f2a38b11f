package gazelle

import (
	"log"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bazelbuild/bazel-gazelle/rule"
)

var (
	cExtensions = []string{".c", ".cc", ".cpp", ".cxx", ".c++", ".C"}
	// cNoise matches comments and literals, in which a function's name means nothing.
	cNoise     = regexp.MustCompile(`(?s)/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`)
	fuzzTarget = regexp.MustCompile(`\bLLVMFuzzerTestOneInput\s*\([^;{}]*\)\s*(?:noexcept\s*)?\{`)
	ownInclude = regexp.MustCompile(`(?m)^[ \t]*#[ \t]*include[ \t]*"([^"]+)"`)
	// fromFuzzTest are the attributes that a new hunt takes over from the target's cc_fuzz_test.
	fromFuzzTest = []string{"copts", "corpus", "defines", "dicts", "includes", "local_defines"}
)

// generateCHunts puts a cc_hunt_test beside each file that defines a fuzz target.
func (p *pkg) generateCHunts() {
	hunts := p.existing(kindCHunt)
	if slices.ContainsFunc(hunts, func(r *rule.Rule) bool { return !isPlainList(r, "srcs") }) {
		return
	}
	for _, old := range hunts {
		p.updateCHunt(old)
	}
	for _, file := range p.RegularFiles {
		if !slices.Contains(cExtensions, path.Ext(file)) || holder(hunts, "srcs", file) != nil {
			continue
		}
		if fuzzTarget.MatchString(cNoise.ReplaceAllString(p.readC(file), " ")) {
			p.addCHunt(file)
		}
	}
}

func (p *pkg) readC(file string) string {
	text, err := os.ReadFile(filepath.Join(p.Dir, file))
	if err != nil {
		log.Print(err)
	}
	return string(text)
}

// holder returns the first of rules whose attribute lists file.
func holder(rules []*rule.Rule, attr, file string) *rule.Rule {
	for _, r := range rules {
		if srcs := r.AttrStrings(attr); slices.Contains(srcs, file) || slices.Contains(srcs, ":"+file) {
			return r
		}
	}
	return nil
}

func (p *pkg) addCHunt(file string) {
	fuzzTest := holder(p.existing("cc_fuzz_test"), "srcs", file)
	if fuzzTest == nil {
		r := rule.NewRule(kindCHunt, p.newName(stem(file)+"_hunt"))
		srcs, deps := p.followIncludes(file)
		p.emitCHunt(r, srcs, deps)
		return
	}
	r := rule.NewRule(kindCHunt, p.newName(fuzzTest.Name()+"_hunt"))
	for _, attr := range append([]string{"deps"}, fromFuzzTest...) {
		if value := fuzzTest.Attr(attr); value != nil {
			r.SetAttr(attr, value)
		}
	}
	p.emitCHunt(r, fuzzTest.AttrStrings("srcs"), fuzzTest.AttrStrings("deps"))
}

// updateCHunt drops the files that are gone, and adds what the target's cc_fuzz_test has gained.
func (p *pkg) updateCHunt(old *rule.Rule) {
	had := old.AttrStrings("srcs")
	srcs, deps := p.surviving(slices.Clone(had)), old.AttrStrings("deps")
	isCode := slices.ContainsFunc(srcs, func(src string) bool { return isLabel(src) || !strings.HasPrefix(path.Ext(src), ".h") })
	if len(had) > 0 && !isCode {
		p.remove(kindCHunt, old.Name())
		return
	}
	if len(had) == 0 || !isPlainList(old, "deps") {
		return
	}
	for _, fuzzTest := range p.existing("cc_fuzz_test") {
		if old.Name() == fuzzTest.Name()+"_hunt" {
			srcs, deps = union(srcs, p.surviving(fuzzTest.AttrStrings("srcs"))), union(deps, fuzzTest.AttrStrings("deps"))
		}
	}
	p.emitCHunt(rule.NewRule(kindCHunt, old.Name()), srcs, deps)
}

func (p *pkg) emitCHunt(r *rule.Rule, srcs, deps []string) {
	r.SetAttr("srcs", srcs)
	if len(deps) > 0 {
		r.SetAttr("deps", deps)
	}
	p.setBudget(r)
	p.emit(r, nil)
}

// followIncludes finds the code behind the package's headers that file includes: the cc_library
// that exports a header, or else the header and the source file named like it.
func (p *pkg) followIncludes(file string) (srcs, deps []string) {
	srcs = []string{file}
	for i := 0; i < len(srcs); i++ {
		for _, include := range ownInclude.FindAllStringSubmatch(p.readC(srcs[i]), -1) {
			header := strings.TrimPrefix(include[1], p.Rel+"/")
			if library := holder(p.existing("cc_library"), "hdrs", header); library != nil {
				deps = append(deps, ":"+library.Name())
				continue
			}
			for _, extension := range append([]string{path.Ext(header)}, cExtensions...) {
				src := strings.TrimSuffix(header, path.Ext(header)) + extension
				if slices.Contains(p.RegularFiles, src) && !slices.Contains(srcs, src) {
					srcs = append(srcs, src)
				}
			}
		}
	}
	return union(srcs, nil), union(deps, nil)
}
