"""The build settings that scale every hunt's budget and change its seed."""

load("@bazel_skylib//rules:common_settings.bzl", "BuildSettingInfo")

BUDGET_ATTRS = {
    "_budget_percent": attr.label(default = "//rules:budget_percent"),
    "_seed": attr.label(default = "//rules:seed"),
}

def budget(ctx):
    """Applies the settings.

    Args:
      ctx: the rule context, with HUNT_ATTRIBUTES and BUDGET_ATTRS.

    Returns:
      A struct with `steps`, `backstop_seconds` and `seed`.
    """
    percent, seed = ctx.attr._budget_percent[BuildSettingInfo].value, ctx.attr._seed[BuildSettingInfo].value
    if percent < 1 or percent > 1000000:
        fail("--@rules_hunt//rules:budget_percent must be from 1 to 1000000, not {}".format(percent))
    if seed < 0:
        fail("--@rules_hunt//rules:seed must not be negative")
    return struct(
        steps = max(1, ctx.attr.max_steps * percent // 100),
        backstop_seconds = ctx.attr.backstop_seconds * max(100, percent) // 100,
        seed = seed,
    )
