"""The repository that holds LLVM, the sysroot and Z3."""

load(":conda.bzl", "unpack_packages")

LLVM_MAJOR = 19

_TOOLS = ["clang", "ld.lld", "llvm-ar", "llvm-as", "llvm-cov", "llvm-dis", "llvm-link", "llvm-nm", "llvm-profdata", "llvm-symbolizer", "opt"]

# Large, or holding a placeholder for the prefix, and read by no tool of ours.
_UNUSED = [
    "bin/x86_64-conda-linux-gnu.cfg",
    "bin/zig",
    "doc",
    "include",
    "lib/icu",
    "lib/pkgconfig",
    "share",
    "x86_64-conda-linux-gnu/sysroot/usr/lib64/gconv",
    "x86_64-conda-linux-gnu/sysroot/usr/lib64/locale",
    "x86_64-conda-linux-gnu/sysroot/usr/share",
]

# Zig's package is the one on conda-forge that holds the sources of libc++ 19 and musl. The rest of it goes.
_LIBRARY_SOURCES = {
    "lib/zig": ["libc", "libcxx", "libcxxabi"],
    "lib/zig/libc": ["include", "musl"],
    "lib/zig/libc/include": ["generic-musl", "x86_64-linux-musl"],
}

def _keep_library_sources(ctx):
    for folder, kept in _LIBRARY_SOURCES.items():
        for entry in ctx.path(folder).readdir():
            if entry.basename not in kept:
                ctx.delete(entry)

def _first_existing(prefix, names):
    for name in names:
        if prefix.get_child(name).exists:
            return prefix.get_child(name).realpath
    fail("hunt.llvm: {} has no {}; it must be the prefix of a whole LLVM {}".format(prefix, names[0], LLVM_MAJOR))

def _link_own_llvm(ctx, prefix):
    clang = _first_existing(prefix, ["bin/clang", "bin/clang-19"])
    version = ctx.execute([clang, "-dumpversion"]).stdout.strip()
    if version.partition(".")[0] != str(LLVM_MAJOR):
        fail("hunt.llvm: {} is version '{}', and rules_hunt needs LLVM {}".format(clang, version, LLVM_MAJOR))
    for tool in _TOOLS:
        ctx.symlink(_first_existing(prefix, ["bin/" + tool, "bin/{}-19".format(tool)]), "bin/" + tool)
    ctx.symlink(_first_existing(prefix, ["lib/libLLVM.so.19.1", "lib/libLLVM-19.so", "lib/libLLVM.so"]), "lib/libLLVM.so.19.1")
    ctx.symlink(_first_existing(prefix, ["lib/clang/19"]), "lib/clang/19")

def _llvm_repository_impl(ctx):
    # Reading a label may restart this function, so it comes before the downloads.
    ctx.template("BUILD.bazel", ctx.attr._build_file, executable = False)
    ctx.symlink(ctx.path(ctx.attr._build_file).dirname.get_child("cxx"), "lib/hunt")
    if ctx.attr.path:
        unpack_packages(ctx, [ctx.attr._base_lock])
        _link_own_llvm(ctx, ctx.workspace_root.get_child(ctx.attr.path))
    else:
        unpack_packages(ctx, [ctx.attr._base_lock, ctx.attr._llvm_lock])
        for tool in _TOOLS:
            if not ctx.path("bin/" + tool).exists:
                ctx.symlink("bin/{}-19".format(tool), "bin/" + tool)
    for path in _UNUSED:
        ctx.delete(path)
    _keep_library_sources(ctx)

llvm_repository = repository_rule(
    implementation = _llvm_repository_impl,
    attrs = {
        "path": attr.string(doc = "The prefix of the user's own LLVM 19, if any."),
        "_base_lock": attr.label(default = ":base.lock"),
        "_build_file": attr.label(default = ":llvm.BUILD"),
        "_llvm_lock": attr.label(default = ":llvm.lock"),
    },
)
