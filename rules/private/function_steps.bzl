"""The actions of a hunt whose functions share one module: those of C and C++, and every comparison."""

load(":builder.bzl", "run_builder", "tools_for")
load(":functions.bzl", "function_patterns", "hunts_many_functions")
load(":hunt_steps.bzl", "explore", "hunt_file", "link", "replay")
load(":hunt_test.bzl", "declare_report", "hunt_providers")

_DEFAULT_BATCHES = 4

def _joined(versions):
    """What the link and the replay read of all the versions."""
    return struct(
        is_cxx = any([code.is_cxx for code in versions]),
        bitcode = [file for code in versions for file in code.bitcode],
        sources = depset(transitive = [code.sources for code in versions]),
        builds = lambda *names: [file for code in versions for file in code.builds(*names)],
    )

def hunt_functions(ctx, engine, versions, setting, request, sources, runtime = ""):
    """Declares every action of the hunt.

    Args:
      ctx: the rule context.
      engine: the engine that hunts.
      versions: from linked_code, for the program and for any old version of it.
      setting: from run_setting.
      request: the fields of the builder's functionsStep that depend on the language.
      sources: a depset of the files that those fields name, beside the code.
      runtime: the builder's name for the language's runtime.

    Returns:
      The target's providers.
    """
    code, report = _joined(versions), declare_report(ctx)
    folder, entries = hunt_file(ctx, "functions", folder = True), hunt_file(ctx, "entries.json")
    run_builder(
        ctx,
        "functions",
        request | {"Entries": entries.path, "Out": folder.path, "Patterns": function_patterns(ctx)},
        mnemonic = "FunctionHarness",
        message = "Writing the harness of %{label}",
        inputs = depset(code.bitcode + code.builds(), transitive = [sources]),
        outputs = [folder, entries],
        tools = tools_for(ctx, ["compile", "link_bitcode", "list_symbols"] + (["cxx_headers"] if code.is_cxx else [])),
    )
    linked = link(ctx, engine, code, [folder] + code.bitcode + setting.files, {"Functions": folder.path}, is_bounded = True)
    shards = _DEFAULT_BATCHES if hunts_many_functions(ctx) or not ctx.attr.fn else 1
    explored = explore(ctx, engine, linked, {"Entries": entries.path, "Runtime": runtime}, [entries], default_shards = shards)
    inputs = depset([folder] + setting.files, transitive = [sources])
    part = replay(ctx, engine, code, explored, {"Program": {"Functions": folder.path}}, inputs, report.json.dirname, report.all)
    return hunt_providers(ctx, engine, report, [part], ir = [folder])
