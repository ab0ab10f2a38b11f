package main

import (
	"cmp"
	"fmt"
	"maps"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"time"
)

// measureDefects hunts old revisions. It prints each line that fails there on an input which the later revision
// passes, with the least of the times in which most runs of each tool made such an input.
func (b *bench) measureDefects(libraries []library) error {
	printHeader(slices.Concat([]string{"Revision", "Defect"}, b.rivals())...)
	for _, l := range slices.DeleteFunc(libraries, func(l library) bool { return !l.isOld() }) {
		if err := cmp.Or(b.prepare(l, forJudging), b.compile(*l.fixed, forJudging)); err != nil {
			return fmt.Errorf("%s: %w", l.Name, err)
		}
		foundIn := map[string][]time.Duration{}
		for _, limit := range b.times {
			results, err := compete(b, l, limit, b.defectsOf)
			if err != nil {
				return fmt.Errorf("%s: %w", l.Name, err)
			}
			for tool, runs := range results {
				counts := map[string]int{}
				for _, place := range slices.Concat(runs...) {
					if foundIn[place] == nil {
						foundIn[place] = make([]time.Duration, len(results))
					}
					if counts[place]++; counts[place] > b.runs/2 {
						foundIn[place][tool] = cmp.Or(foundIn[place][tool], limit)
					}
				}
			}
		}
		for _, place := range slices.Sorted(maps.Keys(foundIn)) {
			cells := []string{l.Name, place}
			for _, limit := range foundIn[place] {
				cells = append(cells, map[bool]string{true: limit.String(), false: "missed"}[limit > 0])
			}
			printRow(cells...)
		}
	}
	return nil
}

// defectsOf lists, once each, the lines on which a trial's inputs fail in the old revision alone.
func (b *bench) defectsOf(t trial, got harvest) ([]string, error) {
	var places []string
	var visit func(inputs []string) error
	visit = func(inputs []string) error {
		if len(inputs) == 0 {
			return nil
		}
		failing, died, err := b.failures(t.library, inputs, t.out)
		failing = slices.DeleteFunc(failing, func(place string) bool { return slices.Contains(places, place) })
		switch {
		case err != nil || len(failing) == 0 && !died:
			return err
		case len(inputs) > 1:
			return cmp.Or(visit(inputs[:len(inputs)/2]), visit(inputs[len(inputs)/2:]))
		case len(failing) == 0:
			return nil
		}
		later, died, err := b.failures(*t.fixed, inputs, t.out)
		if len(later) == 0 && !died {
			places = append(places, failing...)
		}
		return err
	}
	// A corpus holds the inputs whose undefined behaviour the tool's build went past.
	for _, inputs := range slices.Concat(slices.Collect(slices.Chunk(got.failing, 1)), slices.Collect(slices.Chunk(got.corpus, 2000))) {
		if err := visit(inputs); err != nil {
			return nil, err
		}
	}
	return places, nil
}

// failures runs inputs under the sanitizers, and gives the library's innermost line in each of their reports.
func (b *bench) failures(l library, inputs []string, scratch string) (places []string, died bool, err error) {
	cmd := exec.Command(b.path(l, forJudging.name), append([]string{"-timeout=5"}, inputs...)...)
	cmd.Dir, cmd.Env = scratch, []string{"ASAN_SYMBOLIZER_PATH=" + b.tools.Bin("llvm-symbolizer"), "UBSAN_OPTIONS=print_stacktrace=1"}
	text, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		return nil, false, err
	}
	frame := regexp.MustCompile(`#\d+ .* ` + regexp.QuoteMeta(l.Dir) + `/(\S+?:\d+)`)
	for _, report := range reportStart.Split(string(text), -1)[1:] {
		if match := frame.FindStringSubmatch(report); match != nil {
			places = append(places, strings.TrimPrefix(match[1], "./"))
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(places))), err != nil, nil
}

var reportStart = regexp.MustCompile(`runtime error: |ERROR: (\w+Sanitizer|libFuzzer: deadly signal)`)
