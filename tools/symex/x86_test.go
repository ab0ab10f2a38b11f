package main

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"golang.org/x/sys/cpu"

	"rules_hunt/tools/internal/ktest"
	"rules_hunt/tools/internal/testenv"
)

const x86OperandBytes = 3 * 32

// x86Operands fills three vectors, each time in another style: limits, short strings, floats or noise.
func x86Operands(random *rand.Rand, style int) (operands []byte) {
	limits := []byte{0, 0, 1, 0x7f, 0x80, 0xff, 0xff}
	floats := []float64{0, math.Copysign(0, -1), 1, 2.5, -1.5, 0.3, 3e9, -1 << 31, 1e30, math.Inf(1), math.NaN()}
	for len(operands) < x86OperandBytes {
		switch float := floats[random.IntN(len(floats))]; style % 6 {
		case 0:
			operands = append(operands, limits[random.IntN(len(limits))])
		case 1:
			operands = append(operands, "\x00aaaabbbbcccd\xe0"[random.IntN(14)])
		case 2:
			operands = binary.LittleEndian.AppendUint32(operands, math.Float32bits(float32(float)))
		case 3:
			operands = binary.LittleEndian.AppendUint64(operands, math.Float64bits(float))
		case 4:
			operands = binary.LittleEndian.AppendUint64(operands, random.Uint64N(70))
		default:
			operands = append(operands, byte(random.Uint32()))
		}
	}
	if style%7 == 0 {
		copy(operands[32:64], operands)
	}
	return operands
}

// A seed keeps every value symbolic, so this tests the expressions that a search would solve.
func TestX86InstructionsAgreeWithTheProcessor(t *testing.T) {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasBMI2 || !cpu.X86.HasFMA || !cpu.X86.HasPCLMULQDQ {
		t.Skip("this processor lacks AVX2, BMI2, FMA or PCLMUL")
	}
	const source, trials = "testdata/runs/x86.c", 24
	target := []string{"-march=haswell", "-ffreestanding", "-w"}
	native, seeds := filepath.Join(t.TempDir(), "native"), t.TempDir()
	testenv.Clang(t, slices.Concat(target, testenv.Toolchain(t).LinkFlags(), []string{"-DNATIVE", source, "-o", native})...)
	random := rand.New(rand.NewPCG(1, 2))
	var operands []byte
	for style := range trials {
		operands = append(operands, x86Operands(random, style)...)
	}
	processor := exec.CommandContext(t.Context(), native)
	processor.Stdin = bytes.NewReader(operands)
	answers, err := processor.Output()
	if err != nil {
		t.Fatal(err)
	}
	for i := range trials {
		size := len(answers) / trials
		seed := ktest.Test{Objects: []ktest.Object{
			{Name: "operands", Bytes: operands[i*x86OperandBytes:][:x86OperandBytes]}, {Name: "results", Bytes: answers[i*size:][:size]},
		}}
		if err := os.WriteFile(filepath.Join(seeds, fmt.Sprint(i, ".ktest")), seed.Encode(), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	run := explore(t, compile(t, source, target...), "--only-replay-seeds", "--seed-dir", seeds).outcome(t)
	for _, fault := range run.Faults {
		t.Errorf("%s: %s", fault.Ending, fault.Message)
	}
	if run.Counts.Completed != trials {
		t.Errorf("%d of %d trials ran to the end", run.Counts.Completed, trials)
	}
	if len(run.Assumptions) != 2 || run.Assumptions[0].Kind != "cpu-features" {
		t.Errorf("assumed %v", run.Assumptions)
	}
}
