"""The files and variables that every run of a hunted program is given."""

load(":attributes.bzl", "attribute")

SETTING_ATTRIBUTES = {
    "data": attribute("label_list", "Files that the program reads, by their paths in the workspace or as runfiles. Those of `deps` count too.", allow_files = True),
    "env": attribute("string_dict", "Variables that the program is given. Locations are expanded."),
    "no_confine": attribute("bool", "Lets native runs use the network, and change files as far as Bazel's sandbox does."),
}

def _runfiles_impl(ctx):
    executable = ctx.actions.declare_file(ctx.label.name)
    ctx.actions.write(executable, "", is_executable = True)
    runfiles = ctx.runfiles(ctx.files.data).merge_all([target[DefaultInfo].default_runfiles for target in ctx.attr.data + ctx.attr.deps])
    return [DefaultInfo(executable = executable, runfiles = runfiles)]

# Only an executable has the mapping of repositories that a runfiles library reads.
hunted_runfiles = rule(
    implementation = _runfiles_impl,
    attrs = {"data": attr.label_list(allow_files = True), "deps": attr.label_list()},
    executable = True,
)

def _data(ctx):
    """Names each file as a program that starts in the workspace's folder of the runfiles may."""
    info = ctx.attr.runfiles[DefaultInfo]
    runfiles, files = info.default_runfiles, {}
    for file in runfiles.files.to_list():
        if file != info.files_to_run.executable and not file.short_path.startswith("_solib_"):
            files[file.short_path] = file
    files |= {link.path: link.target_file for link in runfiles.symlinks.to_list()}
    files |= {"../{}/{}".format(ctx.workspace_name, name): file for name, file in files.items() if not name.startswith("../")}
    files |= {"../" + link.path: link.target_file for link in runfiles.root_symlinks.to_list()}
    if files and info.files_to_run.repo_mapping_manifest:
        files["../_repo_mapping"] = info.files_to_run.repo_mapping_manifest
    return files

def run_setting(ctx):
    """Gathers the setting of a target that has SETTING_ATTRIBUTES, and `runfiles` from hunted_runfiles.

    Args:
      ctx: the rule context.

    Returns:
      A struct with the builder's `request` of type Setting, and the `files` that it names.
    """
    data = _data(ctx)

    # A runfiles library adds to this name in search of a manifest, which must stay inside the folder.
    root = "../."
    env = {"RUNFILES_DIR": root, "TEST_SRCDIR": root, "TEST_WORKSPACE": ctx.workspace_name} if data else {}
    for name, value in ctx.attr.env.items():
        located = ctx.expand_location(value.replace("$(location", "$(rootpath"), ctx.attr.data)
        env[name] = ctx.expand_make_variables("env", located, {})
    return struct(
        request = {
            "Data": [{"Name": name, "Path": file.path} for name, file in data.items()],
            "Env": ["{}={}".format(*item) for item in env.items()],
            "Unconfined": ctx.attr.no_confine,
        },
        files = depset(data.values()).to_list(),
    )
