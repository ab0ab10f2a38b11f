package fuzz

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"os"
	"regexp"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var (
	dictionaryEntry  = regexp.MustCompile(`^[^"]*"((?:[^\\]|\\["\\]|\\x[0-9a-fA-F]{2})+)"$`)
	dictionaryEscape = regexp.MustCompile(`\\x..|\\.`)
)

// longestWord is libFuzzer's limit. It would drop a longer word in silence.
const longestWord = 64

// readDictionaries joins dictionaries, since libFuzzer takes only one. It spells every byte as an
// escape, as libFuzzer refuses a whole file for one byte that is not printable ASCII.
func readDictionaries(paths []string) ([]byte, error) {
	var joined []byte
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err == nil {
			text, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), text)
		}
		if err != nil {
			return nil, fmt.Errorf("cannot read the dictionary: %w", err)
		}
		for i, line := range bytes.Split(text, []byte("\n")) {
			if line = bytes.TrimSpace(line); len(line) == 0 || line[0] == '#' {
				continue
			}
			entry := dictionaryEntry.FindSubmatch(line)
			if entry == nil {
				return nil, fmt.Errorf(`%s:%d: a dictionary's line is "word" or name="word", with \\, \" and \xNN as escapes`, path, i+1)
			}
			for part := range slices.Chunk(dictionaryEscape.ReplaceAllFunc(entry[1], unescape), longestWord) {
				joined = appendWord(joined, part)
			}
		}
	}
	return joined, nil
}

func appendWord(dictionary, word []byte) []byte {
	dictionary = append(dictionary, '"')
	for _, b := range word {
		dictionary = fmt.Appendf(dictionary, `\x%02x`, b)
	}
	return append(dictionary, "\"\n"...)
}

// mostModuleWords keeps a large table of names from drowning the user's own words.
const mostModuleWords = 512

// learnWords adds constants of the module to the dictionary.
func (f *fuzzer) learnWords(words [][]byte) {
	for _, word := range words {
		if line := appendWord(nil, word); f.moduleWords < mostModuleWords && !bytes.Contains(f.dictionary, line) {
			f.dictionary, f.moduleWords = slices.Concat(f.dictionary, line), f.moduleWords+1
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
