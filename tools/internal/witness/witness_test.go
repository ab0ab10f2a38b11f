package witness

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"rules_hunt/tools/internal/ktest"
)

func TestAStreamLongerThanItsObjectIsCorrupt(t *testing.T) {
	witness := &ktest.Test{Objects: []ktest.Object{{Name: "stdin", Bytes: []byte("ab")}, {Name: "stdin.len", Bytes: []byte{3, 0, 0, 0}}}}
	if _, err := Decode(witness); err == nil {
		t.Error("no error")
	}
}

func TestStretchKeepsTheStartOfEachStream(t *testing.T) {
	short := &ktest.Test{Objects: []ktest.Object{{Name: "n", Bytes: []byte{7}}}}
	short.AddStream("stdin", "stdin.len", []byte("k=v\n"), 4)
	short.AddStream("file.data:a", "file.len:a", nil, 4)
	long := Stretch(short, 6)
	env, err := Decode(long)
	if err != nil {
		t.Fatal(err)
	}
	want := []Value{{"n", []byte{7}, false}, {"stdin", []byte("k=vvvv"), true}, {"file.data:a", []byte("AAAAAA"), true}}
	if diff := cmp.Diff(want, env.Values); diff != "" || Capacity(short) != 4 || Capacity(long) != 6 {
		t.Error(diff, Capacity(short), Capacity(long))
	}
}
