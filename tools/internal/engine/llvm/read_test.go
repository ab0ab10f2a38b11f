package llvm

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"rules_hunt/tools/internal/testenv"
)

func sampleBitcode(t *testing.T) []byte {
	t.Helper()
	l, err := openLibrary(testenv.Toolchain(t).LibLLVM())
	if err != nil {
		t.Fatal(err)
	}
	source, err := os.ReadFile("testdata/sample.ll")
	if err != nil {
		t.Fatal(err)
	}
	data, err := l.convert("sample.ll", source)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestBitcodeNeedsNoLibrary(t *testing.T) {
	path := filepath.Join(t.TempDir(), "sample.bc")
	if err := os.WriteFile(path, sampleBitcode(t), 0o644); err != nil {
		t.Fatal(err)
	}
	m, err := Parse("no such library", path)
	if err != nil {
		t.Fatal(err)
	}
	globals := map[string]Value{}
	for v := range m.Globals() {
		globals[v.Name()] = v
	}
	count, pair := m.functions[0], globals["record"].ContentType()
	twice, loop := count.blocks[1].instructions[0], count.blocks[2].instructions
	at := twice.Location()
	for got, want := range map[string]string{
		globals["wide"].Initializer().BigInt().Text(16):                                    "fffffffffffffffffffffffffffffffe",
		globals["extended"].Initializer().BigInt().Text(16):                                "4000c000000000000001",
		fmt.Sprint(pair.offsets, pair.Size(), globals["tight"].ContentType().Size()):       "[0 16 32 48] 64 5",
		fmt.Sprint(globals["inside"].Initializer().operands):                               "[record i64 0 i32 2]",
		fmt.Sprint(globals["absent"].IsExternalWeak(), globals["wide"].IsReadOnly()):       "true false",
		fmt.Sprint(count.Has(NoInline), count.ByValue(0) == pair, count.ByValue(1) == nil): "true true true",
		fmt.Sprint(loop, twice.Operand(0) == loop[1], loop[0].Operand(1) == loop[1]):       "[phi add icmp br] true true",
		fmt.Sprintln(at.Scope().File(), at.Scope().FunctionName(), at.Line(), at.Column()): "count.c twice 2 5\n",
		fmt.Sprint(at.InlinedAt().Line(), count.Subprogram().Line()):                       "9 7",
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestDamagedBitcodeIsAnErrorOrAModule(t *testing.T) {
	data := sampleBitcode(t)
	for size := range len(data) - 8 {
		if _, err := readBitcode(data[:size]); err == nil {
			t.Fatalf("the first %d of %d bytes were accepted", size, len(data))
		}
	}
	for bit := range 8 * len(data) {
		damaged := slices.Clone(data)
		damaged[bit/8] ^= 1 << (bit % 8)
		if m, err := readBitcode(damaged); (m == nil) == (err == nil) {
			t.Fatalf("bit %d: got module %v and error %v", bit, m, err)
		}
	}
}
