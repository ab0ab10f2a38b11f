"""Forwards to what Bazel 7 has built in."""

cc_library = native.cc_library
