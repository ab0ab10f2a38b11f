package irtext

import (
	"slices"
	"strings"
)

const unitList = "!llvm.dbg.cu = "

// PruneMetadata keeps the metadata that the symbols use, and lists the compile units in the order
// in which they are first used. LLVM's own pass for this lists them in the order of their addresses.
func (m *Module) PruneMetadata() {
	unreached := map[string]string{}
	var kept []string
	for _, line := range m.Trailer {
		if id := line[1:nameEnd(line, 1)]; line[0] == '!' && isNumber(id) {
			unreached[id] = line
		} else if !strings.HasPrefix(line, unitList) {
			kept = append(kept, line)
		}
	}
	var units, queue, unitQueue []string
	reach := func(text string) {
		for _, id := range names(text, '!') {
			line, ok := unreached[id]
			if !ok {
				continue
			}
			delete(unreached, id)
			kept = append(kept, line)
			if strings.Contains(line, " = distinct !DICompileUnit(") {
				units, unitQueue = append(units, "!"+id), append(unitQueue, line)
			} else {
				queue = append(queue, line)
			}
		}
	}
	roots := slices.Clone(kept)
	for _, s := range m.Symbols {
		roots = append(roots, s.Text)
	}
	// A unit's own lists also cover unreached code, so they are followed last.
	for queue = roots; len(queue) > 0; queue, unitQueue = unitQueue, nil {
		for i := 0; i < len(queue); i++ {
			reach(queue[i])
		}
	}
	if len(units) > 0 {
		kept = append(kept, unitList+"!{"+strings.Join(units, ", ")+"}")
	}
	m.Trailer = kept
}
