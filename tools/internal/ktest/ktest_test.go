package ktest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

const sampleFile = "KTEST\x00\x00\x00\x03\x00\x00\x00\x01\x00\x00\x00\x04a.bc\x00\x00\x00\x00\x00\x00\x00\x00" +
	"\x00\x00\x00\x01\x00\x00\x00\x01x\x00\x00\x00\x02\x2c\x00"

var sample = &Test{Args: []string{"a.bc"}, Objects: []Object{{Name: "x", Bytes: []byte{44, 0}}}}

func TestFormatIsKLEEs(t *testing.T) {
	if got := string(sample.Encode()); got != sampleFile {
		t.Errorf("Encode() = %q, want %q", got, sampleFile)
	}
	got, err := Decode([]byte(sampleFile))
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(sample, got); diff != "" {
		t.Error(diff)
	}
}

func TestEveryTruncationIsRefused(t *testing.T) {
	for length := range len(sampleFile) {
		if _, err := Decode([]byte(sampleFile[:length])); err == nil {
			t.Errorf("the first %d bytes were accepted", length)
		}
	}
}

func TestCorruptionIsNamed(t *testing.T) {
	for content, want := range map[string]string{
		"hello":                                 "not a .ktest file",
		"KTEST\x00\x00\x00\x09":                 "version 9",
		"KTEST\x00\x00\x00\x03\xff\xff\xff\xff": "ends too early",
		sampleFile + "!":                        "1 bytes follow",
	} {
		if _, err := Decode([]byte(content)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Decode(%q) = %v, want %q", content, err, want)
		}
	}
}

func TestOversizedFileIsRefusedUnread(t *testing.T) {
	path := filepath.Join(t.TempDir(), "huge.ktest")
	if err := os.WriteFile(path, []byte(sampleFile), 0o644); err != nil {
		t.Fatal(err)
	}
	if err := os.Truncate(path, 64<<30); err != nil {
		t.Skip("no sparse files here:", err)
	}
	if _, err := Read(path); err == nil || !strings.Contains(err.Error(), "huge.ktest: the witness is larger than the limit of 64 MiB") {
		t.Errorf("Read() = %v", err)
	}
}

func TestStream(t *testing.T) {
	var test Test
	test.AddStream("stdin", "stdin.len", []byte("hi"), 8)
	if data, found, err := test.Stream("stdin", "stdin.len"); string(data) != "hi" || !found || err != nil {
		t.Errorf("Stream(stdin) = %q, %v, %v", data, found, err)
	}
	if _, found, err := test.Stream("input", "input.len"); found || err != nil {
		t.Errorf("Stream(input) = %v, %v", found, err)
	}
	test.Objects[1].Bytes[0] = 9
	if _, _, err := test.Stream("stdin", "stdin.len"); err == nil {
		t.Error("a length past the capacity was accepted")
	}
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte(sampleFile))
	f.Add([]byte("BOUT\n\x00\x00\x00\x01\x00\x00\x00\x00\x00\x00\x00\x00"))
	f.Fuzz(func(t *testing.T, data []byte) {
		test, err := Decode(data)
		if err != nil {
			return
		}
		again, err := Decode(test.Encode())
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(test, again, cmpopts.EquateEmpty()); diff != "" {
			t.Error(diff)
		}
	})
}
