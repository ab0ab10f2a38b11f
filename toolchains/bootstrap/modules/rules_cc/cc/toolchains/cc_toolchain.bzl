"""Forwards to what Bazel 7 has built in."""

cc_toolchain = native.cc_toolchain
