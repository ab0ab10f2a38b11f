package builtin

// table has one row for all the builtins that share a description. Dialects
// defaults to Both, and Impl to Runtime.
var table = []Func{
	// Input and output. The checker renders print's argument, so that the
	// core.Builtin always receives a string.
	{Name: "print", Type: "(a) -> Unit", Class: Printable},
	{Name: "toString", Type: "(a) -> string", Class: Printable, Impl: Desugared},
	{Name: "input", Type: "() -> string"},
	{Name: "readFile", Type: "(string) -> Result<string>"},
	{Name: "writeFile", Type: "(string, string) -> Result<int>"},
	{Name: "random", Type: "() -> int"},
	{Name: "randomBelow", Type: "(int) -> Result<int>"},

	// Tests and preconditions.
	{Name: "test", Type: "(string, () -> a) -> Unit", Impl: Lowered, Shadowable: true},
	{Name: "expect", Type: "(a, b) -> Unit", Class: Assertable, Impl: Lowered, Shadowable: true},
	{Name: "check", Type: "(string, a, b) -> Unit", Class: Assertable, Impl: Lowered, Shadowable: true},
	{Name: "expectTrue expectFalse", Type: "(bool) -> Unit", Impl: Desugared, Shadowable: true},
	{Name: "checkTrue checkFalse", Type: "(string, bool) -> Unit", Impl: Desugared, Shadowable: true},
	{Name: "expectAll", Type: "(List<bool>) -> Unit", Impl: Desugared, Shadowable: true},
	{Name: "checkAll", Type: "(string, List<bool>) -> Unit", Impl: Desugared, Shadowable: true},
	{Name: "expectError", Type: "(Result<b, a>, a) -> Unit", Class: Assertable, Dialects: Current, Impl: Desugared},
	{Name: "assume", Type: "(bool) -> Unit", Shadowable: true},

	// Results.
	{Name: "andThen", Type: "(Result<a, c>, (a) -> Result<b, c>) -> Result<b, c>", Dialects: Current, Impl: Desugared},

	// Numbers.
	{Name: "abs", Type: "(int) -> Result<int, MathError>", Dialects: V016, Impl: Desugared},
	{Name: "abs", Type: "(a) -> a", Class: Numeric, Dialects: Current, Impl: Desugared},
	{Name: "intDiv", Type: "(int, int) -> Result<int>", Dialects: V016, Impl: Desugared},
	{Name: "intDiv", Type: "(a, a) -> a", Class: IntByDefault, Dialects: Current, Impl: Desugared},
	{Name: "checkedAdd checkedSub checkedMul", Type: "(int, int) -> Result<int>", Dialects: V016, Impl: Desugared},
	{Name: "checkedAdd checkedSub checkedMul", Type: "(a, a) -> Result<a>", Class: IntByDefault, Dialects: Current, Impl: Desugared},
	{Name: "min max", Type: "(a, a) -> a", Class: Numeric, Dialects: Current, Impl: Desugared},
	{Name: "wrapAdd wrapSub wrapMul satAdd satSub satMul", Type: "(a, a) -> a", Class: IntByDefault, Dialects: Current},
	{Name: "bitAnd bitOr bitXor shiftLeft shiftRight shiftRightLogical", Type: "(a, a) -> a", Class: IntByDefault, Dialects: Current},
	{Name: "bitNot", Type: "(a) -> a", Class: IntByDefault, Dialects: Current},
	{Name: "sqrt exp ln log2 log10 log1p expm1 erf erfc floor ceil trunc round", Type: "(a) -> a", Class: FloatByDefault, Dialects: Current},
	{Name: "sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh", Type: "(a) -> a", Class: FloatByDefault, Dialects: Current},
	{Name: "pow atan2 hypot fmod copysign", Type: "(a, a) -> a", Class: FloatByDefault, Dialects: Current},
	{Name: "floatDiv", Type: "(a, a) -> a", Class: FloatByDefault, Dialects: Current, Impl: Lowered},

	// Conversions between numbers.
	{Name: "toFloat", Type: "(int) -> float", Dialects: V016, Impl: Desugared},
	{Name: "toFloat", Type: "(a) -> float", Class: Numeric, Dialects: Current, Impl: Desugared},
	{Name: "toFloat32", Type: "(a) -> float32", Class: Numeric, Dialects: Current, Impl: Desugared},
	{Name: "toFloat16", Type: "(a) -> float16", Class: Numeric, Dialects: Current, Impl: Desugared},
	{Name: "toInt", Type: "(a) -> int", Class: Integer, Dialects: Current, Impl: Desugared},
	{Name: "toInt8", Type: "(a) -> int8", Class: Integer, Dialects: Current, Impl: Desugared},
	{Name: "toInt16", Type: "(a) -> int16", Class: Integer, Dialects: Current, Impl: Desugared},
	{Name: "toInt32", Type: "(a) -> int32", Class: Integer, Dialects: Current, Impl: Desugared},
	{Name: "toUint8", Type: "(a) -> uint8", Class: Integer, Dialects: Current, Impl: Desugared},
	{Name: "toUint16", Type: "(a) -> uint16", Class: Integer, Dialects: Current, Impl: Desugared},
	{Name: "toUint32", Type: "(a) -> uint32", Class: Integer, Dialects: Current, Impl: Desugared},
	{Name: "floatToInt", Type: "(a) -> Result<int>", Class: FloatByDefault, Dialects: Current},
	{Name: "floatBits", Type: "(float) -> int", Dialects: Current},
	{Name: "floatFromBits", Type: "(int) -> float", Dialects: Current},
	{Name: "float32Bits", Type: "(float32) -> int32", Dialects: Current},
	{Name: "float32FromBits", Type: "(int32) -> float32", Dialects: Current},
	{Name: "float16Bits", Type: "(float16) -> int16", Dialects: Current},
	{Name: "float16FromBits", Type: "(int16) -> float16", Dialects: Current},

	// Strings.
	{Name: "length", Type: "(a) -> int", Class: Sized, Impl: Desugared},
	{Name: "isEmpty", Type: "(a) -> bool", Class: Sized, Impl: Desugared},
	{Name: "contains startsWith endsWith", Type: "(string, string) -> bool"},
	{Name: "indexOf", Type: "(string, string) -> Result<int>"},
	{Name: "split", Type: "(string, string) -> Result<List<string>>"},
	{Name: "join", Type: "(List<string>, string) -> string"},
	{Name: "lines words", Type: "(string) -> List<string>"},
	{Name: "parseInt", Type: "(string) -> Result<int>"},
	{Name: "parseFloat", Type: "(string) -> Result<float>"},
	{Name: "replace", Type: "(string, string, string) -> Result<string>"},
	{Name: "repeat", Type: "(string, int) -> Result<string>"},
	{Name: "substring", Type: "(string, int, int) -> Result<string>"},
	{Name: "take drop", Type: "(string, int) -> string"},
	{Name: "padStart padEnd", Type: "(string, int, string) -> Result<string>"},
	{Name: "toUpperCase toLowerCase trim trimStart trimEnd reverse", Type: "(string) -> string"},
	{Name: "byteLength", Type: "(string) -> int"},
	{Name: "byteAt codePointAt", Type: "(string, int) -> Result<int>"},
	{Name: "codePointWidth", Type: "(int) -> Result<int>"},
	{Name: "fromCodePoint", Type: "(int) -> Result<string>"},
	{Name: "stringIndex", Type: "(string, int) -> Result<string>", Hidden: true},

	// Iterators.
	{Name: "range", Type: "(int, int) -> Iterator<int>", Impl: Lowered},
	{Name: "map", Type: "(Iterator<a>, (a) -> b) -> Iterator<b>", Impl: Lowered},
	{Name: "filter", Type: "(Iterator<a>, (a) -> bool) -> Iterator<a>", Impl: Lowered},
	{Name: "fold", Type: "(Iterator<a>, b, (b, a) -> b) -> b", Impl: Lowered},
	{Name: "forEach", Type: "(Iterator<a>, (a) -> Unit) -> Unit", Impl: Lowered},
	{Name: "toList", Type: "(Iterator<a>) -> List<a>", Dialects: Current, Impl: Lowered},

	// Lists.
	{Name: "List", Type: "() -> List<a>", Impl: Desugared},
	{Name: "listAppend listPrepend", Type: "(List<a>, a) -> List<a>"},
	{Name: "listConcat", Type: "(List<a>, List<a>) -> List<a>"},
	{Name: "listReverse", Type: "(List<a>) -> List<a>"},
	{Name: "listLength", Type: "(List<a>) -> int"},
	{Name: "listGet", Type: "(List<a>, int) -> Result<a>", Dialects: V016},
	// The checker makes the error; the core.Builtin itself fails with a string.
	{Name: "listGet", Type: "(List<a>, int) -> Result<a, IndexOutOfBounds>", Dialects: Current},
	{Name: "listContains", Type: "(List<a>, a) -> bool", Class: Equatable, Impl: Lowered},
	{Name: "forEachList", Type: "(List<a>, (a) -> Unit) -> Unit", Impl: Lowered},
	{Name: "mapList", Type: "(List<a>, (a) -> b) -> List<b>", Dialects: Current, Impl: Lowered},
	{Name: "filterList", Type: "(List<a>, (a) -> bool) -> List<a>", Dialects: Current, Impl: Lowered},
	{Name: "foldList", Type: "(List<a>, b, (b, a) -> b) -> b", Dialects: Current, Impl: Lowered},
	{Name: "listSort", Type: "(List<a>) -> List<a>", Class: Sortable, Dialects: Current, Impl: Lowered},
	{Name: "listSortBy", Type: "(List<a>, (a, a) -> int) -> List<a>", Dialects: Current, Impl: Lowered},
	{Name: "structuralEquals", Type: "(a, a) -> bool", Class: Structural, Dialects: Current, Impl: Desugared},

	// Maps. A map literal is a chain of mapSet calls.
	{Name: "Map", Type: "() -> Map<string, a>"},
	{Name: "mapSet", Type: "(Map<string, a>, string, a) -> Map<string, a>"},
	{Name: "mapGet", Type: "(Map<string, a>, string) -> Result<a>"},
	{Name: "mapRemove", Type: "(Map<string, a>, string) -> Map<string, a>"},
	{Name: "mapMerge", Type: "(Map<string, a>, Map<string, a>) -> Map<string, a>"},
	{Name: "mapContains", Type: "(Map<string, a>, string) -> bool"},
	{Name: "mapLength", Type: "(Map<string, a>) -> int"},
	{Name: "mapKeys", Type: "(Map<string, a>) -> List<string>"},
	{Name: "mapValues", Type: "(Map<string, a>) -> List<a>"},

	// JSON documents.
	{Name: "jsonParse", Type: "(string) -> Result<int>"},
	{Name: "jsonGet", Type: "(int, string) -> Result<string>"},
	{Name: "jsonLength", Type: "(int, string) -> int"},
	{Name: "jsonFree", Type: "(int) -> Result<int>"},
	{Name: "jsonDecode", Type: "(string) -> Result<Json>", Dialects: Current},
	{Name: "jsonEncode jsonText", Type: "(Json) -> Result<string>", Dialects: Current},
	{Name: "jsonQuote", Type: "(string) -> Result<string>", Dialects: Current},
	{Name: "jsonField", Type: "(Json, string) -> Result<Json>", Dialects: Current},
	{Name: "jsonIndex", Type: "(Json, int) -> Result<Json>", Dialects: Current},
	{Name: "jsonInt", Type: "(Json) -> Result<int>", Dialects: Current},
	{Name: "jsonFloat", Type: "(Json) -> Result<float>", Dialects: Current},
	{Name: "jsonBool", Type: "(Json) -> Result<bool>", Dialects: Current},

	// Fibers. `yield v` is yield() after v is evaluated.
	{Name: "spawn", Type: "(() -> a) -> Fiber<a>", Impl: Lowered, Hidden: true},
	{Name: "await", Type: "(Fiber<a>) -> a", Impl: Lowered},
	{Name: "fiberDone", Type: "(Fiber<a>) -> int", Impl: Lowered},
	{Name: "yield", Type: "() -> Unit", Impl: Lowered},
	{Name: "fiber_yield", Type: "(int) -> int", Impl: Desugared},
	{Name: "sleep", Type: "(int) -> Unit", Impl: Lowered},
	{Name: "Channel", Type: "(int) -> Channel<a>", Impl: Lowered, MayBeResult: true},
	{Name: "send", Type: "(Channel<a>, a) -> Unit", Impl: Lowered},
	{Name: "recv", Type: "(Channel<a>) -> a", Impl: Lowered},
	// `select` waits with firstReady, for channels and whether each is sent to, and
	// for a time if it has a limit. It then does the chosen operation, which cannot wait.
	{Name: "channelAddress", Type: "(Channel<a>) -> Ptr", Dialects: Current, Impl: Lowered, Hidden: true},
	{Name: "firstReady", Type: "(List<Ptr>, List<bool>, bool, int) -> int", Dialects: Current, Impl: Lowered, Hidden: true},
	{Name: "sendNow", Type: "(Channel<a>, a) -> Unit", Dialects: Current, Hidden: true},
	{Name: "recvNow", Type: "(Channel<a>) -> a", Dialects: Current, Hidden: true},

	// Signals. The prelude has the rest.
	{Name: "signalDependencies", Type: "(() -> a) -> List<string>", Dialects: Current, Impl: Lowered},

	// GPU buffers, which are lists on the host. toGpu also takes an Iterator<a>.
	{Name: "toGpu", Type: "(List<a>) -> GpuBuffer<a>", Class: Scalar, Impl: Lowered, MayBeResult: true},
	{Name: "fromGpu", Type: "(GpuBuffer<a>) -> List<a>", Class: Scalar, Impl: Lowered},
	{Name: "gpuLength", Type: "(GpuBuffer<a>) -> int", Class: Scalar, Impl: Lowered},
	{Name: "gpuGet", Type: "(GpuBuffer<a>, int) -> Result<a>", Class: Scalar, Impl: Lowered},
	{Name: "gpuIota", Type: "(int) -> GpuBuffer<int>", Impl: Lowered, MayBeResult: true},
	{Name: "gpuMap", Type: "(GpuBuffer<a>, (a) -> b) -> GpuBuffer<b>", Class: Scalar, Impl: Lowered, MayBeResult: true},
	{Name: "gpuFilter", Type: "(GpuBuffer<a>, (a) -> bool) -> GpuBuffer<a>", Class: Scalar, Impl: Lowered, MayBeResult: true},
	{Name: "gpuFold", Type: "(GpuBuffer<a>, b, (b, a) -> b) -> b", Class: Scalar, Impl: Lowered, MayBeResult: true},
	{Name: "gpuScan", Type: "(GpuBuffer<a>, a, (a, a) -> a) -> GpuBuffer<a>", Class: Scalar, Impl: Lowered, MayBeResult: true},
	{Name: "gpuZipWith", Type: "(GpuBuffer<a>, GpuBuffer<b>, (a, b) -> c) -> GpuBuffer<c>", Class: Scalar, Impl: Lowered, MayBeResult: true},
	{Name: "gpuDevice", Type: "() -> string", Impl: Lowered},

	// The terminal.
	{Name: "termReadKey", Type: "() -> Result<string>"},
	{Name: "termRawMode", Type: "(int) -> Unit"},
	{Name: "termCols termRows termClear termHideCursor termShowCursor", Type: "() -> int"},
	{Name: "termMoveCursor", Type: "(int, int) -> int"},

	// HTTP, WebSockets and processes.
	{Name: "httpCreateClient", Type: "(string, int) -> int"},
	{Name: "httpCloseClient httpResponseStatus httpStopServer", Type: "(int) -> int"},
	{Name: "httpGet httpDelete", Type: "(int, string, string) -> int"},
	{Name: "httpPost httpPut", Type: "(int, string, string, string) -> int"},
	{Name: "httpGetResponse", Type: "(int, string, string) -> Result<int>"},
	{Name: "httpResponseBody", Type: "(int) -> Result<string>"},
	{Name: "httpResponseHeader", Type: "(int, string) -> Result<string>"},
	{Name: "httpResponseFree", Type: "(int) -> Result<int>"},
	{Name: "httpCreateServer", Type: "(int, string) -> int"},
	{Name: "httpListen", Type: "(int, (string, string, string, string) -> HttpResponse) -> int"},
	{Name: "websocketCreateServer", Type: "(int, string, string) -> int"},
	{Name: "websocketServerListen websocketClose", Type: "(int) -> int"},
	{Name: "websocketServerBroadcast websocketSend", Type: "(int, string) -> int"},
	{Name: "websocketKeepAlive", Type: "() -> Unit"},
	{Name: "websocketConnect", Type: "(string) -> int"},
	{Name: "spawnProcess", Type: "(string, (int, int, string) -> Unit) -> Result<int>"},
	{Name: "awaitProcess", Type: "(int) -> int"},
	{Name: "cleanupProcess", Type: "(int) -> Unit"},
}
