package lower

import (
	"cmp"

	"rules_hunt/tools/internal/osprey/builtin"
	"rules_hunt/tools/internal/osprey/core"
	"rules_hunt/tools/internal/osprey/mir"
)

type generator func(f *function, e *core.Builtin) mir.Value

// generators holds the builtins that are more than a call of the runtime.
var generators map[string]generator

func init() {
	generators = map[string]generator{
		"test": (*function).testCase, "expect": (*function).expect, "check": (*function).checkLabelled,

		"range": (*function).iterator, "map": (*function).iterator, "filter": (*function).iterator,
		"forEach": (*function).forEach, "forEachList": (*function).forEach,
		"fold": (*function).fold, "foldList": (*function).fold, "gpuFold": (*function).fold,
		"toList": (*function).collect, "toGpu": (*function).collect,
		"mapList": (*function).mapList, "gpuMap": (*function).mapList,
		"filterList": (*function).filterList, "gpuFilter": (*function).filterList,
		"gpuScan": (*function).scan, "gpuZipWith": (*function).zipWith,

		"listLength": (*function).listLength, "gpuLength": (*function).listLength,
		"listGet": (*function).listGet, "listContains": (*function).listContains,
		"listSort": (*function).listSort, "listSortBy": (*function).listSortBy,

		"spawn": (*function).spawnBuiltin,
		"await": waits("osp_fiber_await"), "fiberDone": waits("osp_fiber_done"),
		"yield": waits("osp_fiber_yield"), "sleep": waits("osp_fiber_sleep"),
		"send": waits("osp_channel_send"), "recv": waits("osp_channel_recv"),
		"firstReady": waits("osp_first_ready"), "channelAddress": (*function).argument,

		"httpListen": (*function).listen, "spawnProcess": (*function).callingBack,
		"jsonParse": (*function).givingContainers, "jsonDecode": (*function).givingContainers, "listDir": (*function).givingContainers,

		"signalDependencies": (*function).dependencies,

		"wrapAdd": inline(mir.Add), "wrapSub": inline(mir.Sub), "wrapMul": inline(mir.Mul),
		"bitAnd": inline(mir.And), "bitOr": inline(mir.Or), "bitXor": inline(mir.Xor),
		"floatDiv": inline(mir.FDiv),
	}
}

func (f *function) builtin(e *core.Builtin) mir.Value {
	if value, written := f.comparedBuiltin(e); written {
		return value
	}
	if e.Type.IsSized() && (e.Fn.Class == builtin.IntByDefault || e.Fn.Class == builtin.FloatByDefault) {
		return f.sizedBuiltin(e)
	}
	return f.wordBuiltin(e)
}

func (f *function) wordBuiltin(e *core.Builtin) mir.Value {
	if generate := generators[e.Fn.Name]; generate != nil {
		return generate(f, e)
	}
	return f.Runtime(runtimeSymbol(e.Fn, f.program.Dialect), f.exprs(e.Args)...)
}

var renamed = map[string]string{"Map": "osp_map_empty"}

func runtimeSymbol(fn *builtin.Func, dialect builtin.Dialect) string {
	if fn.Name == "jsonParse" && dialect == builtin.Current {
		return "osp_json_parse_strict"
	}
	return cmp.Or(renamed[fn.Name], fn.Symbol())
}

func inline(op mir.Op) generator {
	return func(f *function, e *core.Builtin) mir.Value { return f.Do(op, f.exprs(e.Args)...) }
}

func (f *function) argument(e *core.Builtin) mir.Value { return f.expr(e.Args[0]) }

func (f *function) dependencies(e *core.Builtin) mir.Value {
	f.expr(e.Args[0])
	var names []mir.Value
	for _, name := range f.program.Dependencies.Of(e) {
		names = append(names, f.text(name))
	}
	return f.list(names)
}
