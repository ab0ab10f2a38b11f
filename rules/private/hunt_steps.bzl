"""The actions that every hunt has: link, closed check, hunt, and replay."""

load(":builder.bzl", "run_builder", "tools_for")

# A native build with sanitizers, and a run of it.
REPLAY_JOBS = ["link_bitcode", "link_native", "symbolize"]

def input_bytes(ctx):
    """The length up to which a hunt explores every input."""
    return 64 if ctx.attr.input_bytes < 0 else ctx.attr.input_bytes

def hunt_file(ctx, name, folder = False):
    """Declares an intermediate output of a hunt."""
    declare = ctx.actions.declare_directory if folder else ctx.actions.declare_file
    return declare("{}.hunt/{}".format(ctx.label.name, name))

def link(ctx, engine, inputs, request, batch = None):
    """Declares the link and the closed check.

    Args:
      ctx: the rule context.
      engine: the engine that will run the module.
      inputs: the files that the link reads.
      request: the fields of the link's request that depend on the language.
      batch: the name of the batch of functions, if this is one.

    Returns:
      A struct with the `module`, its twin for `long` inputs in a list of at most one, and the file `closed` that exists once it has passed the check.
    """
    module = hunt_file(ctx, batch + ".modules", folder = True) if batch else hunt_file(ctx, "module.bc")

    # Unless the user bounds the inputs, the hunt goes on with longer ones.
    long = [hunt_file(ctx, "long." + module.basename, folder = bool(batch))] if ctx.attr.input_bytes < 0 else []
    run_builder(
        ctx,
        "link",
        request | {
            "AllowUndefined": ctx.attr.allow_undefined,
            "Engine": engine.kind,
            "InputBytes": input_bytes(ctx),
            "LongOut": long[0].path if long else "",
            "Out": module.path,
        },
        mnemonic = "BitcodeLink",
        message = "Linking %{label}",
        inputs = inputs,
        outputs = [module] + long,
        tools = tools_for(ctx, ["link_bitcode"], runtime = True),
    )
    closed = hunt_file(ctx, (batch or "module") + ".closed")
    run_builder(
        ctx,
        "check",
        {"Module": module.path, "Batched": bool(batch), "Engine": engine.kind, "Out": closed.path},
        mnemonic = "ClosedModuleCheck",
        message = "Checking that %{label} is closed",
        inputs = [module],
        outputs = [closed],
        tools = tools_for(ctx, ["list_symbols"]),
    )
    return struct(module = module, long = long, closed = closed)

def explore(ctx, engine, linked, request, inputs = [], batch = None):
    """Declares a Hunt action for each shard, or one for a batch.

    Args:
      ctx: the rule context.
      engine: the engine to run.
      linked: from `link`.
      request: the fields of the hunt's request that depend on the language.
      inputs: the files that those fields name.
      batch: the name of the batch of functions, if this is one.

    Returns:
      The engine's output folders.
    """

    # KLEE cannot split a hunt.
    shards = 1 if batch or engine.kind == "klee" else max(1, ctx.attr.shards)
    runs = []
    for shard in range(shards):
        out = hunt_file(ctx, "{}.run".format(batch or shard), folder = True)
        runs.append(out)
        run_builder(
            ctx,
            "hunt",
            request | {
                "BackstopSeconds": ctx.attr.backstop_seconds,
                "Batched": bool(batch),
                "Engine": engine.kind,
                "LongModule": linked.long[0].path if linked.long else "",
                "MaxDepth": ctx.attr.max_depth,
                "MaxMemoryMB": ctx.attr.max_memory,
                "MaxSteps": ctx.attr.max_steps,
                "Module": linked.module.path,
                "OnlySeeds": ctx.attr.only_seeds,
                "Out": out.path,
                "Seeds": [seed.path for seed in ctx.files.seeds],
                "Shard": shard,
                "Shards": shards,
                "Workers": 1,
            },
            mnemonic = "Hunt",
            message = "Hunting in %{label}" + (" (shard {} of {})".format(shard + 1, shards) if shards > 1 else ""),
            inputs = [linked.module, linked.closed] + linked.long + ctx.files.seeds + inputs,
            outputs = [out],
            tools = tools_for(ctx, engine = engine),
            memory_mb = ctx.attr.max_memory,
        )
    return runs

def spell(label):
    """A label as a user can type it, the same whatever the main module is called."""
    return str(label) if label.repo_name else "//{}:{}".format(label.package, label.name)

def replay_target(ctx):
    return spell(ctx.label) + ".replay"

def replay(ctx, engine, runs, request, inputs, folder, outputs):
    """Declares the action that replays the findings and writes the report.

    Args:
      ctx: the rule context.
      engine: the engine that ran.
      runs: from `explore`.
      request: the fields of the report's request that depend on the language.
      inputs: a depset of the files that those fields name, and of the user's sources.
      folder: the path of the report's folder.
      outputs: its files.
    """
    run_builder(
        ctx,
        "report",
        request | {
            "Engine": engine.kind,
            "Head": {
                "budgetSteps": ctx.attr.max_steps,
                "inputBytes": input_bytes(ctx),
                "program": ctx.files.srcs[0].path if ctx.files.srcs else spell(ctx.label),
            },
            "Out": folder,
            "ReplayTarget": replay_target(ctx),
            "Runs": [run.path for run in runs],
        },
        mnemonic = "HuntReplay",
        message = "Replaying the findings of %{label}",
        inputs = depset(runs, transitive = [inputs]),
        outputs = outputs,
        tools = tools_for(ctx, REPLAY_JOBS, runtime = True),
        memory_mb = 2048,
    )
