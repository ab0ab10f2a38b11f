"""Declares actions of //tools/builder, which does all of the rules' work."""

load("//toolchains/llvm:toolchain.bzl", "find_llvm")

BUILDER_ATTRS = {
    "_builder": attr.label(default = "//tools/builder", cfg = "exec", executable = True),
}

RUNTIME_ATTRS = {
    "_cxx_library": attr.label(default = "//runtime:cxx", cfg = "exec", allow_single_file = True),
    "_runtime": attr.label(default = "//runtime", cfg = "exec", allow_single_file = True),
}

# Bazel takes an action's needs only from a top-level function, so each size has one.
def _half_gigabyte(_os, _inputs):
    return {"cpu": 1, "memory": 512}

def _two_gigabytes(_os, _inputs):
    return {"cpu": 1, "memory": 2048}

def _eight_gigabytes(_os, _inputs):
    return {"cpu": 1, "memory": 8192}

def _resource_set(memory_mb):
    if memory_mb <= 512:
        return _half_gigabyte
    return _two_gigabytes if memory_mb <= 2048 else _eight_gigabytes

def tools_for(ctx, llvm_jobs = [], runtime = False, engine = None, cxx = False):
    """Gathers the tools of one step.

    Args:
      ctx: the rule or aspect context.
      llvm_jobs: the groups of LLVM files that the step uses.
      runtime: whether it uses the built runtime.
      engine: the engine that it runs, if any.
      cxx: whether it uses the built C++ library.

    Returns:
      A struct with `files`, and `locations`: for each variable, a file and the suffix to cut from its path.
    """
    llvm = find_llvm(ctx)
    files = [getattr(llvm, job) for job in llvm_jobs]
    locations = {"HUNT_LLVM": (llvm.clang, "/bin/clang")} if llvm_jobs or engine else {}
    if runtime:
        files.append(depset([ctx.file._runtime]))
        locations["HUNT_RUNTIME"] = (ctx.file._runtime, "")
    if cxx:
        files.append(depset([ctx.file._cxx_library]))
        locations["HUNT_CXX"] = (ctx.file._cxx_library, "")
    if engine:
        files.append(engine.files)
        locations |= engine.locations
    return struct(files = depset(transitive = files), locations = locations)

def run_builder(ctx, step, request, *, mnemonic, message, inputs, outputs, tools = None, memory_mb = 512, shared = None):
    """Declares one action.

    Args:
      ctx: the rule or aspect context, with BUILDER_ATTRS.
      step: the builder's step.
      request: a dict with the fields of the step's Go type.
      mnemonic: the action's mnemonic.
      message: its progress message.
      inputs: a list or depset of the files that it reads, beside its tools.
      outputs: what it writes.
      tools: from tools_for.
      memory_mb: how much memory it may need.
      shared: more fields, as JSON that many actions hold in common.
    """
    args = ctx.actions.args().use_param_file("@%s").set_param_file_format("multiline")
    args.add_joined([json.encode(request)] + ([shared] if shared else []), join_with = " ")
    ctx.actions.run(
        executable = ctx.executable._builder,
        arguments = [step, args],
        inputs = inputs,
        outputs = outputs,
        tools = [tools.files] if tools else [],
        env = {name: file.path.removesuffix(suffix) for name, (file, suffix) in tools.locations.items()} if tools else {},
        execution_requirements = {"cpu:1": "", "resources:memory:{}".format(memory_mb): ""},
        resource_set = _resource_set(memory_mb),
        mnemonic = mnemonic,
        progress_message = message,
        toolchain = None,
    )
