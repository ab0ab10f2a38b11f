package main

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAddsCountsAndKeepsOnlyTheManifestsFiles(t *testing.T) {
	folder := t.TempDir()
	for name, text := range map[string]string{
		"one.dat":  "SF:a.osp\nDA:1,1\nDA:2,0\nDA:3,0\nend_of_record\nSF:other.c\nDA:1,1\nend_of_record\n",
		"two.dat":  "SF:a.osp\nDA:2,1\nDA:1,1\nend_of_record\n",
		"manifest": "a.osp\n",
	} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	out := filepath.Join(folder, "out")
	err := run([]string{"--coverage_dir=" + folder, "--output_file=" + out, "--source_file_manifest=" + filepath.Join(folder, "manifest")})
	if err != nil {
		t.Fatal(err)
	}
	want := "SF:a.osp\nDA:1,2\nDA:2,1\nDA:3,0\nLH:2\nLF:3\nend_of_record\n"
	if got, err := os.ReadFile(out); err != nil || string(got) != want {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}
