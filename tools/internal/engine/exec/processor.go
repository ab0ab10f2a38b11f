package exec

import (
	"rules_hunt/tools/internal/engine/load"
)

func addProcessorCalls(add func(builtin, ...string)) {
	add(builtin{3, func(l *lane, a []value) value {
		registers := load.CPUID(uint32(l.concrete(a[0])), uint32(l.concrete(a[1])))
		l.assumeFeatures()
		return value{Bits: uint64(registers[a[2].Bits])}
	}}, load.CPUIDHelper)
	add(builtin{0, func(l *lane, _ []value) value {
		const floatsAndVectors = 7
		l.assumeFeatures()
		return value{Bits: floatsAndVectors}
	}}, load.SavedStateHelper)
	add(giving(0), "__cpu_indicator_init")
	add(builtin{0, func(l *lane, _ []value) value {
		const cyclesPerReading = 1000
		l.noteAssumption("cycle-counter", "the processor's cycle counter starts near zero, and rises by the same amount at each reading")
		l.state.revise().cycles += cyclesPerReading
		return value{Bits: l.state.cycles}
	}}, load.CyclesHelper)
	add(builtin{3, func(l *lane, a []value) value {
		if !l.Decide(l.isTrue(a[0])) {
			return value{}
		}
		return resize(l.load(a[1], int(a[2].Bits)), int32(a[2].Bits), 64)
	}}, load.LoadIfHelper)
	add(doing(4, func(l *lane, a []value) {
		if width := int32(a[2].Bits); l.Decide(l.isTrue(a[0])) {
			l.store(a[1], int(width), resize(a[3], 64, width))
		}
	}), load.StoreIfHelper)
}

func (l *lane) assumeFeatures() { l.noteAssumption("cpu-features", load.Features) }
