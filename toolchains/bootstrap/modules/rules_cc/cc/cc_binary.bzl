"""Forwards to what Bazel 7 has built in."""

cc_binary = native.cc_binary
