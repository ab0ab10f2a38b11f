package klee

import (
	"regexp"
	"strings"

	"rules_hunt/tools/internal/irtext"
)

var signatureAddress = regexp.MustCompile(`getelementptr <\{ i32, i32 \}>, ptr [^,]+, i32 -1,`)

// hideSignatures makes UBSan's check of an indirect call find no type before the function. KLEE has
// no memory there.
func hideSignatures(module *irtext.Module) {
	if module.Lookup("__ubsan_handle_function_type_mismatch") == nil {
		return
	}
	for _, symbol := range module.Symbols {
		symbol.Text = signatureAddress.ReplaceAllLiteralString(symbol.Text, "getelementptr <{ i32, i32 }>, ptr @hunt.no_signature, i32 0,")
	}
	module.Define("@hunt.no_signature = private constant i64 0")
}

var indirectFunction = regexp.MustCompile(`^[^=]+=( \w+)* ifunc `)

// stopAtLoaderHooks ends the one path of a program that needs the loader to run .init_array or to
// resolve an ifunc, neither of which KLEE does.
func stopAtLoaderHooks(module *irtext.Module) {
	needsLoader := len(module.HookTables()) > 0
	for _, symbol := range module.Symbols {
		if strings.HasPrefix(symbol.Text, "@") && indirectFunction.MatchString(symbol.Text) {
			module.Define("define void @" + symbol.Name + "() {\n  unreachable\n}")
			needsLoader = true
		}
	}
	if !needsLoader {
		return
	}
	module.Declare("declare void @klee_report_error(ptr, i32, ptr, ptr)")
	module.Define("@hunt.loader = private constant " + irtext.CString("an ifunc, or a function in .init_array or .fini_array"))
	module.Define("@hunt.loader.suffix = private constant " + irtext.CString("unmodelled.err"))
	module.Define("define internal void @hunt.load() {\n" +
		"  call void @klee_report_error(ptr @hunt.loader, i32 0, ptr @hunt.loader, ptr @hunt.loader.suffix)\n  unreachable\n}")
	module.Define("@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 0, ptr @hunt.load, ptr null }]")
}
