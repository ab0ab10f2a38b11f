package cxxtest

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var scale = flag.Uint64("scale", 1, "the number of generated programs")

// A generated program hashes all that it does, and aborts if the input holds that hash. So a finding
// is reproduced only if the native run does exactly what the engine did.
func TestResultsEqualNativeOnes(t *testing.T) {
	for seed := range *scale {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			source := filepath.Join(t.TempDir(), "generated.cc")
			text := generate(seed)
			if err := os.WriteFile(source, []byte(text), 0o644); err != nil {
				t.Fatal(err)
			}
			if huntMarked(t, source, "--input-bytes=9", "-Itestdata"); t.Failed() {
				t.Log(text)
			}
		})
	}
}

const functionCount, variants = 24, 4

type generator struct {
	*rand.Rand
	function int // the one being written, which may call the earlier ones
}

func generate(seed uint64) string {
	g := generator{Rand: rand.New(rand.NewPCG(seed, 0))}
	var text, calls strings.Builder
	text.WriteString("#include \"generated.h\"\n")
	for g.function = range functionCount {
		fmt.Fprintf(&text, "static unsigned f%d(unsigned x, World &w) {\n%s%s%sreturn x;\n}\n", g.function, g.block(3, false), g.block(3, false), g.block(2, false))
		fmt.Fprintf(&calls, "try { note(f%d(x, w)); } catch (...) { note(std::uncaught_exceptions() + 99); }\n", g.function)
	}
	text.WriteString("extern \"C\" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {\nif (size != 9) return 0;\n")
	fmt.Fprintf(&text, "unsigned x = data[8] %% %d;\nWorld w;\ntrace = 0;\n%s", variants, calls.String())
	for x := range variants {
		fmt.Fprintf(&text, "if (x == %d && claims(data, w)) abort(); // expect: abort\n", x)
	}
	return text.String() + "return 0;\n}\n"
}

func (g generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g generator) number() string {
	return fmt.Sprintf(g.pick("%du", "(x + %d)", "(x * %d)", "(w.numbers.size() + %d)"), g.IntN(9))
}

func (g generator) block(depth int, inHandler bool) string {
	var statements strings.Builder
	for range 1 + g.IntN(3) {
		statements.WriteString(strings.NewReplacer("$n", g.number(), "$m", g.number()).Replace(g.statement(depth, inHandler)) + "\n")
	}
	return "{\n" + statements.String() + "}\n"
}

func (g generator) statement(depth int, inHandler bool) string {
	switch kind := g.IntN(10); {
	case kind < 2 && depth > 0:
		return "try " + g.block(depth-1, inHandler) + g.handler(depth-1) + g.handler(depth-1) + g.pick("", "catch (...) "+g.block(depth-1, true))
	case kind < 3 && depth > 0:
		return g.pick("if ($n % 3) ", "for (Guard each($n); each.id % 3; each.id++) ", "if (Guard held($n); $m % 4) ") + g.block(depth-1, inHandler)
	case kind < 4 && g.function > 0:
		return fmt.Sprintf("x = (Guard($n).id + f%d($m, w)) %% 16;", g.IntN(g.function))
	case kind < 5 && inHandler:
		return "if ($n % 2) " + g.pick("throw;", "w.kept = std::current_exception();", "std::throw_with_nested(Low($m));")
	case kind < 6:
		return "if ($n % 3 == 0) " + g.pick("throw int($m);", "throw Low($m);", "throw Both($m);", "throw &w.shared;",
			"throw std::to_string($m);", "if (w.kept) std::rethrow_exception(w.kept);")
	}
	return g.pick(
		"w.numbers.push_back($n);", "note(w.numbers.at($n));", "w.fragile.emplace_back($n);", "w.fragile.resize($n % 4, Fragile($m));",
		"w.text.insert($n, $m % 13, 'a');", "note(w.text.substr($n, $m).size());", "w.names[std::to_string($n % 7)] += $m;",
		"note(w.names.at(std::to_string($n % 7)));", "std::sort(w.numbers.begin(), w.numbers.end(), fragile_less);",
		"note(std::make_unique<Fragile[]>($n % 3) != nullptr);", "note(dynamic_cast<Right &>(w.either($n)).right);", "{ Catcher inside{$n}; Fragile made($m); }",
	)
}

func (g generator) handler(depth int) string {
	return g.pick("catch (int e) { note(e);", "catch (const Low &e) { note(e.low);", "catch (Right e) { note(e.right + e.low);",
		"catch (const Left *e) { note(e->left);", "catch (std::string e) { note(e.size());", "catch (const std::logic_error &e) { note(*e.what());",
		"catch (const std::nested_exception &e) { e.rethrow_nested();", "catch (const std::exception &e) { note(*e.what());") + g.block(depth, true) + "}\n"
}
