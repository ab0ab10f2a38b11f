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

// distilled sorts out the inputs that add nothing to shorter ones.
type distilled struct {
	useful  corpus           // these add one of libFuzzer's features, such as a loop count
	guides  corpus           // these reach a new edge
	edges   map[string][]int // those that each input was the first to reach
	crashes corpus
	// unjudged inputs came after too many that ended the process. They count as useful and as guides.
	unjudged corpus
}

// distil runs each input once.
func (f *fuzzer) distil(ctx context.Context, inputs corpus) (distilled, error) {
	return f.distilInOrder(ctx, inputs, inputs.names())
}

func (f *fuzzer) distilInOrder(ctx context.Context, inputs corpus, names []string) (distilled, error) {
	result := distilled{useful: maps.Clone(inputs), guides: maps.Clone(inputs), unjudged: maps.Clone(inputs), edges: map[string][]int{}}
	if len(names) == 0 {
		return result, nil
	}
	f.maxLength = 1
	for _, input := range inputs {
		f.maxLength = max(f.maxLength, len(input))
	}
	dir := filepath.Join(f.scratch, "distil")
	defer os.RemoveAll(dir)
	if _, err := f.stage(dir, inputs); err != nil {
		return distilled{}, err
	}
	// This is the inner step of libFuzzer's -merge, whose outer step would order ties as the file system does.
	control := filepath.Join(dir, "control")
	list := fmt.Sprintf("%d\n0\n%s\n", len(names), pool+strings.Join(names, "\n"+pool))
	if err := os.WriteFile(control, []byte(list), 0o644); err != nil {
		return distilled{}, err
	}
	// Each process goes on where the control file says that the last one died.
	for range mostStarts {
		if err := os.WriteFile(filepath.Join(dir, runsFile), make([]byte, 8), 0o644); err != nil {
			return distilled{}, err
		}
		if f.setting.Run(f.command(ctx, dir, "-merge_inner=1", "-merge_control_file=../control", "-artifact_prefix=../crashes/")) == nil {
			break
		}
	}
	text, err := os.ReadFile(control)
	if err != nil {
		return distilled{}, err
	}
	sets := map[string]corpus{"FT": result.useful, "COV": result.guides}
	for line := range strings.Lines(string(text)) {
		// A line is "FT" or "COV", the input's number, and what it added.
		words := strings.Fields(line)
		if len(words) < 2 || sets[words[0]] == nil || !strings.HasSuffix(line, "\n") {
			continue
		}
		if i, err := strconv.Atoi(words[1]); err == nil && 0 <= i && i < len(names) {
			delete(result.unjudged, names[i])
			if len(words) == 2 {
				delete(sets[words[0]], names[i])
			}
			for _, word := range words[2:] {
				if edge, err := strconv.Atoi(word); err == nil && words[0] == "COV" {
					result.edges[names[i]] = append(result.edges[names[i]], edge)
				}
			}
		}
	}
	result.crashes, err = f.newCrashes(dir)
	return result, err
}
