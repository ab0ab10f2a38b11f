package main

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"rules_hunt/tools/internal/report"
)

// The files in testdata/released were written by commit 376a6a3. Never regenerate them.
func TestWhatAReleaseStoredStillShowsItsDefect(t *testing.T) {
	folder, err := filepath.Abs("testdata/released")
	if err != nil {
		t.Fatal(err)
	}
	for name, test := range map[string]struct {
		args  []string
		shows string
	}{
		"witness of Osprey":       {[]string{"run", "shelf.osp", "--witness=tests/shelf_expect_7.ktest", "--input-bytes=8"}, "shelf.osp:7"},
		"witness of a function":   {[]string{"run", "shelf.osp", "--witness=tests/label_match_1.ktest", "--fn=label"}, "shelf.osp:1"},
		"witness of a target":     {[]string{"run", "frame.c", "--witness=witnesses/frame.ktest", "--input-bytes=8"}, "frame.c:5"},
		"witness with a clock":    {[]string{"run", "settings.c", "--witness=witnesses/settings.ktest", "--input-bytes=8"}, "settings.c:10"},
		"witness of an argument":  {[]string{"run", "argument.c", "--witness=witnesses/argument.ktest", "--input-bytes=8"}, "argument.c:4"},
		"witness of a named file": {[]string{"run", "reader.c", "--witness=witnesses/reader.ktest", "--input-bytes=8"}, "reader.c:6"},
		"generated test":          {[]string{"shelf.osp", "tests/label_match_1_regress.osp", "--fn=regress_label_match_1", "--dialect=current"}, "shelf.osp:1:"},
		"driver of a target":      {[]string{"harness/frame_driver.c"}, "frame.c:5:"},
		"driver of a main":        {[]string{"harness/argument_driver.c"}, "argument.c:4:"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := newUser(t)
			u.dir = folder
			u.hunt(exitFault, test.args...).says(test.shows)
		})
	}
}

func TestAReleasedReportOpensWhole(t *testing.T) {
	const path = "testdata/released/report.json"
	stored, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	opened, err := report.Read(path)
	if err != nil {
		t.Fatal(err)
	}
	var again bytes.Buffer
	if err := report.WriteJSON(&again, opened); err != nil {
		t.Fatal(err)
	}
	if err := report.Match(stored, again.Bytes()); err != nil {
		t.Error(err)
	}
}
