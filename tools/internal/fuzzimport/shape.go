package fuzzimport

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"rules_hunt/tools/internal/irtext"
)

// Shape is what a compiled target defines and what it needs. Reading the module, not the source,
// sees through macros, comments and conditional compilation.
type Shape struct {
	module *irtext.Module
}

// Inspect takes the target and its support files as one module.
func Inspect(module *irtext.Module) Shape { return Shape{module} }

// function returns the definition of a function that another file can call, or nil.
func (s Shape) function(name string) *irtext.Symbol {
	if symbol := s.module.Lookup(name); symbol != nil && symbol.Kind == irtext.Function && symbol.Defined && !symbol.Local {
		return symbol
	}
	return nil
}

// needs reports whether the target uses one of the symbols without defining it.
func (s Shape) needs(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		symbol := s.module.Lookup(name)
		return symbol != nil && !symbol.Defined
	})
}

var fileStream = regexp.MustCompile(`^_ZNSt3__1(13basic_filebuf|14basic_ifstream|13basic_fstream)`)

func (s Shape) opensFiles() bool {
	return s.needs("fopen", "fopen64", "freopen", "freopen64", "open", "open64") ||
		slices.ContainsFunc(s.module.Symbols, func(symbol *irtext.Symbol) bool { return fileStream.MatchString(symbol.Name) })
}

var register = regexp.MustCompile(`%[\w.]+`)

// parameters returns the registers that hold a function's parameters.
func parameters(function *irtext.Symbol) []string {
	heading, _, _ := strings.Cut(function.Text, "\n")
	return register.FindAllString(heading, -1)
}

// The parameters of main.
const (
	argc = iota
	argv
	envp
)

// usesParameter reports whether main does more with a parameter than save it on the stack.
func usesParameter(main *irtext.Symbol, index int) bool {
	params := parameters(main)
	if len(params) <= index {
		return false
	}
	saved := regexp.MustCompile(`store \w+ ` + regexp.QuoteMeta(params[index]) + `, ptr (%[\w.]+)`).FindStringSubmatch(main.Text)
	if saved == nil {
		return true
	}
	mentions := 0
	for line := range strings.Lines(main.Text) {
		if !strings.Contains(line, "dbg_declare") && slices.Contains(register.FindAllString(line, -1), saved[1]) {
			mentions++
		}
	}
	return mentions > 2 // its alloca, and the store
}

// Place is where a function is defined.
type Place struct {
	Function string
	File     string
	Line     int
}

var (
	debugNode     = regexp.MustCompile(`!dbg (!\d+)`)
	fileAndLine   = regexp.MustCompile(`file: (!\d+), line: (\d+)`)
	fileName      = regexp.MustCompile(`filename: "(.*?)"`)
	escapedByte   = regexp.MustCompile(`\\[0-9A-F]{2}|\\\\`)
	noSuchCapture = []string{"", "", ""}
)

// place reads a function's debug information. Without any, only Function is set.
func (s Shape) place(function *irtext.Symbol) Place {
	capture := func(pattern *regexp.Regexp, text string) []string {
		if match := pattern.FindStringSubmatch(text); match != nil {
			return match
		}
		return noSuchCapture
	}
	node := func(id string) string {
		if at := slices.IndexFunc(s.module.Trailer, func(line string) bool { return strings.HasPrefix(line, id+" = ") }); at >= 0 {
			return s.module.Trailer[at]
		}
		return ""
	}
	subprogram := capture(fileAndLine, node(capture(debugNode, function.Text)[1]))
	line, _ := strconv.Atoi(subprogram[2])
	file := escapedByte.ReplaceAllStringFunc(capture(fileName, node(subprogram[1]))[1], func(escape string) string {
		if value, err := strconv.ParseUint(escape[1:], 16, 8); err == nil {
			return string([]byte{byte(value)})
		}
		return `\`
	})
	return Place{function.Name, strings.TrimPrefix(file, "./"), line}
}
