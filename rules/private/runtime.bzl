"""Builds the Osprey runtime, the libc model and the replay harness; and the C++ library."""

load("//toolchains/llvm:toolchain.bzl", "LLVM_TOOLCHAIN")
load(":builder.bzl", "BUILDER_ATTRS", "run_builder", "tools_for")

def _hunt_runtime_impl(ctx):
    out = ctx.actions.declare_directory(ctx.label.name)
    run_builder(
        ctx,
        "runtime",
        {"Source": "/".join([part for part in [ctx.label.workspace_root, ctx.label.package] if part]), "Out": out.path},
        mnemonic = "HuntRuntime",
        message = "Compiling the runtime",
        inputs = ctx.files.srcs,
        outputs = [out],
        tools = tools_for(ctx, ["compile", "link_bitcode", "musl_sources"]),
    )
    return [DefaultInfo(files = depset([out]))]

hunt_runtime = rule(
    implementation = _hunt_runtime_impl,
    attrs = BUILDER_ATTRS | {"srcs": attr.label_list(allow_files = True, mandatory = True)},
    toolchains = [LLVM_TOOLCHAIN],
)

def _cxx_library_impl(ctx):
    out = ctx.actions.declare_directory(ctx.label.name)
    run_builder(
        ctx,
        "cxx",
        {"Out": out.path},
        mnemonic = "HuntCxxLibrary",
        message = "Compiling the C++ library",
        inputs = [],
        outputs = [out],
        tools = tools_for(ctx, ["compile", "cxx_sources", "link_bitcode"]),
        memory_mb = 2048,
    )
    return [DefaultInfo(files = depset([out]))]

cxx_library = rule(implementation = _cxx_library_impl, attrs = BUILDER_ATTRS, toolchains = [LLVM_TOOLCHAIN])
