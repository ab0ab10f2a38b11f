# One group for each job, so that an action declares only what it uses.
package(default_visibility = ["//visibility:public"])

SYSROOT = "x86_64-conda-linux-gnu/sysroot/"

GCC = "lib/gcc/x86_64-conda-linux-gnu/*/"

MUSL_FOLDERS = [
    "arch/generic",
    "arch/x86_64",
    "include",
    "src/include",
    "src/internal",
    "src/math",
    "src/misc",
    "src/network",
    "src/regex",
    "src/search",
    "src/stdlib",
    "src/string",
]

exports_files([
    "bin/clang",
    "bin/llvm-ar",
])

filegroup(
    name = "cxx_runtime",
    srcs = [
        "lib/libgcc_s.so.1",
        "lib/libstdc++.so.6",
    ],
)

# buildifier: disable=constant-glob
filegroup(
    name = "libllvm",
    srcs = [
        "lib/libLLVM.so.19.1",
        ":cxx_runtime",
    ] + glob(
        # A user's own LLVM finds these where it was installed.
        [
            "lib/libiconv.so.2",
            "lib/libicudata.so.78",
            "lib/libicuuc.so.78",
            "lib/libxml2.so.16",
            "lib/libz.so.1",
            "lib/libzstd.so.1",
        ],
        allow_empty = True,
    ),
)

filegroup(
    name = "z3",
    srcs = [
        "lib/libz3.so",
        ":cxx_runtime",
    ],
)

# buildifier: disable=constant-glob
filegroup(
    name = "driver",
    srcs = [
        "bin/clang",
        ":libllvm",
    ] + glob(
        [
            "lib/libclang-cpp.so.19.1",
            GCC + "crtbegin.o",  # how clang recognises the C++ library's folder
        ],
        allow_empty = True,
    ),
)

filegroup(
    name = "compile",
    srcs = [":driver"] + glob([
        "lib/clang/19/include/**/*.h",
        SYSROOT + "usr/include/**",
    ]),
)

filegroup(
    name = "cxx_headers",
    srcs = glob([
        "lib/hunt/engine/**",
        "lib/hunt/site/**",
        "lib/zig/libcxx/include/**",
        "lib/zig/libcxxabi/include/**",
        GCC + "include/c++/**",  # to tell a user that a source builds only with these
    ]),
)

filegroup(
    name = "cxx_sources",
    srcs = [":cxx_headers"] + glob([
        "lib/hunt/src/**",
        "lib/zig/libcxx/src/**",
        "lib/zig/libcxxabi/src/**",
    ]),
)

filegroup(
    name = "musl_sources",
    srcs = glob(
        ["lib/zig/libc/include/**"] + ["lib/zig/libc/musl/{}/**".format(folder) for folder in MUSL_FOLDERS],
    ),
)

filegroup(
    name = "link_bitcode",
    srcs = [
        "bin/llvm-link",
        "bin/opt",
        ":list_symbols",
    ],
)

filegroup(
    name = "list_symbols",
    srcs = [
        "bin/llvm-dis",
        "bin/llvm-nm",
        ":libllvm",
    ],
)

filegroup(
    name = "link_native",
    srcs = [
        "bin/ld.lld",
        ":driver",
    ] + glob(
        [GCC + name for name in [
            "crt*.o",
            "libgcc*",
            "libstdc++.a",
        ]] + [SYSROOT + name for name in [
            "lib64/ld-linux-x86-64.so.2",
            "lib64/libc.so.6",
            "lib64/libm.so.6",
            "lib64/libmvec.so.1",
            "usr/lib/*.o",
            "usr/lib/libc.so",
            "usr/lib/libdl.so",
            "usr/lib/libm.so",
            "usr/lib/libpthread.so",
            "usr/lib/libresolv.so",
            "usr/lib/librt.so",
            "usr/lib/libutil.so",
            "usr/lib64/*_nonshared.a",
        ]],
    ) + glob(
        # The layout of this folder differs between builds of LLVM.
        ["lib/clang/19/lib/*/libclang_rt.{}*.a*".format(name) for name in [
            "asan",
            "builtins",
            "fuzzer",
            "msan",
            "profile",
            "ubsan_standalone",
        ]] + ["lib/clang/19/share/*.txt"],
        allow_empty = True,
    ),
)

filegroup(
    name = "symbolize",
    srcs = [
        "bin/llvm-symbolizer",
        ":libllvm",
    ],
)

filegroup(
    name = "all_files",
    srcs = [
        "bin/llvm-ar",
        "bin/llvm-as",
        "bin/llvm-cov",
        "bin/llvm-profdata",
        ":compile",
        ":cxx_sources",
        ":link_bitcode",
        ":link_native",
        ":symbolize",
        ":z3",
    ],
)
