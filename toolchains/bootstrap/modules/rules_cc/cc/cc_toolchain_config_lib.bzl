"""Forwards to what Bazel 7 has built in."""

load(
    "@bazel_tools//tools/cpp:cc_toolchain_config_lib.bzl",
    _action_config = "action_config",
    _feature = "feature",
    _flag_group = "flag_group",
    _flag_set = "flag_set",
    _tool = "tool",
)

action_config = _action_config
feature = _feature
flag_group = _flag_group
flag_set = _flag_set
tool = _tool
