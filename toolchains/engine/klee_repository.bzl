"""The repository that holds the user's KLEE, with its runtime bitcode and shared libraries."""

load("//toolchains/llvm:repository.bzl", "LLVM_MAJOR")

# These must match the dynamic loader, so they always come from the machine that runs KLEE.
_GLIBC = ["ld-linux-x86-64", "libc", "libdl", "libm", "libpthread", "libresolv", "librt", "libutil"]

_BUILD_FILE = """\
filegroup(
    name = "klee",
    srcs = glob(["bin/klee", "lib/**"], allow_empty = True),
    visibility = ["//visibility:public"],
)

alias(
    name = "available",
    actual = "{condition}",
    visibility = ["//visibility:public"],
)
"""

def shared_libraries(ldd_output):
    """Reads ldd's listing.

    Args:
      ldd_output: what ldd printed.

    Returns:
      A dict from the name of each library outside glibc to its path, or to "not found".
    """
    libraries = {}
    for line in ldd_output.splitlines():
        name, arrow, location = line.strip().partition(" => ")
        if arrow and name.partition(".so")[0] not in _GLIBC:
            libraries[name] = location.partition(" (0x")[0]
    return libraries

def version_problem(version_output):
    """Says why a KLEE cannot read our bitcode.

    Args:
      version_output: what `klee --version` printed.

    Returns:
      The reason, or None if it can.
    """
    _, found, rest = version_output.partition("LLVM version ")
    version = rest.partition("\n")[0].strip()
    major = version.partition(".")[0]
    if not found or not major.isdigit():
        return "`klee --version` names no LLVM version:\n" + version_output
    if int(major) < LLVM_MAJOR:
        return "it is built on LLVM {}, which cannot read the bitcode of our LLVM {}.1.7; use a KLEE built on LLVM {}".format(version, LLVM_MAJOR, LLVM_MAJOR)
    return None

def _take_in(ctx, path, name):
    real = str(ctx.path(path).realpath)
    if not real.startswith("/tmp/"):
        ctx.symlink(path, name)
        return

    # Each sandbox has a /tmp of its own, where a link would lead nowhere.
    for command in [["mkdir", "-p", ctx.path(name).dirname], ["cp", "--recursive", "--dereference", real, name]]:
        result = ctx.execute(command)
        if result.return_code:
            fail("KLEE: cannot copy {}: {}".format(path, result.stderr))

def _take_in_prefix(ctx, prefix):
    binary = prefix.get_child("bin/klee")
    if not binary.exists:
        fail("KLEE: {} has no bin/klee; name the prefix that KLEE was installed into".format(prefix))
    ctx.watch(binary)
    _take_in(ctx, binary, "bin/klee")

    runtimes = [prefix.get_child(lib, "klee/runtime") for lib in ["lib", "lib64", "lib/x86_64-linux-gnu"]]
    runtimes = [folder for folder in runtimes if folder.exists] or fail("KLEE: {} has no lib/klee/runtime".format(prefix))
    _take_in(ctx, runtimes[0], "lib/klee/runtime")

    listing = ctx.execute(["ldd", binary], environment = {"LD_LIBRARY_PATH": str(prefix.get_child("lib"))})
    for name, path in shared_libraries(listing.stdout).items():
        if path == "not found":
            fail("KLEE: {} needs {}, which is not installed".format(binary, name))
        _take_in(ctx, path, "lib/" + name)

def _take_in_archive(ctx, urls, sha256):
    if not sha256:
        fail("KLEE: the archive {} needs a sha256".format(urls[0]))
    ctx.download_and_extract(url = urls, sha256 = sha256)
    if not ctx.path("bin/klee").exists:
        fail("KLEE: {} has no bin/klee; make it with @rules_hunt//toolchains/engine:klee_archive".format(urls[0]))

def _klee_repository_impl(ctx):
    path, urls, sha256 = ctx.attr.path, ctx.attr.urls, ctx.attr.sha256
    if not path and not urls:
        archive = ctx.getenv("HUNT_KLEE_ARCHIVE")
        if archive:
            urls, sha256 = [archive], ctx.getenv("HUNT_KLEE_SHA256")
        else:
            path = ctx.getenv("OSPREY_KLEE_PREFIX")

    if urls:
        _take_in_archive(ctx, urls, sha256)
    elif path:
        _take_in_prefix(ctx, ctx.workspace_root.get_child(path))
    if urls or path:
        result = ctx.execute([ctx.path("bin/klee"), "--version"], environment = {"LD_LIBRARY_PATH": str(ctx.path("lib"))})
        problem = version_problem(result.stdout + result.stderr)
        if problem:
            fail("KLEE at {} is refused: {}".format(urls[0] if urls else path, problem))
    ctx.file("BUILD.bazel", _BUILD_FILE.format(condition = Label(":always" if urls or path else ":never")))

klee_repository = repository_rule(
    implementation = _klee_repository_impl,
    attrs = {
        "path": attr.string(),
        "sha256": attr.string(),
        "urls": attr.string_list(),
    },
)
