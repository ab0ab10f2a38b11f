"""The engine toolchain: a linked module goes in, and KLEE's output directory comes out."""

load("//toolchains/llvm:toolchain.bzl", "LLVM_TOOLCHAIN", "find_llvm")

_TYPE = Label("//toolchains/engine:toolchain_type")

# Optional for the same reason as LLVM_TOOLCHAIN, which every user of this one asks for first.
ENGINE_TOOLCHAIN = config_common.toolchain_type(_TYPE, mandatory = False)

def find_engine(ctx):
    """Returns the engine that the target's `engine` names, or else the resolved one.

    Args:
      ctx: the rule context.

    Returns:
      A ToolchainInfo with `kind`, `files`, and `locations`: for each variable that the tools read,
      a file and the suffix to cut from its path.
    """
    chosen = getattr(ctx.attr, "engine", None)
    engine = chosen[platform_common.ToolchainInfo] if chosen else ctx.toolchains[_TYPE]
    if not engine.locations:
        fail("the KLEE engine was chosen, but there is no KLEE: set OSPREY_KLEE_PREFIX, or call hunt.klee in MODULE.bazel")
    return engine

def _builtin_engine_impl(ctx):
    llvm = find_llvm(ctx)
    return [platform_common.ToolchainInfo(
        kind = "builtin",
        files = depset([ctx.executable.symex], transitive = [llvm.libllvm, llvm.z3]),
        locations = {"HUNT_SYMEX": (ctx.executable.symex, "")},
    )]

builtin_engine = rule(
    implementation = _builtin_engine_impl,
    attrs = {"symex": attr.label(cfg = "exec", executable = True, mandatory = True)},
    toolchains = [LLVM_TOOLCHAIN],
)

def _klee_engine_impl(ctx):
    binaries = [file for file in ctx.files.klee if file.path.endswith("/bin/klee")]
    return [platform_common.ToolchainInfo(
        kind = "klee",
        files = depset(ctx.files.klee),
        locations = {"OSPREY_KLEE_PREFIX": (binary, "/bin/klee") for binary in binaries},
    )]

klee_engine = rule(
    implementation = _klee_engine_impl,
    attrs = {"klee": attr.label(mandatory = True)},
)
