"""The repository that holds LLVM, the sysroot and Z3."""

load(":conda.bzl", "unpack_packages")

LLVM_MAJOR = 19

_TOOLS = ["clang", "ld.lld", "llvm-ar", "llvm-as", "llvm-cov", "llvm-dis", "llvm-link", "llvm-nm", "llvm-profdata", "llvm-symbolizer", "opt"]

# Large, or holding a placeholder for the prefix, and read by no tool of ours.
_UNUSED = [
    "bin/x86_64-conda-linux-gnu.cfg",
    "include",
    "lib/icu",
    "lib/pkgconfig",
    "share",
    "x86_64-conda-linux-gnu/sysroot/usr/lib64/gconv",
    "x86_64-conda-linux-gnu/sysroot/usr/lib64/locale",
    "x86_64-conda-linux-gnu/sysroot/usr/share",
]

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

llvm_repository = repository_rule(
    implementation = _llvm_repository_impl,
    attrs = {
        "path": attr.string(doc = "The prefix of the user's own LLVM 19, if any."),
        "_base_lock": attr.label(default = ":base.lock"),
        "_build_file": attr.label(default = ":llvm.BUILD"),
        "_llvm_lock": attr.label(default = ":llvm.lock"),
    },
)
