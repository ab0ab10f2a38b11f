"""The rule behind cc_hunt_test."""

load("//toolchains/engine:toolchain.bzl", "find_engine")
load(":attributes.bzl", "attribute")
load(":bitcode.bzl", "COMPILE_ATTRS", "COMPILE_TOOLCHAINS")
load(":bitcode_library.bzl", "C_ATTRIBUTES", "compile_target")
load(":builder.bzl", "run_builder", "tools_for")
load(":cc_functions.bzl", "CC_FUNCTION_ATTRIBUTES", "hunt_cc_functions", "hunts_functions")
load(":code.bzl", "is_shared_library", "linked_code")
load(":compile_flags.bzl", "expand_options")
load(":hunt_commands.bzl", "command")
load(":hunt_steps.bzl", "explore", "hunt_file", "input_bytes", "link", "replay", "spell")
load(":hunt_test.bzl", "HUNT_ATTRIBUTES", "check_hunt_attributes", "declare_report", "hunt_providers", "hunt_test_rule")
load(":setting.bzl", "run_setting")

# What a cc_fuzz_test may hold that chooses a fuzzer, or a kind of binary that no sanitizer would run.
FUZZ_TEST_ONLY = [
    "dynamic_deps",
    "engine",
    "link_extra_lib",
    "linkshared",
    "linkstatic",
    "malloc",
    "nocopts",
    "output_licenses",
    "reexport_deps",
    "stamp",
    "win_def_file",
]

CC_HUNT_TEST = struct(
    doc = ("Hunts in a C or C++ fuzz target, `main` or functions, and fails on a reproduced finding. " +
           "It takes the place of rules_fuzzing's `cc_fuzz_test`, and accepts and ignores `{}`.").format("`, `".join(FUZZ_TEST_ONLY)),
    attributes = C_ATTRIBUTES | {
        "srcs": attribute("label_list", "C, C++ and assembly sources, private headers, objects and libraries.", allow_files = True),
        "linkopts": attribute("string_list", "Linker options, such as `-Wl,--wrap=NAME`. Those of `deps` and of `--linkopt` count too."),
        "additional_linker_inputs": attribute("label_list", "Files that `linkopts` name.", allow_files = True),
        "fuzzing_build_mode": attribute("bool", "Defines `FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION` for `srcs` and `deps`. Turn it off for a `main` that is no fuzz target.", default = True),
        "corpus_folder": attribute("string", "The folder of the package that `<name>.update_corpus` writes to, and whose files join `corpus`; `<name>_corpus` unless given, and none if empty."),
        "corpus": attribute("label_list", "Raw inputs, or folders of them, that seed the search.", allow_files = True),
        "dicts": attribute("label_list", "libFuzzer dictionaries.", allow_files = True),
        "no_fuzz": attribute("bool", "Turns libFuzzer off, so that the engine hunts alone."),
        "style": attribute("string", "The harness's convention; by default it is read from the target.", values = ["", "libfuzzer", "afl", "honggfuzz"]),
        "entry": attribute("string", "The function to call in place of `LLVMFuzzerTestOneInput`."),
        "init": attribute("string", "A function to call before the first input."),
        "no_init": attribute("bool", "Does not call `LLVMFuzzerInitialize`."),
        "cleanup": attribute("string", "A function to call after the last input, before the leak check."),
        "stateful": attribute("string", "The most inputs that one process gets: a number, or `unbounded`."),
        "max_args": attribute("int", "Gives a `main` at most this many arguments; 0 means 8."),
        "alloc": attribute("string", "The allocation policy; by default the style's.", values = ["", "limit", "assume", "may-fail"]),
        "malloc_limit_mb": attribute("int", "Under `limit`, a request of this many MiB fails the target; 0 means 2048."),
        "leaks": attribute("bool", "Demands that every block is freed. By default only an unreachable block is a leak, and only of an entry function."),
        "no_leaks": attribute("bool", "Does not look for leaks, whatever the style."),
        "const_input": attribute("string", "How much of its input the target must leave unchanged.", values = ["", "full", "loose", "off"]),
        "alloc_hooks": attribute("string_list", "Defines a library's allocator: `NAME=malloc`, `calloc`, `realloc` or `free`."),
    } | CC_FUNCTION_ATTRIBUTES | HUNT_ATTRIBUTES,
)

def _import(ctx, engine, options, code, setting):
    folder, plan = hunt_file(ctx, "target", folder = True), hunt_file(ctx, "plan.json")
    run_builder(
        ctx,
        "import",
        options | {
            "Code": code.request,
            "Engine": engine.kind,
            "NativeDrivers": True,
            "Out": folder.path,
            "Plan": plan.path,
            "Provenance": {"InputBytes": input_bytes(ctx)},
            "Setting": setting.request,
            "Sources": [file.path for file in ctx.files.srcs],
        },
        mnemonic = "FuzzImport",
        message = "Writing the driver of %{label}",
        inputs = ctx.files.srcs + code.bitcode + code.builds(),
        outputs = [folder, plan],
        tools = tools_for(ctx, ["compile", "link_bitcode"]),
    )
    return folder, plan

def _link_fuzzer(ctx, target, code, build):
    fuzzer = hunt_file(ctx, "fuzzer" if build == "fuzzer" else build + ".fuzzer")
    run_builder(
        ctx,
        "fuzzer",
        {"Target": target.path, "Build": build, "Out": fuzzer.path},
        mnemonic = "NativeLink",
        message = "Linking %{label} with libFuzzer",
        inputs = [target] + code.builds(build),
        outputs = [fuzzer],
        tools = tools_for(ctx, ["link_bitcode", "link_native"], runtime = True, cxx = code.is_cxx),
    )
    return fuzzer

def _code(ctx, info, fuzzing):
    if not info.bitcode:
        fail("there is no C source: give one in srcs, or in a cc_library in deps")
    return linked_code(
        info,
        fuzzing = fuzzing,
        libraries = [file for file in ctx.files.srcs if file.extension in ["a", "lo"] or is_shared_library(file)],
        link_flags = expand_options(ctx, "linkopts", ctx.attr.linkopts, ctx.attr.additional_linker_inputs) + ctx.fragments.cpp.linkopts,
        link_inputs = ctx.files.additional_linker_inputs,
    )

def _update_corpus(ctx, report, fuzzing, fuzzer, inputs):
    request = {
        "Folder": "/".join([part for part in [ctx.label.package, ctx.attr.corpus_folder] if part]),
        "Fuzzing": fuzzing | {"Fuzzer": fuzzer.path},
        "Label": spell(ctx.label),
        "Report": report.json.dirname,
    }
    return command(request, depset(report.all + [fuzzer] + inputs), tools_for(ctx))

def _cc_hunt_test_impl(ctx):
    check_hunt_attributes(ctx)
    engine = find_engine(ctx)
    context, info = compile_target(ctx, harness = {"Style": ctx.attr.style})
    if hunts_functions(ctx):
        return hunt_cc_functions(ctx, engine, context, info, lambda version, fuzzing: _code(ctx, version, fuzzing))
    report = declare_report(ctx, ["corpus"])
    options = {
        "Alloc": ctx.attr.alloc,
        "AllocHooks": ctx.attr.alloc_hooks,
        "Cleanup": ctx.attr.cleanup,
        "ConstInput": ctx.attr.const_input,
        "Entry": ctx.attr.entry,
        "Init": ctx.attr.init,
        "Leaks": ctx.attr.leaks,
        "MallocLimitMB": ctx.attr.malloc_limit_mb,
        "MaxArgs": ctx.attr.max_args,
        "NoInit": ctx.attr.no_init,
        "NoLeaks": ctx.attr.no_leaks,
        "Stateful": ctx.attr.stateful,
        "Style": ctx.attr.style,
    }
    code, setting = _code(ctx, info, ctx.attr.fuzzing_build_mode), run_setting(ctx)
    target, plan = _import(ctx, engine, options, code, setting)
    linked = link(ctx, engine, code, [target] + setting.files, {"Target": target.path})
    fuzzer = [] if ctx.attr.no_fuzz else [_link_fuzzer(ctx, target, code, "fuzzer")]
    corpus = ctx.files.corpus + ctx.files.kept_corpus
    fuzzing = {
        "Corpus": [file.path for file in corpus],
        "Dicts": [file.path for file in ctx.files.dicts],
        "Fuzzer": fuzzer[0].path if fuzzer else "",
        "Plan": plan.path,
    }
    inputs = [plan] + corpus + ctx.files.dicts + setting.files + code.loads
    explored = explore(ctx, engine, linked, {"Fuzzing": fuzzing}, fuzzer + inputs)
    part = replay(ctx, engine, code, explored, {"Program": {"Target": target.path}}, depset([target] + setting.files), report.json.dirname, report.all)
    update = _update_corpus(ctx, report, fuzzing, _link_fuzzer(ctx, target, code, "corpus"), inputs)
    return hunt_providers(ctx, engine, report, [part], ir = [target], commands = {"update_corpus": update})

cc_hunt_test = hunt_test_rule(_cc_hunt_test_impl, CC_HUNT_TEST, COMPILE_ATTRS | {"kept_corpus": attr.label_list(allow_files = True)}, COMPILE_TOOLCHAINS)
