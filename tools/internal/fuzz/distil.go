package fuzz

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// distil sorts out the inputs that add nothing to shorter ones. Useful inputs add one of libFuzzer's
// features, such as a loop count; guides reach a new edge. An input that was not judged is both.
func (f *fuzzer) distil(ctx context.Context, inputs corpus) (useful, guides corpus, err error) {
	dir := filepath.Join(f.scratch, "distil")
	defer os.RemoveAll(dir)
	if _, err := f.stage(dir, inputs); err != nil {
		return nil, nil, err
	}
	// This is the inner step of libFuzzer's -merge, whose outer step would order ties as the file system does.
	names, control := inputs.names(), filepath.Join(dir, "control")
	list := fmt.Sprintf("%d\n0\n../seeds/%s\n", len(names), strings.Join(names, "\n../seeds/"))
	if err := os.WriteFile(control, []byte(list), 0o644); err != nil {
		return nil, nil, err
	}
	// If the target fails here, the control file holds the inputs before that.
	_ = f.setting.Run(f.command(ctx, dir, "-merge_inner=1", "-merge_control_file=../control", "-artifact_prefix=../crashes/"))
	text, err := os.ReadFile(control)
	if err != nil {
		return nil, nil, err
	}
	useful, guides = maps.Clone(inputs), maps.Clone(inputs)
	sets := map[string]corpus{"FT": useful, "COV": guides}
	for line := range strings.Lines(string(text)) {
		// A line is "FT" or "COV", the input's number, and what it added.
		if words := strings.Fields(line); len(words) == 2 && strings.HasSuffix(line, "\n") {
			if i, err := strconv.Atoi(words[1]); err == nil && 0 <= i && i < len(names) {
				delete(sets[words[0]], names[i])
			}
		}
	}
	return useful, guides, nil
}
