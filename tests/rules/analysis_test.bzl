"""Analysis tests of each rule's actions, providers and error messages."""

load("@bazel_skylib//lib:unittest.bzl", "analysistest", "asserts")
load("//rules:defs.bzl", "BitcodeInfo", "HuntInfo", "OspreyInfo")

# Bazel's own, for any executable.
_PLUMBING = ["BaselineCoverage", "FileWrite", "Middleman", "RepoMappingManifest", "RunfilesTree", "SourceSymlinkManifest", "SymlinkTree", "TemplateExpand", "TestRunner"]

# What tells that an action has a tool among its inputs, and the only actions that may.
_TOOLS = {
    "/bin/clang": ["BitcodeCompile", "FuzzImport", "HuntReplay", "NativeCompile", "NativeLink"],
    "/bin/ld.lld": ["HuntReplay", "NativeLink"],
    "/lib/libz3.so": ["Hunt", "HuntReplay"],
    "/usr/include/stdio.h": ["BitcodeCompile", "FuzzImport", "NativeCompile"],
}

def _names(files):
    return sorted([file.basename for file in files.to_list()])

def _check_action(env, action):
    inputs = action.inputs.to_list()
    for tool, users in _TOOLS.items():
        if action.mnemonic not in users:
            asserts.equals(env, [], [file.path for file in inputs if file.path.endswith(tool)], action.mnemonic + " has a tool that it does not use")
    if action.mnemonic == "Hunt":
        asserts.equals(env, [], [file.path for file in inputs if file.extension in ["c", "ll", "osp"]], "an edit to a source would rerun the hunt")
    asserts.equals(env, [], [word for word in action.argv + action.env.values() if word.startswith("/") or '"/' in word.replace('"//', "")], "absolute paths")
    asserts.false(env, "PATH" in action.env, action.mnemonic + " has a PATH")

def _provided(target):
    provided = {"default": _names(target[DefaultInfo].files)}
    if OspreyInfo in target:
        provided["OspreyInfo.sources"] = _names(target[OspreyInfo].sources)
    if BitcodeInfo in target:
        provided["BitcodeInfo.bitcode"] = _names(target[BitcodeInfo].bitcode)
    if HuntInfo in target:
        provided["HuntInfo.files"] = _names(target[HuntInfo].files)
        provided["HuntInfo.modules"] = _names(target[HuntInfo].modules)
    for group in target[OutputGroupInfo]:
        provided[group] = _names(target[OutputGroupInfo][group])
    return provided

def _actions_test_impl(ctx):
    env = analysistest.begin(ctx)
    actions = [action for action in analysistest.target_actions(env) if action.mnemonic not in _PLUMBING]
    asserts.equals(env, sorted(ctx.attr.mnemonics), sorted([action.mnemonic for action in actions]))
    for action in actions:
        _check_action(env, action)
    provided = _provided(analysistest.target_under_test(env))
    for field, names in ctx.attr.provides.items():
        asserts.equals(env, sorted(names), provided.get(field), field)
    return analysistest.end(env)

actions_test = analysistest.make(
    _actions_test_impl,
    attrs = {
        "mnemonics": attr.string_list(doc = "One for each action."),
        "provides": attr.string_list_dict(doc = "The base names in a provider's field, an output group, or `default`."),
    },
)

def _refusal_test_impl(ctx):
    env = analysistest.begin(ctx)
    asserts.expect_failure(env, ctx.attr.message)
    return analysistest.end(env)

_refusal_test = analysistest.make(_refusal_test_impl, expect_failure = True, attrs = {"message": attr.string()})

def refusal_test(name, rule, message, **kwargs):
    """Demands that a rule with these attributes fails with the message."""
    rule(name = name + "_subject", tags = ["manual"], **kwargs)
    _refusal_test(name = name, size = "small", target_under_test = name + "_subject", message = message)
