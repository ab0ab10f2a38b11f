"""Reads the attributes that choose functions: fn, fns, skip_fns and all_fns."""

def function_patterns(ctx):
    """Gives the builder's selection.Patterns."""
    return {"Only": ([ctx.attr.fn] if ctx.attr.fn else []) + ctx.attr.fns, "Skip": ctx.attr.skip_fns}

def hunts_many_functions(ctx):
    """Says whether the report has a row for each of several functions."""
    return bool(ctx.attr.all_fns or ctx.attr.fns or ctx.attr.skip_fns or "*" in ctx.attr.fn)
