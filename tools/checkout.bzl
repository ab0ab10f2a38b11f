"""Repositories made from this checkout's own files, for what a BUILD file cannot read."""

_RELEASED = ["BUILD.bazel", "LICENSE", "MODULE.bazel", "README.md", "bazelw", "docs", "go.mod", "go.sum", "rules", "runtime", "toolchains", "tools"]

# With it, no file of @hunt_sources starts a package.
_SUFFIX = ".source"

_MAX_DEPTH = 32

def _hunt_sources_impl(ctx):
    root = str(ctx.workspace_root) + "/"
    paths = [ctx.workspace_root.get_child(name) for name in _RELEASED]
    for path in paths:
        ctx.watch(path)
    for _ in range(_MAX_DEPTH):
        for path in paths:
            if path.exists and not path.is_dir:
                ctx.symlink(path, str(path).removeprefix(root) + _SUFFIX)
        paths = [child for path in paths if path.is_dir for child in path.readdir(watch = "yes")]
    ctx.file("BUILD.bazel", 'filegroup(name = "hunt_sources", srcs = glob(["**/*{}"]), visibility = ["//visibility:public"])'.format(_SUFFIX))

_hunt_sources = repository_rule(implementation = _hunt_sources_impl, doc = "Every file that a release holds.")

def _hunt_cases_impl(ctx):
    files = ctx.workspace_root.get_child("tests/hunt").readdir(watch = "yes")
    cases = {
        file.basename.removesuffix(".want.json"): json.decode(ctx.read(file, watch = "yes"))
        for file in sorted(files, key = str)
        if file.basename.endswith(".want.json")
    }
    ctx.file("cases.bzl", "CASES = " + repr({
        name: {"engines": case.get("engines", ["builtin", "klee"]), "flags": case.get("flags", [])}
        for name, case in cases.items()
    }))
    for name, case in cases.items():
        ctx.file(name + ".json", json.encode(case["report"]), executable = False)
    ctx.file("BUILD.bazel", "exports_files({})".format([name + ".json" for name in cases]))

_hunt_cases = repository_rule(implementation = _hunt_cases_impl, doc = "The flags and the expected report of each case in tests/hunt.")

def _checkout_impl(ctx):
    _hunt_cases(name = "hunt_cases")
    _hunt_sources(name = "hunt_sources")
    return ctx.extension_metadata(reproducible = True)

checkout = module_extension(implementation = _checkout_impl)
