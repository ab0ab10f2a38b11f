package fuzz

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var (
	lineEnd          = regexp.MustCompile(`\r\n?|\n`)
	dictionaryEntry  = regexp.MustCompile(`^[^"]*"((?:[^\\]|\\["\\]|\\x[0-9a-fA-F]{2})+)"$`)
	dictionaryEscape = regexp.MustCompile(`\\x..|\\.`)
)

// A dictionary holds the words that the fuzzer puts into inputs.
type dictionary struct {
	list       [][]byte
	fromModule int // how many of them
}

// readDictionaries reads files in the format of libFuzzer and AFL++.
func readDictionaries(paths []string) (dictionary, error) {
	var joined dictionary
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err == nil {
			text, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), text)
		}
		if err != nil {
			return joined, fmt.Errorf("cannot read the dictionary: %w", err)
		}
		for i, line := range lineEnd.Split(string(text), -1) {
			if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
				continue
			}
			entry := dictionaryEntry.FindSubmatch([]byte(line))
			if entry == nil {
				return joined, fmt.Errorf(`%s:%d: a dictionary's line is "word" or name="word", with \\, \" and \xNN as escapes`, path, i+1)
			}
			joined.list = append(joined.list, dictionaryEscape.ReplaceAllFunc(entry[1], unescape))
		}
	}
	return joined, nil
}

// mostModuleWords keeps a large table of names from drowning the user's own words.
const mostModuleWords = 512

// learn adds constants of the module.
func (d *dictionary) learn(words [][]byte) {
	for _, word := range words {
		isKnown := slices.ContainsFunc(d.list, func(known []byte) bool { return bytes.Equal(known, word) })
		if d.fromModule < mostModuleWords && !isKnown {
			d.list, d.fromModule = append(slices.Clip(d.list), word), d.fromModule+1
		}
	}
}

func unescape(escape []byte) []byte {
	if escape[1] != 'x' {
		return escape[1:]
	}
	value, _ := hex.AppendDecode(nil, escape[2:]) // dictionaryEntry admits only digits
	return value
}
