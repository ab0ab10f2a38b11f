"""Configures Bazel's C rules for the pinned LLVM."""

load("@rules_cc//cc:cc_toolchain_config_lib.bzl", "action_config", "feature", "flag_group", "flag_set", "tool")
load("@rules_cc//cc/common:cc_common.bzl", "cc_common")

_COMPILES = ["assemble", "c++-compile", "c-compile", "preprocess-assemble"]
_LINKS = ["c++-link-dynamic-library", "c++-link-executable", "c++-link-nodeps-dynamic-library"]

def _flags(actions, flags):
    return flag_set(actions = actions, flag_groups = [flag_group(flags = flags)])

def _cc_config_impl(ctx):
    sysroot = ctx.file.clang.path.removesuffix("bin/clang") + "x86_64-conda-linux-gnu/sysroot"
    return cc_common.create_cc_toolchain_config_info(
        ctx = ctx,
        toolchain_identifier = "rules_hunt",
        target_system_name = "x86_64-conda-linux-gnu",
        target_cpu = "k8",
        target_libc = "glibc",
        compiler = "clang",
        builtin_sysroot = sysroot,
        action_configs = [action_config(action_name = name, enabled = True, tools = [tool(tool = ctx.file.clang)]) for name in _COMPILES + _LINKS] + [
            action_config(action_name = "c++-link-static-library", enabled = True, tools = [tool(tool = ctx.file.ar)], implies = ["archiver_flags", "linker_param_file"]),
        ],
        features = [feature(name = "pinned", enabled = True, flag_sets = [
            _flags(_COMPILES + _LINKS, ["--no-default-config", "--target=x86_64-conda-linux-gnu", "-no-canonical-prefixes"]),
            _flags(_LINKS, ["-fuse-ld=lld", "-static-libgcc"]),
        ]), feature(name = "opt", flag_sets = [_flags(_COMPILES, ["-O2", "-DNDEBUG"])])],
    )

cc_config = rule(
    implementation = _cc_config_impl,
    attrs = {name: attr.label(allow_single_file = True) for name in ["ar", "clang"]},
)
