package syntax

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"rules_hunt/tools/internal/osprey/diag"
)

type tokenKind uint8

const (
	tokEOF  tokenKind = iota
	tokWord           // a name or keyword; the parsers tell them apart by context
	tokInt
	tokFloat
	tokPunct
	tokText    // a run of a string's text, decoded; the quotes, `${` and `}` around it are punctuation
	tokInvalid // something that the lexer has already reported
)

type token struct {
	text      string
	line, col int32
	mate      int32 // for an opening bracket, the index of its closer; 0 if it has none
	kind      tokenKind
	first     bool // it is the first token of its line
	glued     bool // nothing separates it from the token before
}

// punctuation lists longer spellings before their prefixes.
var punctuation = strings.Fields(`... .. :: := -> => == != <= >= && || |> ?: ( ) [ ] { } , . : ; = < > + - * / % ! ? | \ @`)

var (
	closers = map[string]string{"(": ")", "[": "]", "{": "}", "${": "}"}
	escapes = map[byte]byte{'n': '\n', 'r': '\r', 't': '\t', 'e': 0x1b, '0': 0, '"': '"', '\\': '\\'}
)

// lexer splits the text of either flavor into tokens.
type lexer struct {
	*reporter
	flavor    Flavor
	rest      string
	line, col int32
	first     bool
	glued     bool
	tokens    []token
	open      []int    // the brackets that are not yet closed
	spanned   diag.Pos // the first string that ends on a later line
	strings   int      // how many strings are open
}

func lex(r *reporter, text string, flavor Flavor) []token {
	l := &lexer{reporter: r, flavor: flavor, rest: text, line: 1, col: 1, first: true}
	l.tokens = make([]token, 0, len(text)/5+1)
	if strings.HasPrefix(text, "#!") {
		l.skipLine()
	}
	for l.skipTrivia(); l.rest != ""; l.skipTrivia() {
		l.scan()
	}
	end := token{kind: tokEOF, line: l.line, col: l.col, first: true}
	if n := len(l.tokens); n > 0 { // an error at the end reads best just after the last token
		last := l.tokens[n-1]
		end.line, end.col = last.line, last.col+int32(utf8.RuneCountInString(last.text))
	}
	return append(l.tokens, end)
}

func (l *lexer) pos() diag.Pos { return diag.Pos{File: l.file, Line: int(l.line), Col: int(l.col)} }

func (l *lexer) advance(bytes int) {
	for _, r := range l.rest[:bytes] {
		l.col++
		if r == '\n' {
			l.line, l.col = l.line+1, 1
		}
	}
	l.rest = l.rest[bytes:]
}

// emit appends a token and moves over the bytes that spell it.
func (l *lexer) emit(kind tokenKind, text string, bytes int) {
	if len(l.tokens) == MaxTokens {
		l.fatalf(l.pos(), "this file is over the limit of %d tokens; split it into modules", MaxTokens)
	}
	l.tokens = append(l.tokens, token{kind: kind, text: text, line: l.line, col: l.col, first: l.first, glued: l.glued})
	l.first, l.glued = false, true
	l.advance(bytes)
}

func (l *lexer) skipTrivia() {
	for l.rest != "" {
		r, size := utf8.DecodeRuneInString(l.rest)
		switch {
		case unicode.IsSpace(r):
			l.first = l.first || r == '\n'
			l.advance(size)
		case strings.HasPrefix(l.rest, "//"):
			l.skipLine()
		case l.flavor == FlavorML && strings.HasPrefix(l.rest, "(*"):
			l.skipBlockComment()
		default:
			return
		}
		l.glued = false
	}
}

func (l *lexer) skipLine() {
	line, _, _ := strings.Cut(l.rest, "\n")
	l.advance(len(line))
}

func (l *lexer) skipBlockComment() {
	start, depth := l.pos(), 0
	for i := 0; i+1 < len(l.rest); i++ {
		switch l.rest[i : i+2] {
		case "(*":
			depth, i = depth+1, i+1
		case "*)":
			if depth, i = depth-1, i+1; depth == 0 {
				l.advance(i + 1)
				l.first = l.first || int(l.line) > start.Line
				return
			}
		}
	}
	l.fatalf(start, "this comment is unterminated: it has no closing `*)`")
}

func isDigit(c byte) bool     { return '0' <= c && c <= '9' }
func isWordStart(r rune) bool { return r == '_' || unicode.IsLetter(r) }
func isWordPart(r rune) bool  { return isWordStart(r) || unicode.IsDigit(r) || unicode.IsMark(r) }

func (l *lexer) scan() {
	r, size := utf8.DecodeRuneInString(l.rest)
	switch {
	case isWordStart(r):
		end := len(l.rest) - len(strings.TrimLeftFunc(l.rest, isWordPart))
		l.emit(tokWord, l.rest[:end], end)
	case isDigit(l.rest[0]):
		l.scanNumber()
	case r == '"':
		l.scanString(`"`)
	case l.strings > 0 && strings.HasPrefix(l.rest, `\"`):
		l.scanString(`\"`)
	case strings.HasPrefix(l.rest, "/*"):
		l.errorf(l.pos(), "Osprey has no `/* */` comments; start each line with `//`")
		comment, _, closed := strings.Cut(l.rest, "*/")
		if closed {
			comment += "*/"
		}
		l.advance(len(comment))
	case !l.scanPunctuation():
		l.errorf(l.pos(), "unexpected character %q", r)
		l.emit(tokInvalid, l.rest[:size], size)
	}
}

func (l *lexer) scanNumber() {
	digitsEnd := func(from int) int {
		for from < len(l.rest) && isDigit(l.rest[from]) {
			from++
		}
		return from
	}
	kind, end := tokInt, digitsEnd(0)
	if end+1 < len(l.rest) && l.rest[end] == '.' && isDigit(l.rest[end+1]) {
		kind, end = tokFloat, digitsEnd(end+1)
	}
	if whole := len(l.rest) - len(strings.TrimLeftFunc(l.rest[end:], isWordPart)); whole > end {
		l.errorf(l.pos(), "%s is not a number: Osprey has only decimal digits, with no exponent, separator or suffix", quoted(l.rest[:whole]))
		kind, end = tokInvalid, whole
	}
	l.emit(kind, l.rest[:end], end)
}

func (l *lexer) scanPunctuation() bool {
	for _, p := range punctuation {
		if p[0] == l.rest[0] && strings.HasPrefix(l.rest, p) {
			l.emitPunct(p)
			return true
		}
	}
	return false
}

// emitPunct emits punctuation and pairs brackets, so that the parsers can look past a group at once.
func (l *lexer) emitPunct(text string) {
	switch last := len(l.open) - 1; text {
	case "(", "[", "{", "${":
		if len(l.open) >= MaxNesting {
			l.tooNested(l.pos())
		}
		l.open = append(l.open, len(l.tokens))
	case ")", "]", "}":
		// A closer that fits the bracket before last means that the last one was left open.
		for i := last; i >= max(last-1, 0); i-- {
			if opener := &l.tokens[l.open[i]]; closers[opener.text] == text {
				opener.mate, l.open = int32(len(l.tokens)), l.open[:i]
				break
			}
		}
	}
	l.emit(tokPunct, text, len(text))
}

// scanString scans a string between two quote marks. Inside `${…}` the mark may be `\"`.
func (l *lexer) scanString(quote string) {
	start := l.pos()
	l.strings++
	defer func() { l.strings-- }()
	l.emit(tokPunct, `"`, len(quote))
	for {
		if text, size := l.stringText(quote); size > 0 {
			l.emit(tokText, text, size)
		}
		switch {
		case strings.HasPrefix(l.rest, quote):
			if int(l.line) > start.Line && !l.spanned.IsValid() {
				l.spanned = start
			}
			l.emit(tokPunct, `"`, len(quote))
			return
		case strings.HasPrefix(l.rest, "${"):
			l.scanInterpolation()
		case l.spanned.IsValid(): // one missing quote turns every later string inside out
			l.fatalf(start, "this string is unterminated; if the one that starts at line %d should end on its line, the quote is missing there", l.spanned.Line)
		default:
			l.fatalf(start, "this string is unterminated: it has no closing quote")
		}
	}
}

// stringText decodes text up to the closing quote or the next `${`, and returns its size in the source.
func (l *lexer) stringText(quote string) (text string, size int) {
	var out strings.Builder
	rest := l.rest
	for rest != "" && !strings.HasPrefix(rest, quote) && !strings.HasPrefix(rest, "${") {
		if rest[0] == '\n' && l.flavor == FlavorML {
			break
		}
		c, width := unescape(rest)
		if c == '\\' && quote != `"` && len(rest) > width { // this string is itself escaped, so decode twice
			next, nextWidth := unescape(rest[width:])
			if decoded, ok := escapes[next]; ok {
				c, width = decoded, width+nextWidth
			}
		}
		out.WriteByte(c)
		rest = rest[width:]
	}
	return out.String(), len(l.rest) - len(rest)
}

// unescape decodes the first byte of text. An unknown escape keeps its backslash.
func unescape(text string) (c byte, width int) {
	if text[0] == '\\' && len(text) > 1 {
		if decoded, ok := escapes[text[1]]; ok {
			return decoded, 2
		}
	}
	return text[0], 1
}

func (l *lexer) scanInterpolation() {
	start, opener := l.pos(), len(l.tokens)
	for l.emitPunct("${"); l.tokens[opener].mate == 0; l.scan() {
		if l.skipTrivia(); l.rest == "" {
			l.fatalf(start, "this `${` is unterminated: it has no closing `}`")
		}
	}
}
