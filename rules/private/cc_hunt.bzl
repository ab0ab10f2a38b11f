"""The rule behind cc_hunt_test."""

load("//toolchains/engine:toolchain.bzl", "find_engine")
load(":attributes.bzl", "attribute")
load(":bitcode.bzl", "COMPILE_ATTRS")
load(":bitcode_library.bzl", "C_ATTRIBUTES", "compile_target")
load(":builder.bzl", "run_builder", "tools_for")
load(":hunt_steps.bzl", "explore", "hunt_file", "input_bytes", "link", "replay")
load(":hunt_test.bzl", "HUNT_ATTRIBUTES", "check_hunt_attributes", "declare_report", "hunt_providers", "hunt_test_rule")

# What a cc_fuzz_test may hold that means nothing to a hunt, where no host linker runs and files are symbolic.
FUZZ_TEST_ONLY = ["additional_linker_inputs", "data", "engine", "linkopts", "linkstatic", "malloc", "stamp"]

CC_HUNT_TEST = struct(
    doc = ("Hunts in a C or C++ fuzz target or `main`, and fails on a reproduced finding. " +
           "It takes the place of rules_fuzzing's `cc_fuzz_test`, and accepts and ignores `{}`.").format("`, `".join(FUZZ_TEST_ONLY)),
    attributes = C_ATTRIBUTES | {
        "corpus": attribute("label_list", "Raw inputs, or folders of them, that seed the search.", allow_files = True),
        "dicts": attribute("label_list", "libFuzzer dictionaries.", allow_files = True),
        "no_fuzz": attribute("bool", "Turns libFuzzer off, so that the engine hunts alone."),
        "style": attribute("string", "The harness's convention; by default it is read from the target.", values = ["", "libfuzzer", "afl", "honggfuzz"]),
        "entry": attribute("string", "The function to call in place of `LLVMFuzzerTestOneInput`."),
        "init": attribute("string", "A function to call before the first input."),
        "no_init": attribute("bool", "Does not call `LLVMFuzzerInitialize`."),
        "cleanup": attribute("string", "A function to call after the last input, before the leak check."),
        "stateful": attribute("string", "The most inputs that one process gets: a number, or `unbounded`."),
        "alloc": attribute("string", "The allocation policy; by default the style's.", values = ["", "limit", "assume", "may-fail"]),
        "malloc_limit_mb": attribute("int", "Under `limit`, a request of this many MiB fails the target; 0 means 2048."),
        "leaks": attribute("bool", "Demands that every block is freed, whatever the style."),
        "no_leaks": attribute("bool", "Does not look for leaks, whatever the style."),
        "const_input": attribute("string", "How much of its input the target must leave unchanged.", values = ["", "full", "loose", "off"]),
        "alloc_hooks": attribute("string_list", "Defines a library's allocator: `NAME=malloc`, `calloc`, `realloc` or `free`."),
    } | HUNT_ATTRIBUTES,
)

def _import(ctx, engine, options, code):
    folder, plan = hunt_file(ctx, "target", folder = True), hunt_file(ctx, "plan.json")
    run_builder(
        ctx,
        "import",
        options | {
            "Engine": engine.kind,
            "Modules": [file.path for file in code.bitcode.to_list()],
            "Out": folder.path,
            "Plan": plan.path,
            "Provenance": {"InputBytes": input_bytes(ctx)},
            "Sources": [file.path for file in ctx.files.srcs],
        },
        mnemonic = "FuzzImport",
        message = "Writing the driver of %{label}",
        inputs = depset(ctx.files.srcs, transitive = [code.bitcode]),
        outputs = [folder, plan],
        tools = tools_for(ctx, ["compile", "link_bitcode"]),
    )
    return folder, plan

def _link_fuzzer(ctx, target):
    fuzzer = hunt_file(ctx, "fuzzer")
    run_builder(
        ctx,
        "fuzzer",
        {"Target": target.path, "Out": fuzzer.path},
        mnemonic = "NativeLink",
        message = "Linking %{label} with libFuzzer",
        inputs = [target],
        outputs = [fuzzer],
        tools = tools_for(ctx, ["link_bitcode", "link_native"]),
    )
    return fuzzer

def _cc_hunt_test_impl(ctx):
    check_hunt_attributes(ctx)
    engine, report = find_engine(ctx), declare_report(ctx, ["corpus"])
    options = {
        "Alloc": ctx.attr.alloc,
        "AllocHooks": ctx.attr.alloc_hooks,
        "Cleanup": ctx.attr.cleanup,
        "ConstInput": ctx.attr.const_input,
        "Entry": ctx.attr.entry,
        "Init": ctx.attr.init,
        "Leaks": ctx.attr.leaks,
        "MallocLimitMB": ctx.attr.malloc_limit_mb,
        "NoInit": ctx.attr.no_init,
        "NoLeaks": ctx.attr.no_leaks,
        "Stateful": ctx.attr.stateful,
        "Style": ctx.attr.style,
    }
    _, code = compile_target(ctx, harness = {"Style": ctx.attr.style})
    if not code.bitcode:
        fail("there is no C source: give one in srcs, or in a cc_library in deps")
    target, plan = _import(ctx, engine, options, code)
    linked = link(ctx, engine, [target], {"Target": target.path})
    fuzzer = [] if ctx.attr.no_fuzz else [_link_fuzzer(ctx, target)]
    fuzzing = {
        "Corpus": [file.path for file in ctx.files.corpus],
        "Dicts": [file.path for file in ctx.files.dicts],
        "Fuzzer": fuzzer[0].path if fuzzer else "",
        "Plan": plan.path,
    }
    runs = explore(ctx, engine, linked, {"Fuzzing": fuzzing}, [plan] + fuzzer + ctx.files.corpus + ctx.files.dicts)
    replay(ctx, engine, runs, {"Program": {"Target": target.path}}, depset([target], transitive = [code.sources]), report.json.dirname, report.all)
    return hunt_providers(
        ctx,
        report,
        modules = [linked.module],
        runs = runs,
        ir = [target],
        replay_request = {"Program": {"Target": target.short_path}},
        replay_inputs = depset([target]),
    )

cc_hunt_test = hunt_test_rule(_cc_hunt_test_impl, CC_HUNT_TEST, COMPILE_ATTRS)
