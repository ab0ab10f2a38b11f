package fuzz

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestADictionaryIsReadHoweverItWasSaved(t *testing.T) {
	const want = "é\"\\\x00"
	for name, test := range map[string]struct{ text, want, problem string }{
		"beyond ASCII":     {text: `# words` + "\n" + `kw@1 = "é\"\\\x00"`, want: want},
		"from Windows":     {text: "\uFEFF" + `"é\"\\\x00"` + "\r\n\r\n", want: want},
		"from an old Mac":  {text: "# words\r\"a\"\r\"b\"\r", want: "a|b"},
		"UTF-16":           {text: "\xff\xfe\"\x00a\x00\"\x00", want: "a"},
		"Latin-1":          {text: "\"\xe9\"", want: "\xe9"},
		"a long word":      {text: `"` + strings.Repeat("a", 65) + `"`, want: strings.Repeat("a", 65)},
		"only comments":    {text: "# none\n"},
		"an empty word":    {text: "\n" + `""`, problem: "words:2: "},
		"a foreign escape": {text: `"\n"`, problem: "words:1: "},
	} {
		path := filepath.Join(t.TempDir(), "words")
		if err := os.WriteFile(path, []byte(test.text), 0o644); err != nil {
			t.Fatal(err)
		}
		words, err := readDictionaries([]string{path})
		got := bytes.Join(words.list, []byte("|"))
		if string(got) != test.want || (err == nil) != (test.problem == "") || err != nil && !strings.Contains(err.Error(), test.problem) {
			t.Errorf("%s: got %s, %v; want %s%s", name, got, err, test.want, test.problem)
		}
	}
}
