package fuzzimport

import (
	"regexp"
	"strconv"
	"strings"
)

var (
	bareWord    = regexp.MustCompile(`^[\w@%+=:,./-]+$`)
	quotedWord  = regexp.MustCompile(`\$?'[^']*'|\S+`)
	commandLine = regexp.MustCompile(`(?m)^// importer: +rules_hunt import-fuzz, version \d+\r?\n// command: +hunt import-fuzz (.*?)\r?$`)
)

// CommandOf returns the arguments of the import that wrote a driver. The second result is false
// if the text is no driver.
func CommandOf(text []byte) ([]string, bool) {
	match := commandLine.FindSubmatch(text)
	if match == nil {
		return nil, false
	}
	words := quotedWord.FindAllString(string(match[1]), -1)
	for i, word := range words {
		if escaped, found := strings.CutPrefix(word, "$'"); found {
			words[i], _ = strconv.Unquote(`"` + strings.TrimSuffix(escaped, "'") + `"`) // Quote escapes all that Go would
		} else {
			words[i] = strings.Trim(word, "'")
		}
	}
	return words, true
}
