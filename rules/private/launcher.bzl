"""Executables that start a program with the locations of its tools."""

load("@bazel_skylib//lib:shell.bzl", "shell")

LAUNCHER_ATTRS = {
    "_launcher": attr.label(default = ":launcher.sh.tpl", allow_single_file = True),
}

def _runfile(ctx, file, suffix = ""):
    path = file.short_path.removesuffix(suffix)
    path = path.removeprefix("../") if path.startswith("../") else ctx.workspace_name + "/" + path
    return '"$runfiles"/' + shell.quote(path)

def launcher(ctx, command, locations = {}, runfiles = None, in_runfiles = False, files = None):
    """Writes the target's executable.

    Args:
      ctx: the rule context, whose rule has LAUNCHER_ATTRS.
      command: the program and its first arguments, each a File or a string.
      locations: for each variable to set, a file and the suffix to cut from its path.
      runfiles: what the program reads, beside the files of `command`.
      in_runfiles: start in the runfiles, as tests do, even under `bazel run`.
      files: more default outputs.

    Returns:
      The target's DefaultInfo.
    """
    executable = ctx.actions.declare_file(ctx.label.name)
    ctx.actions.expand_template(
        template = ctx.file._launcher,
        output = executable,
        is_executable = True,
        substitutions = {
            "{exports}": "\n".join(["export {}={}".format(name, _runfile(ctx, *location)) for name, location in locations.items()]),
            "{folder}": '"$runfiles"/' + ctx.workspace_name if in_runfiles else '"${BUILD_WORKING_DIRECTORY:-.}"',
            "{command}": " ".join([_runfile(ctx, word) if type(word) == "File" else shell.quote(word) for word in command]),
        },
    )
    needed = ctx.runfiles([word for word in command if type(word) == "File"])
    return DefaultInfo(
        executable = executable,
        files = depset([executable] + (files or [])),
        runfiles = needed.merge(runfiles) if runfiles else needed,
    )
