"""The flags with which Bazel itself would compile a target's sources."""

load("@bazel_skylib//rules:common_settings.bzl", "BuildSettingInfo")
load("@rules_cc//cc/common:cc_common.bzl", "cc_common")

_CC_TYPE = Label("@bazel_tools//tools/cpp:toolchain_type")

# Only read for its macros: no action runs it.
CC_TOOLCHAIN = config_common.toolchain_type(_CC_TYPE, mandatory = False)

FLAG_ATTRS = {
    # Where a harness written for KLEE finds klee/klee.h.
    "_klee_header": attr.label(default = "//runtime:libc/include/klee/klee.h", allow_single_file = True),
    "_skip_copts": attr.label(default = "//rules:skip_copts"),
}

# Of a toolchain's flags, those that change what a program means. An older standard than clang's own is not kept.
_MEANINGFUL = ("-D", "-U", "-std=c++2", "-std=gnu++2", "-funsigned-char", "-fwrapv", "-fno-strict-overflow")

def expand_options(ctx, name, options, targets):
    """Expands locations and Make variables, and splits as a shell does, like Bazel's C rules."""
    targets = {target.label: target for target in targets}.values()
    expanded = [ctx.expand_make_variables(name, ctx.expand_location(option, targets), {}) for option in options]
    return [word for option in expanded for word in ctx.tokenize(option)]

def _toolchain_flags(ctx, action):
    resolved = ctx.toolchains[_CC_TYPE]
    if not resolved:
        return ["-DNDEBUG"] if ctx.var["COMPILATION_MODE"] == "opt" else []
    toolchain = getattr(resolved, "cc", resolved)
    features = cc_common.configure_features(ctx = ctx, cc_toolchain = toolchain, requested_features = ctx.features, unsupported_features = ctx.disabled_features)
    variables = cc_common.create_compile_variables(cc_toolchain = toolchain, feature_configuration = features)
    flags = cc_common.get_memory_inefficient_command_line(feature_configuration = features, action_name = action, variables = variables)
    return [flag + (value if flag in ["-D", "-U"] else "") for flag, value in zip(flags, flags[1:] + [""]) if flag.startswith(_MEANINGFUL)]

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

def compile_flags(ctx, attrs, context, is_cxx):
    """Lists the flags for one language, in Bazel's order.

    Args:
      ctx: the rule or aspect context, with FLAG_ATTRS, CC_TOOLCHAIN and the cpp fragment.
      attrs: the target's attributes.
      context: its compilation context.
      is_cxx: whether the source is C++.

    Returns:
      A list of words.
    """
    located = getattr(attrs, "additional_compiler_inputs", []) + getattr(attrs, "data", [])
    own = {name: expand_options(ctx, name, getattr(attrs, name, []), located) for name in ["copts", "cxxopts" if is_cxx else "conlyopts", "local_defines"]}
    cpp = ctx.fragments.cpp
    flags = (
        _toolchain_flags(ctx, "c++-compile" if is_cxx else "c-compile") +
        ['-DBAZEL_CURRENT_REPOSITORY="{}"'.format(ctx.label.repo_name)] +
        _context_flags(ctx, context) + ["-D" + define for define in own["local_defines"]] +
        cpp.copts + (cpp.cxxopts if is_cxx else cpp.conlyopts) + own["copts"] + own["cxxopts" if is_cxx else "conlyopts"]
    )
    return [flag for flag in flags if flag not in ctx.attr._skip_copts[BuildSettingInfo].value]
