"""The `hunt` module extension, which chooses the LLVM and the KLEE that the rules use."""

load("//toolchains:extension.bzl", _hunt = "hunt")

hunt = _hunt
