"""The part of cc_hunt_test that hunts functions from their types, and compares two versions."""

load("@rules_cc//cc/common:cc_info.bzl", "CcInfo")
load(":attributes.bzl", "attribute")
load(":bitcode.bzl", "bitcode_aspect", "bitcode_of", "compile_sources", "merge_bitcode", "merged_context")
load(":function_steps.bzl", "hunt_functions")
load(":functions.bzl", "FUNCTION_ATTRIBUTES", "hunts_many_functions")
load(":hunt_steps.bzl", "input_bytes")
load(":providers.bzl", "BitcodeInfo")
load(":setting.bzl", "run_setting")

CC_FUNCTION_ATTRIBUTES = FUNCTION_ATTRIBUTES | {
    "all_fns": attribute("bool", "Hunts every function that `srcs` export, or without them the libraries in `deps`."),
    "assume": attribute("string_list", "Preconditions and meanings of pointers, each as `FUNCTION: FACT`."),
    "collection_size": attribute("int", "The most elements in a buffer of other than bytes, and the most calls that prepare an object; 0 leaves each its default."),
    "depth": attribute("int", "The most objects that lie one behind another in an argument.", default = 3),
    "same_as": attribute("label_list", "The old version, as sources or `cc_library` targets. Any difference from it is a finding.", allow_files = True, aspects = [bitcode_aspect]),
}

# The macro takes any of these as the wish for such a hunt.
CHOOSES_FUNCTIONS = ["all_fns", "fn", "fns", "same_as", "skip_fns"]

_FOR_TARGETS_ONLY = ["alloc", "alloc_hooks", "cleanup", "const_input", "corpus", "dicts", "entry", "init", "leaks", "malloc_limit_mb", "max_args", "no_init", "stateful", "style"]
_FUZZING_MODE = "-DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION"

def hunts_functions(ctx):
    """Says whether a cc_hunt_test builds arguments from types.

    Args:
      ctx: the rule context.

    Returns:
      A bool. It fails if the attributes are those of both kinds of hunt.
    """
    chosen = bool(ctx.attr.fn or ctx.attr.same_as or hunts_many_functions(ctx))
    for name in _FOR_TARGETS_ONLY if chosen else ["assume", "collection_size"]:
        if getattr(ctx.attr, name):
            fail("{} {} with fn, all_fns or same_as".format(name, "does not apply" if chosen else "applies only"))
    if (ctx.attr.fn or ctx.attr.fns) and ctx.attr.all_fns:
        fail("give either fn or all_fns")
    if ctx.attr.depth < 1 or ctx.attr.depth > 16 or ctx.attr.collection_size < 0 or ctx.attr.collection_size > 64:
        fail("depth must be from 1 to 16, and collection_size from 0 to 64")
    return chosen

def _version(code, files, targets, fuzzing):
    """Gives the builder's cfn.Version, and the files that it names.

    Its own sources are the files, or else those of the targets, or else all, since a library may only gather others.
    """
    compiled = [it for it in code.units if it.source]
    labels = [target.label for target in targets]
    own = [it for it in compiled if it.source.file in files] or [it for it in compiled if it.bitcode.owner in labels] or compiled
    if not own:
        fail("a function's types are read from its source, and there is no C or C++ source")
    described = {it.bitcode.path: {"Flags": ([_FUZZING_MODE] if fuzzing else []) + list(it.source.flags), "Source": it.source.file.path} for it in own}
    has_own_files = own[0].source.file in files
    headers = [] if has_own_files else [file for target in targets for file in target[CcInfo].compilation_context.direct_public_headers]
    request = {
        "Code": code.request | {"Units": [it | described.get(it["Bitcode"], {}) for it in code.request["Units"]]},
        "Headers": [file.path for file in headers],
        "Own": [it.source.file.path for it in own],
    }
    return request, depset([it.source.file for it in own], transitive = [it.source.headers for it in own])

def _without_deps(ctx, info):
    own = {name: depset([it for it in getattr(info, name).to_list() if it.source and it.source.file in ctx.files.srcs], order = "topological") for name in ["fuzzing_units", "units"]}
    return BitcodeInfo(bitcode = depset(order = "preorder"), **own)

def hunt_cc_functions(ctx, engine, context, info, link):
    """Declares every action of the hunt.

    Args:
      ctx: the rule context.
      engine: the engine that hunts.
      context: the compilation context, from compile_target.
      info: its BitcodeInfo.
      link: gives the linked_code of a BitcodeInfo, in fuzzing mode or not.

    Returns:
      The target's providers.
    """

    # Only a comparison of the target's own sources may be one of a fuzz target.
    fuzzing = bool(ctx.attr.fuzzing_build_mode and ctx.attr.same_as and ctx.attr.srcs and not ctx.attr.all_fns)
    versions, setting = [link(info, fuzzing)], run_setting(ctx)
    options, sources = _version(versions[0], ctx.files.srcs, ctx.attr.deps, fuzzing)
    if ctx.attr.same_as:
        targets = [target for target in ctx.attr.same_as if BitcodeInfo in target]
        files = [file for target in ctx.attr.same_as if BitcodeInfo not in target for file in target.files.to_list()]
        old = bitcode_of(targets)
        if files:
            private_headers = [file for file in ctx.files.srcs if file.extension.startswith("h")]
            old = [compile_sources(ctx, ctx.attr, files + private_headers, merged_context([context], targets))] + old + bitcode_of(ctx.attr.deps)
        elif ctx.attr.srcs:  # The target's own sources, such as a fuzz target, are compared over two versions of its libraries.
            old, files = [_without_deps(ctx, info)] + old, ctx.files.srcs
        versions.append(link(merge_bitcode(old), fuzzing))
        options["Old"], old_sources = _version(versions[1], files, targets, fuzzing)
        sources = depset(transitive = [sources, old_sources])
    request = options | {
        "Assume": ctx.attr.assume,
        "CollectionSize": ctx.attr.collection_size,
        "Depth": ctx.attr.depth,
        "Engine": engine.kind,
        "InputBytes": input_bytes(ctx),
        "NoLeaks": ctx.attr.no_leaks,
        "Setting": setting.request,
        "WholeLibrary": ctx.attr.all_fns,
    }
    return hunt_functions(ctx, engine, versions, setting, {"C": request}, sources)
