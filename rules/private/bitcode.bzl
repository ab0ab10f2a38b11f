"""Compiles C and C++ to bitcode and to each native build, one action a source and build."""

load("@rules_cc//cc/common:cc_common.bzl", "cc_common")
load("@rules_cc//cc/common:cc_info.bzl", "CcInfo")
load("//toolchains/llvm:toolchain.bzl", "LLVM_TOOLCHAIN")
load(":builder.bzl", "BUILDER_ATTRS", "run_builder", "tools_for")
load(":compile_flags.bzl", "CC_TOOLCHAIN", "FLAG_ATTRS", "compile_flags")
load(":providers.bzl", "BitcodeInfo")

_CXX = ["C", "C++", "CC", "CPP", "CXX", "c++", "cc", "cp", "cpp", "cxx"]
_ASSEMBLY = ["S", "s"]
_COMPILED = ["c"] + _CXX + _ASSEMBLY
_HEADERS = ["H", "def", "h", "h++", "hh", "hpp", "hxx", "inc", "inl", "ipp", "tcc", "tlh", "tli"]
C_FILES = ["." + extension for extension in _COMPILED + _HEADERS]

# What a rule or an aspect that calls compile_sources needs.
COMPILE_ATTRS = BUILDER_ATTRS | FLAG_ATTRS
COMPILE_TOOLCHAINS = [CC_TOOLCHAIN, LLVM_TOOLCHAIN]

# The ending of each native build's object, by its name in the builder.
_OBJECTS = {"address": ".address.o", "corpus": ".corpus.o", "fuzzer": ".fuzzer.o", "memory": ".memory.o", "plain": ".o"}

def unit(bitcode = None, objects = {}, machine = None, archived = False, source = None):
    """One input of a link, as the builder's type of that name.

    Args:
      bitcode: what the engine runs.
      objects: the object of each native build.
      machine: an object or a library that every native build takes as it is.
      archived: whether a link takes it only if it needs it.
      source: a struct with the `file` that it is compiled from, its `flags`, the `headers` and `is_cxx`.

    Returns:
      A struct with those fields, fit for a depset.
    """
    return struct(bitcode = bitcode, objects = tuple(objects.items()), machine = machine, archived = archived, source = source)

def _field(info, name):
    if hasattr(info, name):
        return getattr(info, name)

    # A rule of the user's own gives only the public fields.
    return depset([unit(bitcode = file) for file in info.bitcode.to_list()] if name.endswith("units") else [])

def merge_bitcode(infos):
    orders = {"bitcode": "preorder", "fuzzing_units": "topological", "objects": "preorder", "units": "topological"}
    return BitcodeInfo(**{
        name: depset(transitive = [_field(info, name) for info in infos], order = orders.get(name, "default"))
        for name in orders.keys() + ["compiled", "linker_inputs", "sources"]
    })

def bitcode_of(deps):
    return [dep[BitcodeInfo] for dep in deps if BitcodeInfo in dep]

def merged_context(contexts, deps):
    """Joins compilation contexts with those of the dependencies."""
    contexts = contexts + [dep[CcInfo].compilation_context for dep in deps if CcInfo in dep]
    return cc_common.merge_compilation_contexts(compilation_contexts = contexts)

def _compile(ctx, described, shared, fuzzing, archived):
    source, is_cxx = described.file, described.is_cxx
    inputs = depset([source], transitive = [described.headers])
    stem = "_bitcode/{}/{}{}".format(ctx.label.name, source.short_path.replace("../", "external/"), ".fuzzing" if fuzzing else "")
    tools = tools_for(ctx, ["compile"] + (["cxx_headers"] if is_cxx else []))

    def build(name, ending):
        out = ctx.actions.declare_file(stem + ending)
        run_builder(
            ctx,
            "compile",
            {"Build": name, "Fuzzing": fuzzing, "Out": out.path, "Source": source.path},
            shared = shared,
            mnemonic = "NativeCompile" if name else "BitcodeCompile",
            message = "Compiling %{output}",
            inputs = inputs,
            outputs = [out],
            tools = tools,
        )
        return out

    if source.extension in _ASSEMBLY:
        return unit(machine = build("plain", ".o"), archived = archived)
    objects = {name: build(name, ending) for name, ending in _OBJECTS.items() if not (fuzzing and name == "plain")}
    return unit(bitcode = build("", ".bc"), objects = objects, archived = archived, source = described)

def compile_sources(ctx, attrs, srcs, context, archived = False, harness = None, linker_inputs = depset()):
    """Declares the compilations of one target. Only those that some rule asks for ever run.

    Args:
      ctx: the rule or aspect context, with COMPILE_ATTRS, COMPILE_TOOLCHAINS and the cpp fragment.
      attrs: the target's attributes.
      srcs: sources, private headers and objects.
      context: the compilation context.
      archived: whether a link takes only the sources that it needs.
      harness: the import's options, if the sources are a fuzz target's own.
      linker_inputs: what Bazel would link for the target.

    Returns:
      A BitcodeInfo for these sources alone.
    """
    compiled = [file for file in srcs if file.extension in _COMPILED]
    others = [file for file in srcs if file.extension not in _COMPILED]
    headers = depset(others + [ctx.file._klee_header], transitive = [context.headers] + [target.files for target in getattr(attrs, "additional_compiler_inputs", [])])
    flags = {is_cxx: tuple(compile_flags(ctx, attrs, context, is_cxx)) for is_cxx in {file.extension in _CXX: None for file in compiled}}
    shared = {is_cxx: json.encode({"Flags": words, "Harness": harness}) for is_cxx, words in flags.items()}
    sources = [struct(file = file, flags = flags[file.extension in _CXX], headers = headers, is_cxx = file.extension in _CXX) for file in compiled]
    prebuilt = [unit(machine = file, archived = archived) for file in others if file.extension == "o"]
    units, fuzzing_units = [
        [_compile(ctx, source, shared[source.is_cxx], fuzzing, archived) for source in sources] + prebuilt
        for fuzzing in [False, True]
    ]
    return BitcodeInfo(
        bitcode = depset([it.bitcode for it in units if it.bitcode], order = "preorder"),
        objects = depset([it.machine or dict(it.objects)["plain"] for it in units], order = "preorder"),
        sources = depset([file for file in srcs if file.extension in _COMPILED + _HEADERS] + context.direct_headers),
        units = depset(units, order = "topological"),
        fuzzing_units = depset(fuzzing_units, order = "topological"),
        compiled = depset([ctx.label] if units else []),
        linker_inputs = linker_inputs,
    )

def _bitcode_aspect_impl(target, ctx):
    if BitcodeInfo in target or CcInfo not in target:
        return []
    attrs, info = ctx.rule.attr, target[CcInfo]
    private_deps = getattr(attrs, "implementation_deps", [])
    own = compile_sources(
        ctx,
        attrs,
        getattr(ctx.rule.files, "srcs", []),
        merged_context([info.compilation_context], private_deps),
        archived = not getattr(attrs, "alwayslink", False),
        linker_inputs = info.linking_context.linker_inputs,
    )
    return [merge_bitcode([own] + bitcode_of(getattr(attrs, "deps", []) + private_deps))]

bitcode_aspect = aspect(
    doc = "Compiles ordinary cc_library targets for hunts.",
    implementation = _bitcode_aspect_impl,
    attr_aspects = ["deps", "implementation_deps"],
    attrs = COMPILE_ATTRS,
    fragments = ["cpp"],
    toolchains = COMPILE_TOOLCHAINS,
)
