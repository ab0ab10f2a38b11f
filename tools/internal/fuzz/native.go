package fuzz

import (
	"context"
	"os"
	"slices"

	"rules_hunt/tools/internal/fuzzimport"
	"rules_hunt/tools/internal/outcome"
	"rules_hunt/tools/internal/pipeline"
	"rules_hunt/tools/internal/toolchain"
)

// driverFlags select the driver's part in each native build.
var driverFlags = map[pipeline.Build]string{
	pipeline.ForAddress: fuzzimport.ForReplay, pipeline.ForMemory: fuzzimport.ForReplay, pipeline.ForFuzzer: fuzzimport.ForFuzzer,
}

func (t *Target) driverObject(build pipeline.Build) string {
	return t.path("driver." + string(build) + ".o")
}

// driver is the driver's unit for the build, and for any other with the same flags.
func (t *Target) driver(build pipeline.Build) pipeline.Unit {
	flags := []string{driverFlags[build], "-fno-builtin", "-fno-sanitize=undefined"}
	if build == pipeline.ForEngine {
		flags = t.Engine.Traits().DriverFlags
	}
	// Named as part of the runtime, the driver is never taken for the user's code.
	flags = append(slices.Clone(flags), "-ffile-prefix-map=./="+outcome.RuntimePrefix+"fuzz/")
	unit := pipeline.Unit{Source: "./" + driverSource, Dir: t.Dir, Flags: flags, Objects: map[pipeline.Build]string{}}
	for build := range driverFlags {
		if _, err := os.Stat(t.driverObject(build)); err == nil {
			unit.Objects[build] = t.driverObject(build)
		}
	}
	unit.Objects[pipeline.ForCorpus] = unit.Objects[pipeline.ForFuzzer]
	return unit
}

// withDriver puts the driver last, so that a wrapper of the user's own wins over the shim's.
func (t *Target) withDriver(build pipeline.Build) pipeline.Code {
	code := t.Code
	code.Units = append(slices.Clone(code.Units), t.driver(build))
	return code
}

// Replayer runs witnesses on the native target. Close it.
func (t *Target) Replayer(tools toolchain.Toolchain) *pipeline.Replayer {
	native := pipeline.NativeOptions{Code: t.withDriver(pipeline.ForAddress), Wrap: fuzzimport.ReplayWrap}
	return &pipeline.Replayer{Tools: tools, Native: native, Setting: t.Setting, Leaks: !t.Plan.NoLeaks}
}

// BuildFuzzer links the target with libFuzzer, ASan and UBSan. It uses the tools of BuildNative.
func (t *Target) BuildFuzzer(ctx context.Context, tools toolchain.Toolchain, out string) error {
	return t.BuildFuzzerAs(ctx, tools, pipeline.ForFuzzer, out)
}

// BuildFuzzerAs is BuildFuzzer with a choice of ForFuzzer and ForCorpus.
func (t *Target) BuildFuzzerAs(ctx context.Context, tools toolchain.Toolchain, build pipeline.Build, out string) error {
	return pipeline.BuildNative(ctx, tools, pipeline.NativeOptions{
		Code: t.withDriver(pipeline.ForFuzzer), Build: build, AllowUndefined: true, Wrap: fuzzimport.FuzzerWrap, Out: out,
	})
}
