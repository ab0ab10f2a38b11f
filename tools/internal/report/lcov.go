package report

import (
	"bufio"
	"fmt"
	"io"
	"maps"
	"slices"
)

// WriteLCOV writes the coverage of the user's lines. A covered line counts as run once.
func WriteLCOV(w io.Writer, r *Report) error {
	out := bufio.NewWriter(w)
	for _, file := range r.Coverage {
		fmt.Fprintf(out, "SF:%s\n", Plain(file.File))
		lines := file.Lines()
		for _, line := range slices.Sorted(maps.Keys(lines)) {
			hits := 0
			if lines[line] {
				hits = 1
			}
			fmt.Fprintf(out, "DA:%d,%d\n", line, hits)
		}
		fmt.Fprintf(out, "LH:%d\nLF:%d\nend_of_record\n", len(file.Covered), len(lines))
	}
	return out.Flush()
}
