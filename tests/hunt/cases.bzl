"""Turns each NAME.want.json of this folder into a hunt test on each engine."""

load("@hunt_cases//:cases.bzl", "CASES")
load("@rules_cc//cc:cc_library.bzl", "cc_library")
load("//rules:defs.bzl", "cc_hunt_test", "osprey_hunt_test")

def _attribute(flag):
    """Spells --input-bytes=8 as the rules do."""
    name, has_value, value = flag.removeprefix("--").partition("=")
    if not has_value or value in ["true", "false"]:
        value = value != "false"
    elif value.isdigit():
        value = int(value)
    return name.replace("-", "_"), value

def _sources(name, endings):
    return native.glob([pattern + ending for ending in endings for pattern in [name, name + "/**/*"]], allow_empty = True)

def hunt_cases(name):
    """Declares NAME and NAME_klee for each case, and a suite of them all.

    Args:
      name: the suite's name.
    """
    for case, options in CASES.items():
        osprey, c = _sources(case, [".osp", ".ospml", ".toml"]), _sources(case, [".c", ".h"])
        if osprey and c:
            cc_library(name = case + "_c", srcs = c, tags = ["manual"])
        for engine in options["engines"]:
            (osprey_hunt_test if osprey else cc_hunt_test)(
                name = case + ("_klee" if engine == "klee" else ""),
                srcs = osprey or c,
                deps = [case + "_c"] if osprey and c else [],
                expected_report = "@hunt_cases//:{}.json".format(case),
                hunt_engine = engine,
                tags = [engine],
                target_compatible_with = ["//toolchains/engine:needs_klee"] if engine == "klee" else [],
                **dict([_attribute(flag) for flag in options["flags"]])
            )
    native.test_suite(name = name)
