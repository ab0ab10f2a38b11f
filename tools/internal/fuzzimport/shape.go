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

var register = regexp.MustCompile(`%[\w.]+`)

// parameters returns the registers that hold a function's parameters.
func parameters(function *irtext.Symbol) []string {
	heading, _, _ := strings.Cut(function.Text, "\n")
	return register.FindAllString(heading, -1)
}

// readsArgv reports whether main does more with its second parameter than save it on the stack.
func readsArgv(main *irtext.Symbol) bool {
	params := parameters(main)
	if len(params) < 2 {
		return false
	}
	saved := regexp.MustCompile(`store ptr ` + regexp.QuoteMeta(params[1]) + `, ptr (%[\w.]+)`).FindStringSubmatch(main.Text)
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
