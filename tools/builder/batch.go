package main

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"os"
	"path/filepath"
	"strings"
)

// Bazel fixes its actions before any source is read, so all_fns cannot have actions for each
// function. It has them for each batch of functions. A batch's inputs and outputs are folders,
// in which the files of one function share a stem.

// The endings of a function's files, and the file that lists a batch's skipped functions.
const (
	symbolicEnding = ".symbolic.ll"
	replayEnding   = ".replay.ll"
	sideEnding     = ".side.json"
	moduleEnding   = ".bc"
	skippedFile    = "skipped.json"
)

// batch is one of Count disjoint sets of functions.
type batch struct {
	Index, Count int
}

// holds goes by the name alone, so that a new function moves no other to another batch.
func (b batch) holds(function string) bool {
	sum := sha256.Sum256([]byte(function))
	return binary.BigEndian.Uint64(sum[:])%uint64(b.Count) == uint64(b.Index)
}

// stemOf is a file name for a function, whatever characters its name has.
func stemOf(function string) string {
	sum := sha256.Sum256([]byte(function))
	return hex.EncodeToString(sum[:8])
}

// eachFunction visits, in order, the files of a batch's folder that have the ending.
func eachFunction(folder, ending string, visit func(stem, path string) error) error {
	entries, err := os.ReadDir(folder)
	if os.IsNotExist(err) {
		return nil // a sandbox may leave out an empty folder
	} else if err != nil {
		return err
	}
	for _, entry := range entries {
		if stem, found := strings.CutSuffix(entry.Name(), ending); found {
			if err := visit(stem, filepath.Join(folder, entry.Name())); err != nil {
				return err
			}
		}
	}
	return nil
}
