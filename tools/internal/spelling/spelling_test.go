package spelling_test

import (
	"encoding/binary"
	"maps"
	"math"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"rules_hunt/tools/internal/ktest"
	"rules_hunt/tools/internal/spelling"
)

type objects map[string][]byte

func word(n int64) []byte { return binary.LittleEndian.AppendUint64(nil, uint64(n)) }

func witnessOf(all objects) *ktest.Test {
	test := &ktest.Test{}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		test.Objects = append(test.Objects, ktest.Object{Name: name, Bytes: all[name]})
	}
	return test
}

func TestCompleteSpellsEachKindOfValue(t *testing.T) {
	const x, json = "model.text:x", "model.text:x#json"
	yes := word(1)
	for want, facts := range map[string]objects{
		"":        {},
		"aaa":     {"x.len": word(3), x + "#int": word(5), x + "#parses": word(0)},
		"read":    {"x.len": word(4), "x": []byte("read on"), x + "#int": word(5), x + "#parses": yes},
		"-12":     {"x.len": word(9), x + "#int": word(-12), x + "#parses": yes},
		"-0012":   {"x.len": word(5), x + "#sized": yes, x + "#int": word(-12), x + "#parses": yes},
		"1e21":    {x + "#float": word(int64(math.Float64bits(1e21))), x + "#parses": yes},
		", 7, ":   {x + "#cuts": word(2), x + "#separator": []byte(", "), x + "#separator.len": word(2), x + "[1]#int": word(7), x + "[1]#parses": yes},
		"a a  ":   {"x.len": word(5), x + "#words": word(2), x + "#separator": []byte(" "), x + "#separator.len": yes, x + "[0].len": yes, x + "[1].len": yes},
		"[0,2.0]": {x + "#parses": yes, json + "#kind": word(5), json + "#size": word(2), json + "[1]#kind": word(3), json + "[1]#float": word(int64(math.Float64bits(2)))},
		// A member that is there, one that is not, and a filler that must not take the absent one's name.
		"{\"\\\"\":\"\\u0001\xff\",\"_1\":0}": {
			x + "#parses": yes, json + "#kind": word(6), json + "#size": word(2),
			json + "[0]#kind": word(4), json + "[0]#name": []byte(`"`), json + "[0]#name.len": yes,
			json + "[0]#scalar": []byte("\x01\xff"), json + "[0]#scalar.len": word(2),
			json + "[1]#kind": word(7), json + "[1]#name": []byte("_0"), json + "[1]#name.len": word(2),
		},
	} {
		facts["model.unread:x"] = []byte("a")
		test := witnessOf(facts)
		spelling.Complete(test)
		content, _ := test.Lookup("x")
		length, _ := test.Lookup("x.len")
		if got := string(content[:binary.LittleEndian.Uint32(length)]); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestCompleteWritesStdinAndNamesFilesOnce(t *testing.T) {
	test := witnessOf(objects{
		"stdin": []byte("unused"), "stdin.len": word(6),
		"model.unread:model.line[0]": []byte("a"),
		"model.unread:model.line[1]": []byte("a"), "model.line[1].len": word(2),
		"model.unread:model.line[2]": []byte("a"),
		"model.path(0)":              []byte("etc/x..."), "model.path(0).len": word(5),
		"file.ok:model.path(0)":                 word(1),
		"model.unread:model.file:model.path(0)": []byte("a"), "model.file:model.path(0).len": word(3),
	})
	spelling.Complete(test)
	for name, want := range map[string]string{"stdin": "\naa", "file.data:etc/x": "aaa", "file.ok:etc/x": string(word(1))} {
		if got, _ := test.Lookup(name); string(got) != want {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
	once := test.Encode()
	spelling.Complete(test)
	if diff := cmp.Diff(once, test.Encode()); diff != "" {
		t.Errorf("a second run changed the witness:\n%s", diff)
	}
}
