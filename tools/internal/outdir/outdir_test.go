package outdir_test

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"rules_hunt/tools/internal/outdir"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// folder makes a folder in which each file holds its own name.
func folder(t *testing.T, names ...string) string {
	dir := t.TempDir()
	for _, name := range names {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(name), 0o644))
	}
	return dir
}

func expectFiles(t *testing.T, dir string, want ...string) {
	t.Helper()
	got, err := fs.Glob(os.DirFS(dir), "*")
	must(t, err)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestAFullDiskIsNamedAndLeavesTheOldFile(t *testing.T) {
	dir := folder(t, "report")
	full, err := os.OpenFile("/dev/full", os.O_WRONLY, 0)
	if err != nil {
		t.Skip(err)
	}
	defer full.Close()
	err = outdir.Write(filepath.Join(dir, "report"), func(w io.Writer) error {
		_, err := io.MultiWriter(w, full).Write(make([]byte, 1<<16))
		return err
	})
	if err == nil || !strings.Contains(err.Error(), "report: the disk is full") {
		t.Errorf("got %v", err)
	}
	if text, _ := os.ReadFile(filepath.Join(dir, "report")); string(text) != "report" {
		t.Errorf("the file now holds %d bytes", len(text))
	}
	expectFiles(t, dir, "report")
}

func TestReplaceSwapsTheContentOfOurOwnFolder(t *testing.T) {
	out, elsewhere := filepath.Join(t.TempDir(), "new", "out"), folder(t, "precious")
	must(t, outdir.Replace(out, folder(t, "first")))
	must(t, os.Symlink(elsewhere, filepath.Join(out, "link")))
	must(t, os.Symlink(filepath.Join(elsewhere, "precious"), filepath.Join(out, "second")))
	must(t, outdir.Replace(out, folder(t, "second")))
	expectFiles(t, out, outdir.Marker, "second")
	if text, _ := os.ReadFile(filepath.Join(elsewhere, "precious")); string(text) != "precious" {
		t.Errorf("a link was followed: its target holds %q", text)
	}
}

func TestReplaceRefusesWhatIsNotOurs(t *testing.T) {
	ours := t.TempDir()
	must(t, outdir.Replace(ours, folder(t, "kept")))
	link := filepath.Join(t.TempDir(), "link")
	must(t, os.Symlink(ours, link))
	linkedMarker := folder(t, "kept")
	must(t, os.Symlink(filepath.Join(ours, outdir.Marker), filepath.Join(linkedMarker, outdir.Marker)))
	for out, want := range map[string]string{
		folder(t, "kept", "info"):        "no hunt wrote",
		folder(t, "kept", outdir.Marker): "no hunt wrote",
		linkedMarker:                     "no hunt wrote",
		link:                             "symbolic link",
		link + "/":                       "symbolic link",
	} {
		if err := outdir.Replace(out, folder(t, "new")); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", out, err, want)
		}
		_, err := os.Stat(filepath.Join(out, "kept"))
		must(t, err)
	}
}

func TestContainsSeesThroughLinks(t *testing.T) {
	dir := folder(t, "prog.osp")
	link := filepath.Join(t.TempDir(), "link")
	must(t, os.Symlink(dir, link))
	if !outdir.Contains(dir, filepath.Join(link, "not", "yet")) || outdir.Contains(dir, dir+"-sibling") {
		t.Error("wrong answer")
	}
}
