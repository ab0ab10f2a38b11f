"""A copy of a file with some text replaced. The bazel_skylib that bazelw installs has no such rule."""

def _edited_copy_impl(ctx):
    ctx.actions.expand_template(template = ctx.file.src, output = ctx.outputs.out, substitutions = ctx.attr.substitutions)

edited_copy = rule(
    implementation = _edited_copy_impl,
    attrs = {
        "out": attr.output(mandatory = True),
        "src": attr.label(allow_single_file = True, mandatory = True),
        "substitutions": attr.string_dict(mandatory = True),
    },
)
