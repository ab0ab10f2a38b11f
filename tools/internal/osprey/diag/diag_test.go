package diag

import (
	"strings"
	"testing"
)

func TestRenderPutsTheCaretUnderTheColumn(t *testing.T) {
	var errs List
	errs.Addf(Pos{"b.osp", 1, 1}, "no source")
	errs.Addf(Pos{"a.osp", 2, 7}, "bad \x1b[2J")
	errs.Notef("a note")
	errs.Addf(Pos{"b.osp", 1, 1}, "no source")
	got := errs.Sorted().Render(Sources{"a.osp": "first\n\t\"日é\" x\r\n"})
	want := `a.osp:2:7: bad \x1b[2J
  2 |     "日é" x
    |           ^
  note: a note
b.osp:1:1: no source
`
	if got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestALongLineIsCutAroundTheCaret(t *testing.T) {
	pad := strings.Repeat("a", 5000)
	line, caret, _ := strings.Cut(Sources{"f": pad + "X" + pad}.Excerpt(Pos{"f", 1, 5001}), "\n")
	if len(line) > 2*excerptWidth || strings.Index(line, "X") != strings.Index(caret, "^") {
		t.Errorf("got\n%s\n%s", line, caret)
	}
}

func TestAnEmptyListIsNoError(t *testing.T) {
	if err := (List{}).Err(); err != nil {
		t.Errorf("got %v", err)
	}
}
