"""Forwards to what Bazel 7 has built in."""

sh_binary = native.sh_binary
