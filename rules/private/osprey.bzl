"""osprey_library, osprey_binary and osprey_test."""

load("@rules_cc//cc/common:cc_info.bzl", "CcInfo")
load("//toolchains/llvm:toolchain.bzl", "LLVM_TOOLCHAIN")
load(":attributes.bzl", "attribute", "declare")
load(":bitcode.bzl", "bitcode_aspect", "bitcode_of", "merge_bitcode")
load(":builder.bzl", "BUILDER_ATTRS", "RUNTIME_ATTRS", "run_builder", "tools_for")
load(":code.bzl", "linked_code")
load(":providers.bzl", "BitcodeInfo", "OspreyInfo")

OSPREY_ATTRIBUTES = {
    "srcs": attribute(
        "label_list",
        "`.osp` and `.ospml` sources. An `osprey.toml` among them gives the entry and the default namespace.",
        allow_files = [".osp", ".ospml", "osprey.toml"],
    ),
    "deps": attribute(
        "label_list",
        "`osprey_library` targets, and `cc_library` or `bitcode_library` targets that define `extern` functions.",
        providers = [[OspreyInfo], [CcInfo]],
        aspects = [bitcode_aspect],
    ),
    "dialect": attribute("string", "The version of the language.", default = "auto", values = ["auto", "0.16", "current"]),
}

_RUN_ATTRIBUTES = OSPREY_ATTRIBUTES | {
    "data": attribute("label_list", "Files that the program reads when it runs.", allow_files = True),
    "env": attribute("string_dict", "Variables to set under `bazel run` and `bazel test`."),
}

OSPREY_LIBRARY = struct(doc = "Osprey sources for other targets to import. Building it type-checks them.", attributes = OSPREY_ATTRIBUTES)
OSPREY_BINARY = struct(doc = "An Osprey program, compiled natively.", attributes = _RUN_ATTRIBUTES)
OSPREY_TEST = struct(doc = "A native run of an Osprey program, which passes if it exits with status 0.", attributes = _RUN_ATTRIBUTES)

def osprey_program(ctx):
    """Gathers the code of a target that has OSPREY_ATTRIBUTES.

    Args:
      ctx: the rule context.

    Returns:
      A struct with `source` for the builder's request, the depset `sources`, and `c`, a BitcodeInfo.
    """
    return _program(ctx, ctx.files.srcs, ctx.attr.deps)

def old_osprey_program(ctx):
    """Is osprey_program for `same_as`. Old sources have the target's libraries, unless old ones are given too."""
    libraries = [target for target in ctx.attr.same_as if OspreyInfo in target]
    files = [file for target in ctx.attr.same_as if OspreyInfo not in target for file in target.files.to_list()]
    return _program(ctx, files or ctx.files.srcs, libraries or ctx.attr.deps)

def _program(ctx, srcs, deps):
    libraries = depset(transitive = [dep[OspreyInfo].sources for dep in deps if OspreyInfo in dep])
    manifests = [file for file in srcs if file.extension == "toml"]
    if len(manifests) > 1:
        fail("srcs may hold only one osprey.toml")
    own = [file for file in srcs if file not in manifests]
    imported = [file for file in libraries.to_list() if file.extension != "toml" and file not in own]
    if not own and not imported:
        fail("there is no Osprey source: give one in srcs, or an osprey_library in deps")

    # Without sources of its own, a target is about the code of its libraries.
    # A manifest that comes last gives its settings, and no folder is searched.
    roots, imported = (own + manifests, imported) if own else (imported, [])
    return struct(
        source = {"Paths": [file.path for file in roots], "Deps": [file.path for file in imported], "Dialect": ctx.attr.dialect},
        sources = depset(srcs, transitive = [libraries]),
        c = merge_bitcode(bitcode_of(deps)),
    )

def instrumented_files(ctx):
    return coverage_common.instrumented_files_info(ctx, source_attributes = ["srcs"], dependency_attributes = ["deps"])

def _osprey_library_impl(ctx):
    program = osprey_program(ctx)
    checked = ctx.actions.declare_file(ctx.label.name + ".checked")
    run_builder(
        ctx,
        "typecheck",
        {"Source": program.source | {"Library": True}, "Out": checked.path},
        mnemonic = "OspreyCheck",
        message = "Checking %{label}",
        inputs = program.sources,
        outputs = [checked],
    )
    return [DefaultInfo(files = depset([checked])), OspreyInfo(sources = program.sources), program.c, instrumented_files(ctx)]

osprey_library = rule(
    doc = OSPREY_LIBRARY.doc,
    implementation = _osprey_library_impl,
    attrs = declare(OSPREY_LIBRARY.attributes) | BUILDER_ATTRS,
    provides = [BitcodeInfo, OspreyInfo],
)

def _osprey_binary_impl(ctx):
    program = osprey_program(ctx)
    module = ctx.actions.declare_file(ctx.label.name + ".ll")
    code = linked_code(program.c, archives = False, shared = False)
    run_builder(
        ctx,
        "lower",
        {"Source": program.source, "Options": {"Mode": "native"}, "HasC": bool(code.units or program.c.linker_inputs), "Out": module.path},
        mnemonic = "OspreyLower",
        message = "Lowering %{label}",
        inputs = program.sources,
        outputs = [module],
    )
    executable = ctx.actions.declare_file(ctx.label.name)
    run_builder(
        ctx,
        "native",
        {"Inputs": [module.path], "Code": code.request, "Runtime": "osprey", "Out": executable.path},
        mnemonic = "NativeLink",
        message = "Linking %{output}",
        inputs = [module] + code.builds("plain"),
        outputs = [executable],
        tools = tools_for(ctx, ["link_native"], runtime = True, cxx = code.is_cxx),
    )
    runfiles = ctx.runfiles(ctx.files.data).merge_all([target[DefaultInfo].default_runfiles for target in ctx.attr.data])
    return [
        DefaultInfo(executable = executable, runfiles = runfiles),
        OutputGroupInfo(ir = depset([module])),
        RunEnvironmentInfo(environment = {name: ctx.expand_location(value, ctx.attr.data) for name, value in ctx.attr.env.items()}),
    ]

def _runnable(description, **kwargs):
    return rule(
        doc = description.doc,
        implementation = _osprey_binary_impl,
        attrs = declare(description.attributes) | BUILDER_ATTRS | RUNTIME_ATTRS,
        toolchains = [LLVM_TOOLCHAIN],
        **kwargs
    )

osprey_binary = _runnable(OSPREY_BINARY, executable = True)
osprey_test = _runnable(OSPREY_TEST, test = True)
