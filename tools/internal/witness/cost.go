package witness

import (
	"cmp"
	"encoding/binary"
	"math"
	"math/bits"

	"rules_hunt/tools/internal/report"
)

// Cost orders witnesses from the simplest. The last field makes the order the same however the
// engine numbered them.
type Cost struct {
	unlikely, bytes, unprintable, magnitude int
	content                                 string
}

func (c *Cost) add(value Value) {
	if isUnlikelyAnswer(value.Name) {
		c.unlikely++
	}
	c.bytes += len(value.Bytes)
	c.content += string(value.Bytes)
	if value.Stream || len(value.Bytes) > 8 {
		for _, b := range value.Bytes {
			if b < ' ' || b > '~' {
				c.unprintable++
			}
		}
		return
	}
	var word [8]byte
	copy(word[:], value.Bytes)
	n := int64(binary.LittleEndian.Uint64(word[:]))
	c.magnitude += bits.Len64(uint64(max(n, -n, ^n)))
}

// Compare is negative if c is the simpler.
func (c Cost) Compare(other Cost) int {
	return cmp.Or(cmp.Compare(c.unlikely, other.unlikely), cmp.Compare(c.bytes, other.bytes),
		cmp.Compare(c.unprintable, other.unprintable), cmp.Compare(c.magnitude, other.magnitude),
		cmp.Compare(c.content, other.content))
}

// IsUsual says that no variable is set and no call fails, so that the streams alone tell the story.
func (env *Environment) IsUsual() bool { return env.Cost("").unlikely == 0 }

// Cost rates the inputs as a witness of that class of defect.
func (env *Environment) Cost(class report.Class) (cost Cost) {
	for _, value := range env.inputs() {
		cost.add(value)
		// ASan lets a program read one byte of an empty block, so libFuzzer would not reproduce this one.
		if value.Name == fuzzStream && len(value.Bytes) == 0 && class == report.ClassMemory {
			cost.bytes = math.MaxInt32
		}
	}
	return cost
}
