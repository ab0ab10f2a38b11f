"""Forwards to what Bazel 7 has built in."""

sh_test = native.sh_test
