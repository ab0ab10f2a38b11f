"""A .tar.gz whose bytes depend only on its files' names and contents."""

def _entry(file):
    """Names a file by its path within its own repository, less the suffix that @hunt_sources adds."""
    name = file.short_path.removesuffix(".source")
    if name.startswith("../"):
        name = name.split("/", 2)[2]
    return "{}\t{}".format(name, file.path)

def _archive_impl(ctx):
    args = ctx.actions.args().use_param_file("@%s", use_always = True).set_param_file_format("multiline")
    args.add_all(ctx.files.srcs, map_each = _entry)
    ctx.actions.run(
        executable = ctx.executable._packer,
        arguments = [ctx.outputs.out.path, ctx.attr.prefix, args],
        inputs = ctx.files.srcs,
        outputs = [ctx.outputs.out],
        mnemonic = "HuntArchive",
        progress_message = "Packing %{output}",
    )

archive = rule(
    implementation = _archive_impl,
    attrs = {
        "out": attr.output(mandatory = True),
        "prefix": attr.string(doc = "A folder to put every file in."),
        "srcs": attr.label_list(allow_files = True),
        "_packer": attr.label(default = "//tools/pack", cfg = "exec", executable = True),
    },
)
