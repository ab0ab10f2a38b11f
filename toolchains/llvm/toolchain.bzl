"""The LLVM toolchain: a prefix, and the files that each job needs from it."""

_TYPE = Label("//toolchains/llvm:toolchain_type")

# Optional, so that find_llvm can explain its absence.
LLVM_TOOLCHAIN = config_common.toolchain_type(_TYPE, mandatory = False)

_JOBS = ["all_files", "compile", "cxx_headers", "cxx_sources", "libllvm", "link_bitcode", "link_native", "list_symbols", "musl_sources", "symbolize", "z3"]

def find_llvm(ctx):
    return ctx.toolchains[_TYPE] or fail("rules_hunt runs only on Linux on x86-64, and this build has no such execution platform")

def _llvm_toolchain_impl(ctx):
    return [platform_common.ToolchainInfo(
        clang = ctx.file.clang,
        prefix = ctx.file.clang.path.removesuffix("/bin/clang"),
        **{job: getattr(ctx.attr, job)[DefaultInfo].files for job in _JOBS}
    )]

llvm_toolchain = rule(
    implementation = _llvm_toolchain_impl,
    attrs = {"clang": attr.label(allow_single_file = True, mandatory = True)} |
            {job: attr.label(mandatory = True) for job in _JOBS},
)
