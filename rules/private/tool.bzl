"""Runs one of our Go programs, or a Go test, with the tools that it reads from the environment."""

load("//toolchains/llvm:toolchain.bzl", "LLVM_TOOLCHAIN", "find_llvm")
load(":launcher.bzl", "LAUNCHER_ATTRS", "launcher")

def _with_tools(ctx, is_test):
    llvm = find_llvm(ctx)
    files = [getattr(llvm, job) for job in ctx.attr.llvm]
    locations = {"HUNT_LLVM": (llvm.clang, "/bin/clang")}
    for engine in ctx.attr.engines:
        files.append(engine[platform_common.ToolchainInfo].files)
        locations |= engine[platform_common.ToolchainInfo].locations
    for target, variable in ctx.attr.tools.items():
        files.append(target.files)
        locations[variable] = (target.files.to_list()[0], "")
    runfiles = ctx.runfiles(transitive_files = depset(transitive = files)).merge(ctx.attr.program[DefaultInfo].default_runfiles)
    return launcher(ctx, [ctx.executable.program], locations, runfiles, in_runfiles = is_test)

def _attrs(program_cfg):
    return LAUNCHER_ATTRS | {
        "engines": attr.label_list(providers = [platform_common.ToolchainInfo]),
        "llvm": attr.string_list(default = ["all_files"], doc = "The LLVM toolchain's groups of files to include."),
        "program": attr.label(cfg = program_cfg, executable = True, mandatory = True),
        "tools": attr.label_keyed_string_dict(cfg = "exec", doc = "Targets of one file, and the variable that names each."),
    }

# The program is the one that actions run, so that it is built only once.
hunt_tool = rule(
    implementation = lambda ctx: [_with_tools(ctx, is_test = False)],
    attrs = _attrs("exec"),
    executable = True,
    toolchains = [LLVM_TOOLCHAIN],
)

hunt_tool_test = rule(
    implementation = lambda ctx: [_with_tools(ctx, is_test = True), ctx.attr.program[RunEnvironmentInfo]],
    attrs = _attrs("target"),
    test = True,
    toolchains = [LLVM_TOOLCHAIN],
)
