package fuzz

import (
	"bytes"
	"encoding/binary"
	"errors"
	"os"
	"path/filepath"
)

// What the fuzzer's folder holds. runtime/fuzzer has the other side of each format.
const (
	workFolder  = "work"
	crashFolder = "crashes"
	keptFolder  = "kept" // all that outlives a process
	controlFile = "control"
	foundFile   = "found"
)

// A request is the first half of the control file.
type request struct{ MostMutants, Longest, Random uint64 }

// progress is its second half, which the process keeps up to date.
type progress struct{ Runs, Mutants, SeedsTaken uint64 }

type control struct {
	Asked request
	Done  progress
}

// An announcement is a new entry of the fuzzer's queue, or a shorter input for an old one.
type announcement struct {
	announcementHead
	input []byte
}

type announcementHead struct {
	Number         uint32
	Seed           int32 // -1 for a mutant
	NewEdges, Size uint32
}

// stage readies the folder for a process.
func stage(folder string, asked request, seeds, words [][]byte) error {
	in := func(name string) string { return filepath.Join(folder, name) }
	start, err := binary.Append(nil, binary.LittleEndian, control{Asked: asked})
	return errors.Join(err, os.RemoveAll(in(workFolder)), os.RemoveAll(in(crashFolder)),
		os.MkdirAll(in(workFolder), 0o755), os.MkdirAll(in(crashFolder), 0o755), os.MkdirAll(in(keptFolder), 0o755),
		os.WriteFile(in(controlFile), start, 0o644), os.WriteFile(in(foundFile), nil, 0o644),
		os.WriteFile(in("seeds"), records(seeds), 0o644), os.WriteFile(in("words"), records(words), 0o644))
}

func records(list [][]byte) (file []byte) {
	for _, record := range list {
		file = append(binary.LittleEndian.AppendUint32(file, uint32(len(record))), record...)
	}
	return file
}

// collect reads what a process has left. It may have been stopped in the middle of its last announcement.
func collect(folder string) (progress, []announcement, error) {
	counts, countsErr := os.ReadFile(filepath.Join(folder, controlFile))
	log, logErr := os.ReadFile(filepath.Join(folder, foundFile))
	var end control
	_, err := binary.Decode(counts, binary.LittleEndian, &end)
	var found []announcement
	for rest := bytes.NewBuffer(log); ; {
		var head announcementHead
		if binary.Read(rest, binary.LittleEndian, &head) != nil || int(head.Size) > rest.Len() {
			return end.Done, found, errors.Join(countsErr, logErr, err)
		}
		found = append(found, announcement{head, bytes.Clone(rest.Next(int(head.Size)))})
	}
}
