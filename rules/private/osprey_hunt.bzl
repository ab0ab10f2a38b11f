"""The rule behind osprey_hunt_test."""

load("//toolchains/engine:toolchain.bzl", "find_engine")
load(":attributes.bzl", "attribute")
load(":builder.bzl", "run_builder")
load(":code.bzl", "linked_code")
load(":function_steps.bzl", "hunt_functions")
load(":functions.bzl", "FUNCTION_ATTRIBUTES", "function_patterns", "hunts_many_functions")
load(":hunt_steps.bzl", "explore", "hunt_file", "input_bytes", "link", "replay", "replay_target", "suppressions")
load(":hunt_test.bzl", "HUNT_ATTRIBUTES", "check_hunt_attributes", "declare_report", "hunt_providers", "hunt_test_rule")
load(":osprey.bzl", "OSPREY_ATTRIBUTES", "old_osprey_program", "osprey_program")
load(":setting.bzl", "run_setting")

_DEFAULT_BATCHES = 4

OSPREY_HUNT_TEST = struct(
    doc = "Hunts in an Osprey program, from `main` or from a function, and fails on a reproduced finding.",
    attributes = OSPREY_ATTRIBUTES | FUNCTION_ATTRIBUTES | {
        "same_as": attribute("label_list", "The old version, as sources or `osprey_library` targets. Any function that differs from it is a finding.", allow_files = True),
        "arith": attribute("bool", "Makes an overflow or a zero divisor a finding even where the program handles it."),
        "collection_size": attribute("int", "The most elements in a list or map argument.", default = 4),
        "depth": attribute("int", "The deepest nesting of an argument of a recursive type.", default = 3),
        "switches": attribute("int", "How often the fibers may leave their default order on one path.", default = 2),
        "requests": attribute("int", "The most requests that each HTTP server gets.", default = 2),
        "schedules": attribute("int", "In place of `switches`, how many of the first scheduling choices between fibers are symbolic."),
        "any_externs": attribute("string_list", "The `extern` functions, by name or pattern, that give any value in place of being called."),
    } | HUNT_ATTRIBUTES,
)

def _lowering(ctx, engine):
    return {
        "AnyExterns": ctx.attr.any_externs,
        "Arith": ctx.attr.arith,
        "CollectionSize": ctx.attr.collection_size,
        "Depth": ctx.attr.depth,
        "FloatSamples": engine.kind == "klee",
        "Fn": ctx.attr.fn,
        "MayOutgrow": ctx.attr.input_bytes < 0,
        "Mode": "symbolic",
        "OnlySeeds": ctx.attr.only_seeds,
        "Requests": ctx.attr.requests,
        "Schedules": ctx.attr.schedules,
        "Switches": ctx.attr.switches,
    }

def _compare(ctx, engine, program):
    old, setting = old_osprey_program(ctx), run_setting(ctx)
    versions = [linked_code(it, archives = False) for it in [program.c, old.c if old.c.bitcode else program.c]]
    modules = [{"Module": {"Code": code.request, "InputBytes": input_bytes(ctx), "Setting": setting.request}} for code in versions]
    request = {
        "New": modules[0],
        "Old": modules[1],
        "OldSource": old.source | {"Library": True},
        "Options": _lowering(ctx, engine) | {"Fn": ""},
        "Source": program.source | {"Library": True},
    }
    return hunt_functions(ctx, engine, versions, setting, {"Osprey": request}, depset(transitive = [program.sources, old.sources]), runtime = "osprey")

def _hunt_part(ctx, engine, program, folder, outputs, batch = None):
    """Declares the actions from lowering to the report, for the whole hunt or for one batch."""
    name = "batch{}".format(batch["Index"]) if batch else None
    if batch:
        lowered = [hunt_file(ctx, name + ".lowered", folder = True)]
    else:
        lowered = [hunt_file(ctx, "program." + ending) for ending in ["symbolic.ll", "replay.ll", "side.json"]]
    stem = lowered[0].path.removesuffix(".symbolic.ll")
    run_builder(
        ctx,
        "lower",
        {"Source": program.source | {"Library": bool(batch or ctx.attr.fn)}, "Options": _lowering(ctx, engine), "Batch": batch, "Patterns": function_patterns(ctx), "Out": stem},
        mnemonic = "OspreyLower",
        message = "Lowering %{label}",
        inputs = program.sources,
        outputs = lowered,
    )

    entry = {"Entry": "__osprey_klee_entry" if batch or ctx.attr.fn else "main"}
    code, setting = linked_code(program.c, archives = False), run_setting(ctx)
    inputs = lowered[:1] + code.bitcode
    paths = [file.path for file in inputs]
    request = {"Lowered": stem, "Inputs": paths[1:]} if batch else {"Inputs": paths}
    linked = link(ctx, engine, code, inputs + setting.files, request | entry | {"LinkFlags": code.request["LinkFlags"], "Runtime": "osprey", "Setting": setting.request}, name)
    part = replay(
        ctx,
        engine,
        code,
        explore(ctx, engine, linked, entry | {"Runtime": "osprey"}, batch = name),
        request = {
            "Batched": bool(batch),
            "Lowered": stem,
            "Program": {"Osprey": {"Code": code.request, "InputBytes": input_bytes(ctx), "Setting": setting.request}},
        },
        inputs = depset(lowered + setting.files, transitive = [program.sources]),
        folder = folder,
        outputs = outputs,
    )
    return struct(lowered = lowered, part = part)

def _hunt_all_functions(ctx, engine, program, report):
    count = ctx.attr.shards or _DEFAULT_BATCHES
    folders = [hunt_file(ctx, "batch{}.report".format(index), folder = True) for index in range(count)]
    run_builder(
        ctx,
        "combine",
        {"Parts": [folder.path for folder in folders], "ReplayTarget": replay_target(ctx), "Suppressions": suppressions(ctx), "Out": report.json.dirname},
        mnemonic = "HuntReport",
        message = "Merging the reports of %{label}",
        inputs = depset(folders + ctx.files.suppressions, transitive = [program.sources, program.c.sources]),
        outputs = report.all,
    )
    return [
        _hunt_part(ctx, engine, program, folder.path, [folder], {"Index": index, "Count": count})
        for index, folder in enumerate(folders)
    ]

def _osprey_hunt_test_impl(ctx):
    check_hunt_attributes(ctx)
    if (ctx.attr.fn or ctx.attr.fns) and ctx.attr.all_fns:
        fail("give either fn or all_fns")
    if ctx.attr.switches < 0 or ctx.attr.switches > 64:
        fail("switches must be from 0 to 64, not {}".format(ctx.attr.switches))
    engine, program = find_engine(ctx), osprey_program(ctx)
    if ctx.attr.same_as:
        return _compare(ctx, engine, program)
    report = declare_report(ctx)
    if hunts_many_functions(ctx):
        parts = _hunt_all_functions(ctx, engine, program, report)
    else:
        parts = [_hunt_part(ctx, engine, program, report.json.dirname, report.all)]
    return hunt_providers(ctx, engine, report, [it.part for it in parts], ir = [file for it in parts for file in it.lowered])

osprey_hunt_test = hunt_test_rule(_osprey_hunt_test_impl, OSPREY_HUNT_TEST)
