"""Reads the attributes that choose functions: fn, fns, skip_fns and all_fns."""

load(":attributes.bzl", "attribute")

FUNCTION_ATTRIBUTES = {
    "fn": attribute("string", "Hunts this function, with arguments built from its type. With a `*`, hunts each that matches."),
    "fns": attribute("string_list", "More names or patterns, as for `fn`."),
    "skip_fns": attribute("string_list", "Leaves out the functions that these names or patterns match."),
    "all_fns": attribute("bool", "Hunts every function."),
}

def function_patterns(ctx):
    """Gives the builder's selection.Patterns."""
    return {"Only": ([ctx.attr.fn] if ctx.attr.fn else []) + ctx.attr.fns, "Skip": ctx.attr.skip_fns}

def hunts_many_functions(ctx):
    """Says whether the report has a row for each of several functions."""
    return bool(ctx.attr.all_fns or ctx.attr.fns or ctx.attr.skip_fns or "*" in ctx.attr.fn)
