"""The targets beside a hunt test that a user runs: <name>.replay, <name>.run and <name>.update_corpus."""

load(":builder.bzl", "BUILDER_ATTRS")
load(":launcher.bzl", "LAUNCHER_ATTRS", "launcher")
load(":providers.bzl", "HuntCommandsInfo")

def command(request, inputs, tools):
    """Describes one of those targets.

    Args:
      request: for the builder's step of the target's name. Its paths are those of actions.
      inputs: a depset of the files that it names.
      tools: from tools_for.

    Returns:
      A value for HuntCommandsInfo.
    """
    return struct(request = request, inputs = inputs, tools = tools)

def _hunt_command_impl(ctx):
    chosen = ctx.attr.hunt[HuntCommandsInfo].commands[ctx.attr.step]
    request = ctx.actions.declare_file(ctx.label.name + ".json")
    ctx.actions.write(request, json.encode(chosen.request))

    # The runfiles are laid out as an action's inputs are, so that one request serves both.
    inputs = {file.path: file for file in chosen.inputs.to_list() + [request]}
    runfiles = ctx.runfiles(symlinks = inputs, transitive_files = chosen.tools.files)
    return [launcher(ctx, [ctx.executable._builder, ctx.attr.step, "@" + request.path], chosen.tools.locations, runfiles, in_runfiles = True)]

hunt_command = rule(
    implementation = _hunt_command_impl,
    attrs = BUILDER_ATTRS | LAUNCHER_ATTRS | {"hunt": attr.label(providers = [HuntCommandsInfo]), "step": attr.string()},
    executable = True,
)
