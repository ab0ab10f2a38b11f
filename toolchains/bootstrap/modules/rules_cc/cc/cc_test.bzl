"""Forwards to what Bazel 7 has built in."""

cc_test = native.cc_test
