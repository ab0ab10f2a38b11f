"""Tests how a KLEE installation is judged."""

load("@bazel_skylib//lib:unittest.bzl", "asserts", "unittest")
load("//toolchains/engine:klee_repository.bzl", "shared_libraries", "version_problem")

def _klee_repository_test_impl(ctx):
    env = unittest.begin(ctx)
    asserts.equals(env, None, version_problem("KLEE 3.3-pre\n\nDebian LLVM version 19.1.7\n  Optimized build.\n"))
    asserts.equals(
        env,
        "it is built on LLVM 13.0.1, which cannot read the bitcode of our LLVM 19.1.7; use a KLEE built on LLVM 19",
        version_problem("KLEE 3.1\n\nLLVM:\n  LLVM version 13.0.1\n"),
    )
    asserts.true(env, "names no LLVM version" in version_problem("cannot open shared object file"))
    asserts.equals(
        env,
        {"libcrypt.so.1": "/a b/libcrypt.so.1", "libz3.so.4": "not found"},
        shared_libraries("\tlinux-vdso.so.1 (0x1)\n\tlibc.so.6 => /lib/libc.so.6 (0x2)\n\tlibcrypt.so.1 => /a b/libcrypt.so.1 (0x3)\n\tlibz3.so.4 => not found\n"),
    )
    return unittest.end(env)

klee_repository_test = unittest.make(_klee_repository_test_impl)
