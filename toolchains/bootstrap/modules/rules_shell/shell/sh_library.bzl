"""Forwards to what Bazel 7 has built in."""

sh_library = native.sh_library
