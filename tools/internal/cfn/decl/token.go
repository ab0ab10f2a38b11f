package decl

import (
	"bytes"
	"go/constant"
	gotoken "go/token"
	"go/types"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// token is a word, a literal or a mark. An opening bracket holds all up to its closing one.
type token struct {
	text, file string
	inside     []token
}

var (
	lineMarker = regexp.MustCompile(`^# \d+ (".*")((?: \d)*)$`)
	lexeme     = regexp.MustCompile(`"(\\.|[^"\\])*"|\d[\w.']*|'(\\.|[^'\\])*'|[\pL\w$]+|\.\.\.|\S`)
)

// tokenize leaves out the system's headers, which are most of the text.
func tokenize(preprocessed []byte) (tokens []token, files []string) {
	file, isSystem := "", false
	for line := range bytes.Lines(preprocessed) {
		if line[0] == '#' {
			if marker := lineMarker.FindSubmatch(bytes.TrimSpace(line)); marker != nil {
				name, _ := strconv.Unquote(string(marker[1])) // clang escapes it as Go does
				// A system macro that is used in the user's file gets the flag too, under that file's name.
				if name = path.Clean(name); name != file {
					file, isSystem = name, bytes.Contains(marker[2], []byte("3")) && IsToolchainFile(name)
				}
				if !isSystem && !strings.HasPrefix(file, "<") && !slices.Contains(files, file) {
					files = append(files, file)
				}
			}
		} else if !isSystem {
			for _, text := range lexeme.FindAllString(string(line), -1) {
				tokens = append(tokens, token{text: text, file: file})
			}
		}
	}
	return tokens, files
}

// IsToolchainFile recognises the headers of the compiler, the sysroot and the C++ library.
var IsToolchainFile = regexp.MustCompile(`/(sysroot|lib/clang|include/c\+\+|libcxx(abi)?)/`).MatchString

// group nests the tokens by their brackets.
func group(flat []token) []token {
	open := []token{{}}
	for _, t := range flat {
		switch last := len(open) - 1; t.text {
		case "(", "[", "{":
			open = append(open, t)
		case ")", "]", "}":
			if last > 0 {
				open[last-1].inside, open = append(open[last-1].inside, open[last]), open[:last]
			}
		default:
			open[last].inside = append(open[last].inside, t)
		}
	}
	return open[0].inside
}

// splitAtCommas keeps a template's arguments together.
func splitAtCommas(tokens []token) [][]token {
	var parts [][]token
	start, angles := 0, 0
	for i, t := range tokens {
		switch {
		case t.text == "<":
			angles++
		case t.text == ">" && angles > 0:
			angles--
		case t.text == "," && angles == 0:
			parts, start = append(parts, tokens[start:i]), i+1
		}
	}
	if start < len(tokens) {
		parts = append(parts, tokens[start:])
	}
	return parts
}

func (t token) isWord() bool { return t.text[0] == '_' || unicode.IsLetter(rune(t.text[0])) }

func (t token) isQualifier() bool {
	return slices.Contains([]string{"static", "const", "restrict", "__restrict", "__restrict__"}, t.text)
}

func has(tokens []token, text string) bool {
	return slices.ContainsFunc(tokens, func(t token) bool { return t.text == text })
}

func spell(tokens []token) string {
	var b strings.Builder
	for _, t := range tokens {
		b.WriteString(t.text)
		if t.text == "(" {
			b.WriteString(spell(t.inside) + ")")
		}
	}
	return b.String()
}

var integerSuffix = regexp.MustCompile(`\b(0[xX][[:xdigit:]]+|\d+)[uUlL]+\b`)

// evaluate gives the value of arithmetic on literals, which C and Go write alike, or else 0.
func evaluate(tokens []token) int64 {
	result, err := types.Eval(gotoken.NewFileSet(), nil, gotoken.NoPos, integerSuffix.ReplaceAllString(spell(tokens), "$1"))
	if err != nil || result.Value == nil || result.Value.Kind() != constant.Int {
		return 0
	}
	number, _ := constant.Int64Val(result.Value)
	return max(number, 0)
}
