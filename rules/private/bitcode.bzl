"""Compiles C and C++ to bitcode, one action a source."""

load("@rules_cc//cc/common:cc_common.bzl", "cc_common")
load("@rules_cc//cc/common:cc_info.bzl", "CcInfo")
load("//toolchains/llvm:toolchain.bzl", "LLVM_TOOLCHAIN")
load(":builder.bzl", "BUILDER_ATTRS", "run_builder", "tools_for")
load(":providers.bzl", "BitcodeInfo")

_CXX = ["C", "c++", "cc", "cpp", "cxx"]
_COMPILED = ["c"] + _CXX
C_FILES = ["." + extension for extension in _COMPILED + ["h", "hh", "hpp", "hxx", "inc", "inl"]]

# Where a harness written for KLEE finds klee/klee.h.
COMPILE_ATTRS = BUILDER_ATTRS | {
    "_klee_header": attr.label(default = "//runtime:libc/include/klee/klee.h", allow_single_file = True),
}

def merge_bitcode(infos):
    return BitcodeInfo(
        bitcode = depset(transitive = [info.bitcode for info in infos], order = "preorder"),
        objects = depset(transitive = [info.objects for info in infos], order = "preorder"),
        sources = depset(transitive = [info.sources for info in infos]),
    )

def bitcode_of(deps):
    return [dep[BitcodeInfo] for dep in deps if BitcodeInfo in dep]

def merged_context(contexts, deps):
    """Joins compilation contexts with those of the dependencies."""
    contexts = contexts + [dep[CcInfo].compilation_context for dep in deps if CcInfo in dep]
    return cc_common.merge_compilation_contexts(compilation_contexts = contexts)

def expand_options(ctx, name, options, targets):
    """Expands locations and Make variables, and splits as a shell does, like Bazel's C rules."""
    expanded = [ctx.expand_make_variables(name, ctx.expand_location(option, targets), {}) for option in options]
    return [word for option in expanded for word in ctx.tokenize(option)]

def _context_flags(ctx, context):
    flags = ["-D" + define for define in context.defines.to_list()]
    for flag, folders in [
        ("-iquote", context.quote_includes),
        ("-I", context.includes),
        ("-isystem", context.system_includes),
        ("-isystem", getattr(context, "external_includes", depset())),
    ]:
        flags += [word for folder in folders.to_list() for word in [flag, folder]]
    return flags + ["-idirafter", ctx.file._klee_header.path.removesuffix("/klee/klee.h")]

def compile_sources(ctx, srcs, context, flags, c_flags = [], cxx_flags = [], inputs = [], harness = None):
    """Declares the compilations of one target. Only those that some rule asks for ever run.

    Args:
      ctx: the rule or aspect context, with COMPILE_ATTRS.
      srcs: sources and private headers.
      context: the compilation context.
      flags: more flags for every source.
      c_flags: more flags for C.
      cxx_flags: more flags for C++.
      inputs: more files that a source may include.
      harness: the import's options, if the sources are a fuzz target's own.

    Returns:
      A BitcodeInfo for these sources alone.
    """
    common = _context_flags(ctx, context) + flags
    headers = [file for file in srcs if file.extension not in _COMPILED]
    bitcode, objects = [], []
    for source in [file for file in srcs if file.extension in _COMPILED]:
        is_cxx = source.extension in _CXX
        stem = "_bitcode/{}/{}".format(ctx.label.name, source.short_path.replace("../", "external/"))
        for outputs, ending, mnemonic in [(bitcode, ".bc", "BitcodeCompile"), (objects, ".o", "NativeCompile")]:
            out = ctx.actions.declare_file(stem + ending)
            outputs.append(out)
            run_builder(
                ctx,
                "compile",
                {"Source": source.path, "Flags": common + (cxx_flags if is_cxx else c_flags), "Harness": harness, "Object": ending == ".o", "Out": out.path},
                mnemonic = mnemonic,
                message = "Compiling %{output}",
                inputs = depset([source, ctx.file._klee_header] + headers + inputs, transitive = [context.headers]),
                outputs = [out],
                tools = tools_for(ctx, ["compile"] + (["cxx_headers"] if is_cxx else [])),
            )
    return BitcodeInfo(
        bitcode = depset(bitcode, order = "preorder"),
        objects = depset(objects, order = "preorder"),
        sources = depset(srcs + context.direct_headers),
    )

def _bitcode_aspect_impl(target, ctx):
    if BitcodeInfo in target or CcInfo not in target:
        return []
    attrs, files = ctx.rule.attr, ctx.rule.files
    private_deps = getattr(attrs, "implementation_deps", [])
    located = getattr(attrs, "additional_compiler_inputs", [])
    context = target[CcInfo].compilation_context
    options = {name: expand_options(ctx, name, getattr(attrs, name, []), located) for name in ["conlyopts", "copts", "cxxopts", "local_defines"]}
    own = compile_sources(
        ctx,
        getattr(files, "srcs", []),
        merged_context([context], private_deps),
        ["-D" + define for define in options["local_defines"]] + options["copts"],
        c_flags = options["conlyopts"],
        cxx_flags = options["cxxopts"],
        inputs = getattr(files, "additional_compiler_inputs", []),
    )
    return [merge_bitcode([own] + bitcode_of(getattr(attrs, "deps", []) + private_deps))]

bitcode_aspect = aspect(
    doc = "Compiles ordinary cc_library targets to bitcode.",
    implementation = _bitcode_aspect_impl,
    attr_aspects = ["deps", "implementation_deps"],
    attrs = COMPILE_ATTRS,
    toolchains = [LLVM_TOOLCHAIN],
)
