"""What osprey_hunt_test and cc_hunt_test share: attributes, the report, the test and the targets beside it."""

load("//toolchains/engine:toolchain.bzl", "ENGINE_TOOLCHAIN")
load("//toolchains/llvm:toolchain.bzl", "LLVM_TOOLCHAIN")
load(":attributes.bzl", "attribute", "declare")
load(":budget.bzl", "BUDGET_ATTRS")
load(":builder.bzl", "BUILDER_ATTRS", "RUNTIME_ATTRS", "tools_for")
load(":hunt_commands.bzl", "command", "hunt_command")
load(":hunt_steps.bzl", "REPLAY_JOBS", "spell", "suppressions")
load(":launcher.bzl", "LAUNCHER_ATTRS", "launcher")
load(":proof.bzl", "PROOF_ATTRIBUTES", "check_proof_attributes")
load(":providers.bzl", "HuntCommandsInfo", "HuntInfo")
load(":setting.bzl", "SETTING_ATTRIBUTES", "hunted_runfiles")

_CLASSES = ["abort", "arith", "differs", "expect", "hang", "leak", "match", "memory", "stack", "ub", "uninit", "unmodelled"]
_ENGINES = {name: Label("//toolchains/engine:" + name) for name in ["builtin", "klee"]}

HUNT_ATTRIBUTES = {
    "input_bytes": attribute("int", "Each input stream holds from 0 to this many bytes; at most 4096. By default 64 are explored, and up to 4096 sampled.", default = -1),
    "max_steps": attribute("int", "The budget of each shard or function, in steps. On KLEE, in instructions.", default = 200000000),
    "max_depth": attribute("int", "The most branches on one path; 0 leaves it to the engine."),
    "max_memory": attribute("int", "The engine's memory limit, in MB.", default = 2048),
    "backstop_seconds": attribute("int", "A run of the engine that takes this long fails its action, and is never cached.", default = 1800),
    "seeds": attribute("label_list", "`.ktest` files whose paths are explored first.", allow_files = [".ktest"]),
    "only_seeds": attribute("bool", "Follows the paths of `seeds` and explores nothing else, as a regression test does."),
    "allow_undefined": attribute("bool", "Makes each missing symbol an `unmodelled` stop, in place of an error."),
    "expect": attribute("string", "`exhausted` also fails a hunt that did not finish. `proved` demands a [proof](proofs.md) for input of any length.", values = ["", "exhausted", "proved"]),
    "suppressions": attribute("label", "A file of known findings, which are listed and do not fail the test.", allow_single_file = True),
    "min_coverage": attribute("int", "Fails a hunt that reached less than this percentage of the lines."),
    "expected_findings": attribute("string_list", "Demands exactly these findings, each as `class:file:line`. The file may leave out its folders."),
    "expected_report": attribute(
        "label",
        "Demands a `report.json` that holds this JSON: objects match by the keys given, and lists whole. File names start at the package.",
        allow_single_file = [".json"],
    ),
} | PROOF_ATTRIBUTES | SETTING_ATTRIBUTES

# The macro takes these, and passes them on under other names.
MACRO_ATTRIBUTES = {
    "shard_count": attribute("int", "Splits the hunt into this many actions: parts of the path tree, or with `all_fns` batches of functions (4 by default)."),
    "hunt_engine": attribute("string", "This target's engine, whatever `--@rules_hunt//toolchains:engine` says.", values = [""] + _ENGINES.keys()),
}

def check_hunt_attributes(ctx):
    """Fails, with the reason, on a value of HUNT_ATTRIBUTES that makes no sense.

    Args:
      ctx: the rule context.
    """
    if ctx.attr.input_bytes < -1 or ctx.attr.input_bytes > 4096:
        fail("input_bytes must be from 0 to 4096, not {}".format(ctx.attr.input_bytes))
    for name in ["backstop_seconds", "max_memory", "max_steps"]:
        if getattr(ctx.attr, name) <= 0:
            fail("{} must be positive".format(name))
    if ctx.attr.shards < 0 or ctx.attr.shards > 1024:
        fail("shard_count must be from 1 to 1024, not {}".format(ctx.attr.shards))
    if ctx.attr.min_coverage < 0 or ctx.attr.min_coverage > 100:
        fail("min_coverage must be from 0 to 100, not {}".format(ctx.attr.min_coverage))
    if ctx.attr.only_seeds and not ctx.attr.seeds:
        fail("only_seeds needs seeds")
    check_proof_attributes(ctx)
    if ctx.attr.expected_report and ctx.attr.expected_findings:
        fail("give either expected_report or expected_findings")
    for key in ctx.attr.expected_findings:
        parts = key.split(":")
        if len(parts) < 3 or parts[0] not in _CLASSES or not parts[-1].isdigit():
            fail("expected_findings: '{}' is not class:file:line with a class among {}".format(key, ", ".join(_CLASSES)))

def declare_report(ctx, folders = []):
    """Declares the folder <name>.report.

    Args:
      ctx: the rule context.
      folders: the names of its subfolders beside `witnesses`.

    Returns:
      A struct with each of its files, and `all` of them.
    """
    files = {kind: ctx.actions.declare_file("{}.report/report.{}".format(ctx.label.name, kind)) for kind in ["html", "json", "sarif", "txt"]}
    files |= {name: ctx.actions.declare_directory("{}.report/{}".format(ctx.label.name, name)) for name in ["witnesses"] + folders}
    return struct(all = files.values(), **files)

def _commands(ctx, engine, report, parts, test):
    is_cxx = any([part.is_cxx for part in parts])
    inputs = [part.inputs for part in parts]
    return {
        "replay": command(
            {"Parts": [part.request for part in parts], "Report": report.json.dirname},
            depset(report.all, transitive = inputs),
            tools_for(ctx, REPLAY_JOBS, runtime = True, cxx = is_cxx),
        ),
        "run": command(
            {"Parts": [{"Hunt": part.explored.request, "Report": part.request} for part in parts], "Suppressions": suppressions(ctx), "Test": test},
            depset([file for part in parts for file in part.explored.inputs], transitive = inputs),
            tools_for(ctx, REPLAY_JOBS, runtime = True, cxx = is_cxx, engine = engine),
        ),
    }

def hunt_providers(ctx, engine, report, parts, ir, commands = {}):
    """Makes the test, which only reads the report.

    Args:
      ctx: the rule context.
      engine: the engine that hunts.
      report: from declare_report.
      parts: from `replay`, one for the hunt or for each batch.
      ir: the lowered or generated sources.
      commands: more for HuntCommandsInfo.

    Returns:
      The target's providers.
    """
    folder = report.json.short_path.removesuffix("/report.json")
    expected = ctx.file.expected_report
    request = {
        "Expectation": {
            "Exhausted": ctx.attr.expect == "exhausted",
            "Findings": ctx.attr.expected_findings,
            "MinCoverage": ctx.attr.min_coverage,
            "Proved": ctx.attr.expect == "proved",
        },
        "ExpectedReport": expected.short_path if expected else "",
        "Label": spell(ctx.label),
        "Package": "/".join([part for part in [ctx.label.workspace_root, ctx.label.package] if part]),
        "Report": folder,
    }
    modules, runs = [part.explored.linked.module for part in parts], [run for part in parts for run in part.explored.runs]
    runfiles = ctx.runfiles(report.all + ctx.files.expected_report)
    return [
        launcher(ctx, [ctx.executable._builder, "test", json.encode(request)], runfiles = runfiles, in_runfiles = True, files = report.all),
        HuntInfo(files = depset(report.all), html = report.html, json = report.json, modules = depset(modules), sarif = report.sarif, witnesses = report.witnesses),
        OutputGroupInfo(bitcode = modules, engine = runs, ir = ir, report = [report.html, report.json, report.sarif, report.txt], witnesses = [report.witnesses]),
        HuntCommandsInfo(commands = _commands(ctx, engine, report, parts, request) | commands),
        coverage_common.instrumented_files_info(ctx, dependency_attributes = ["covered", "deps"]),
    ]

def hunt_test_rule(implementation, description, private_attrs = {}, toolchains = [LLVM_TOOLCHAIN]):
    return rule(
        doc = description.doc,
        implementation = implementation,
        attrs = declare(description.attributes) | BUDGET_ATTRS | BUILDER_ATTRS | LAUNCHER_ATTRS | RUNTIME_ATTRS | private_attrs | {
            "covered": attr.label(),
            "engine": attr.label(providers = [platform_common.ToolchainInfo]),
            "runfiles": attr.label(),
            "shards": attr.int(),
            "_lcov_merger": attr.label(default = configuration_field("coverage", "output_generator"), cfg = "exec", executable = True),
        },
        fragments = ["cpp"],
        provides = [HuntInfo],
        test = True,
        toolchains = [ENGINE_TOOLCHAIN] + toolchains,
    )

# Bazel leaves a test's own sources out of coverage, but those of a hunt test are the program.
_hunted_sources = rule(
    implementation = lambda ctx: [coverage_common.instrumented_files_info(ctx, source_attributes = ["srcs"])],
    attrs = {"srcs": attr.label_list(allow_files = True)},
)

def hunt_test_macro(test_rule, name, commands = [], shard_count = 0, hunt_engine = "", **kwargs):
    """Declares a hunt test and the targets beside it.

    Args:
      test_rule: from hunt_test_rule.
      name: the test's name.
      commands: those targets, beside `replay` and `run`.
      shard_count: see MACRO_ATTRIBUTES. Bazel's own attribute would only repeat the reading of the report.
      hunt_engine: see MACRO_ATTRIBUTES.
      **kwargs: the rule's attributes.
    """
    if hunt_engine and hunt_engine not in _ENGINES:
        fail("hunt_engine must be builtin or klee, not '{}'".format(hunt_engine))
    if "timeout" not in kwargs:
        kwargs.setdefault("size", "small")
    helper = {"tags": ["manual"], "target_compatible_with": kwargs.get("target_compatible_with"), "testonly": True}
    _hunted_sources(name = name + ".sources", srcs = kwargs.get("srcs"), visibility = ["//visibility:private"], **helper)
    hunted_runfiles(name = name + ".data", data = kwargs.get("data"), deps = kwargs.get("deps"), visibility = ["//visibility:private"], **helper)
    test_rule(name = name, covered = name + ".sources", runfiles = name + ".data", shards = shard_count, engine = _ENGINES.get(hunt_engine), **kwargs)
    for step in ["replay", "run"] + commands:
        hunt_command(name = "{}.{}".format(name, step), hunt = name, step = step, visibility = kwargs.get("visibility"), **helper)
