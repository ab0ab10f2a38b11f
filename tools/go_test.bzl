"""The go_test that Gazelle writes in this repository: it also provides the tools that a test needs."""

load("@rules_go//go:def.bzl", _go_test = "go_test")
load("//rules:own.bzl", "hunt_tool_test")

_TEST_ATTRS = ["args", "flaky", "shard_count", "size", "tags", "timeout"]

def _implied_needs(deps):
    if "//tools/internal/testenv" not in deps:
        return []
    if "//tools/internal/pipeline" in deps:
        return ["llvm", "runtime", "symex", "klee"]
    return ["llvm"]

def go_test(name, deps = [], needs = None, **kwargs):
    """A Go test.

    Args:
      name: the test's name.
      deps: as for rules_go.
      needs: which of "llvm", "runtime", "cxx", "symex", "klee" and "hunt" the test reads from the environment.
        By default a test that imports testenv gets LLVM, and one that also imports pipeline gets all but "cxx" and "hunt".
      **kwargs: as for rules_go.
    """
    needs = _implied_needs(deps + ["//" + native.package_name()]) if needs == None else needs
    if not needs:
        _go_test(name = name, deps = deps, **kwargs)
        return
    test_attrs = {"size": "large"} | {key: kwargs.pop(key) for key in _TEST_ATTRS if key in kwargs}
    _go_test(name = name + "_binary", deps = deps, tags = ["manual"], **kwargs)
    engines = {"klee": "//toolchains/engine:klee", "symex": "//toolchains/engine:builtin"}
    tools = {"cxx": ("//runtime:cxx", "HUNT_CXX"), "hunt": ("//tools/hunt", "HUNT_BIN"), "runtime": ("//runtime", "HUNT_RUNTIME")}
    hunt_tool_test(
        name = name,
        program = name + "_binary",
        engines = [engines[need] for need in needs if need in engines],
        tools = dict([tools[need] for need in needs if need in tools]),
        **test_attrs
    )
