package load

import (
	"encoding/binary"
)

// The functions that decoded code calls for what only the processor or a masked lane can say.
const (
	CPUIDHelper      = HelperPrefix + "cpuid" // of a leaf, a subleaf, and which of the four registers
	SavedStateHelper = HelperPrefix + "xgetbv"
	CyclesHelper     = HelperPrefix + "rdtsc"
	LoadIfHelper     = HelperPrefix + "load_if"  // of a condition, an address and a width
	StoreIfHelper    = HelperPrefix + "store_if" // the same, and a value
)

var processorHelpers = []string{CPUIDHelper, SavedStateHelper, CyclesHelper, LoadIfHelper, StoreIfHelper}

// Features names the one processor that the engine is.
const Features = "the processor has SSE to SSE4.2, AVX, AVX2, FMA, BMI, BMI2, LZCNT, POPCNT and PCLMUL, and no other extension"

// A feature has a bit in a register of one leaf of cpuid, and one in the table of __builtin_cpu_supports.
type feature struct {
	leaf          uint32
	register, bit int
	tableBit      int // negative if it has none
}

const (
	eax, ebx, ecx, edx = 0, 1, 2, 3
	extendedLeaves     = 0x80000000
)

var features = map[string]feature{
	"fpu": {1, edx, 0, -1}, "tsc": {1, edx, 4, -1}, "cx8": {1, edx, 8, -1}, "cmov": {1, edx, 15, 0}, "fxsr": {1, edx, 24, -1},
	"mmx": {1, edx, 23, 1}, "sse": {1, edx, 25, 3}, "sse2": {1, edx, 26, 4},
	"sse3": {1, ecx, 0, 5}, "pclmul": {1, ecx, 1, 19}, "ssse3": {1, ecx, 9, 6}, "fma": {1, ecx, 12, 14}, "cx16": {1, ecx, 13, -1},
	"sse4.1": {1, ecx, 19, 7}, "sse4.2": {1, ecx, 20, 8}, "popcnt": {1, ecx, 23, 2},
	"xsave": {1, ecx, 26, -1}, "osxsave": {1, ecx, 27, -1}, "avx": {1, ecx, 28, 9},
	"bmi": {7, ebx, 3, 16}, "avx2": {7, ebx, 5, 10}, "bmi2": {7, ebx, 8, 17},
	"lzcnt": {extendedLeaves + 1, ecx, 5, 57}, "x86-64": {extendedLeaves + 1, edx, 29, 95}, "x86-64-v2": {extendedLeaves + 1, ecx, 0, 96},
}

// CPUID is what that instruction leaves in eax, ebx, ecx and edx.
func CPUID(leaf, subleaf uint32) (registers [4]uint32) {
	const haswell, cacheLineWords = 0x306c3, 8
	switch word := func(text string) uint32 { return binary.LittleEndian.Uint32([]byte(text)) }; leaf {
	case 0:
		return [4]uint32{eax: 7, ebx: word("Genu"), edx: word("ineI"), ecx: word("ntel")}
	case 1:
		registers[eax], registers[ebx] = haswell, cacheLineWords<<8
	case extendedLeaves:
		registers[eax] = extendedLeaves + 1
	}
	for _, f := range features {
		if f.leaf == leaf && (leaf != 7 || subleaf == 0) {
			registers[f.register] |= 1 << f.bit
		}
	}
	return registers
}

// processorTable is the content of a variable in which the compiler's runtime describes the
// processor, or nil for any other name.
func processorTable(name string) []byte {
	const intel, headerBytes = 1, 12
	table := make([]byte, headerBytes+16) // the vendor, the type and the subtype, then four words of features
	table[0] = intel
	for _, f := range features {
		if f.tableBit >= 0 {
			table[headerBytes+f.tableBit/8] |= 1 << (f.tableBit % 8)
		}
	}
	return map[string][]byte{"__cpu_model": table[:headerBytes+4], "__cpu_features2": table[headerBytes+4:]}[name]
}
