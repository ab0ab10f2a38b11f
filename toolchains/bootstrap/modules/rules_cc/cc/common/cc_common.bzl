"""Forwards to what Bazel 7 has built in."""

load(":builtin.bzl", "builtin")

cc_common = builtin.cc_common
