"""Forwards to what Bazel 7 has built in."""

load(":builtin.bzl", "builtin")

CcInfo = builtin.CcInfo
