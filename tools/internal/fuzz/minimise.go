package fuzz

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// Minimise returns those of the candidates that reach something new, after all that are kept
// already, each under the name that libFuzzer gives it. Both are files and folders. The binary
// is a build ForCorpus.
func (t *Target) Minimise(ctx context.Context, binary string, kept, candidates []string) (map[string][]byte, error) {
	old, fresh := corpus{}, corpus{}
	if err := old.addFiles(kept...); err != nil {
		return nil, err
	}
	if err := fresh.addFiles(candidates...); err != nil {
		return nil, err
	}
	if fresh = fresh.without(old); len(fresh) == 0 || !t.Plan.Fuzzable() {
		return fresh, nil
	}
	scratch, err := os.MkdirTemp("", "hunt-corpus-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	if binary, err = filepath.Abs(binary); err != nil {
		return nil, err
	}
	all := maps.Clone(old)
	maps.Copy(all, fresh)
	f := newFuzzer(t.Setting, scratch)
	f.binary = binary
	judged, err := f.run(ctx, all, slices.Concat(old.names(), fresh.names()), 0)
	if err != nil {
		return nil, err
	}
	maps.DeleteFunc(fresh, func(name string, _ []byte) bool { return !judged.mayBeUseful(name) })
	return fresh, ctx.Err()
}

// InputName is the name under which libFuzzer saves an input.
func InputName(input []byte) string { return inputName(input) }
