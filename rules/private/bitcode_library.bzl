"""bitcode_library, and the C attributes that it shares with cc_hunt_test."""

load("@bazel_skylib//lib:paths.bzl", "paths")
load("@rules_cc//cc/common:cc_common.bzl", "cc_common")
load("@rules_cc//cc/common:cc_info.bzl", "CcInfo")
load(":attributes.bzl", "attribute", "declare")
load(":bitcode.bzl", "COMPILE_ATTRS", "COMPILE_TOOLCHAINS", "C_FILES", "bitcode_aspect", "bitcode_of", "compile_sources", "merge_bitcode", "merged_context")
load(":builder.bzl", "run_builder", "tools_for")
load(":compile_flags.bzl", "expand_options")
load(":providers.bzl", "BitcodeInfo")

C_ATTRIBUTES = {
    "srcs": attribute("label_list", "C, C++ and assembly sources, and private headers.", allow_files = C_FILES),
    "deps": attribute("label_list", "`cc_library` and `bitcode_library` targets.", providers = [CcInfo], aspects = [bitcode_aspect]),
    "copts": attribute("string_list", "Compiler options for `srcs`."),
    "conlyopts": attribute("string_list", "More of those, for C alone."),
    "cxxopts": attribute("string_list", "More of those, for C++ alone."),
    "additional_compiler_inputs": attribute("label_list", "More files that the compiler reads, which options may name with `$(location)`.", allow_files = True),
    "defines": attribute("string_list", "Macros for `srcs` and for dependents."),
    "local_defines": attribute("string_list", "Macros for `srcs` alone."),
    "includes": attribute("string_list", "Header folders, relative to the package, for `srcs` and for dependents."),
}

BITCODE_LIBRARY = struct(
    doc = "C sources and `cc_library` deps as one linked module, `<name>.bc`. It can stand in the `deps` of a hunt.",
    attributes = C_ATTRIBUTES | {"hdrs": attribute("label_list", "Headers that dependents may include.", allow_files = True)},
)

def compile_target(ctx, hdrs = [], harness = None):
    """Compiles a target that has C_ATTRIBUTES.

    Args:
      ctx: the rule context.
      hdrs: its public headers.
      harness: as for compile_sources.

    Returns:
      Its compilation context, and a BitcodeInfo with its dependencies.
    """
    roots = [ctx.label.workspace_root or ".", paths.join(ctx.bin_dir.path, ctx.label.workspace_root)]
    own_context = cc_common.create_compilation_context(
        headers = depset(hdrs),
        defines = depset(expand_options(ctx, "defines", ctx.attr.defines, ctx.attr.additional_compiler_inputs + getattr(ctx.attr, "data", []))),
        quote_includes = depset([paths.normalize(root) for root in roots]),
        includes = depset([paths.normalize(paths.join(root, ctx.label.package, folder)) for folder in ctx.attr.includes for root in roots]),
    )
    context = merged_context([own_context], ctx.attr.deps)
    own = compile_sources(ctx, ctx.attr, ctx.files.srcs + hdrs, context, harness = harness)
    return context, merge_bitcode([own] + bitcode_of(ctx.attr.deps))

def _bitcode_library_impl(ctx):
    context, code = compile_target(ctx, ctx.files.hdrs)
    if not code.bitcode:
        fail("there is nothing to link: give C sources in srcs, or in a cc_library in deps")
    out = ctx.actions.declare_file(ctx.label.name + ".bc")
    run_builder(
        ctx,
        "merge",
        {"Inputs": [file.path for file in code.bitcode.to_list()], "Out": out.path},
        mnemonic = "BitcodeLink",
        message = "Linking %{output}",
        inputs = code.bitcode,
        outputs = [out],
        tools = tools_for(ctx, ["link_bitcode"]),
    )
    return [
        DefaultInfo(files = depset([out]), runfiles = ctx.runfiles().merge_all([dep[DefaultInfo].default_runfiles for dep in ctx.attr.deps])),
        OutputGroupInfo(bitcode = depset([out])),
        CcInfo(compilation_context = context),
        coverage_common.instrumented_files_info(ctx, source_attributes = ["hdrs", "srcs"], dependency_attributes = ["deps"]),
        code,
    ]

bitcode_library = rule(
    doc = BITCODE_LIBRARY.doc,
    implementation = _bitcode_library_impl,
    attrs = declare(BITCODE_LIBRARY.attributes) | COMPILE_ATTRS,
    fragments = ["cpp"],
    provides = [BitcodeInfo, CcInfo],
    toolchains = COMPILE_TOOLCHAINS,
)
