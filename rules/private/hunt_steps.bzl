"""The actions that every hunt has: link, closed check, hunt, and replay."""

load(":budget.bzl", "budget")
load(":builder.bzl", "run_builder", "tools_for")
load(":proof.bzl", "prove")

# A native build with sanitizers, and a run of it.
REPLAY_JOBS = ["link_bitcode", "link_native", "symbolize"]

_SEARCH_FIELDS = ["Engine", "Entry", "LongModule", "MaxMemoryMB", "MaxSteps", "Module", "Runtime", "Workers"]

def input_bytes(ctx):
    """The length up to which a hunt explores every input."""
    return 64 if ctx.attr.input_bytes < 0 else ctx.attr.input_bytes

def hunt_file(ctx, name, folder = False):
    """Declares an intermediate output of a hunt."""
    declare = ctx.actions.declare_directory if folder else ctx.actions.declare_file
    return declare("{}.hunt/{}".format(ctx.label.name, name))

def link(ctx, engine, code, inputs, request, batch = None, is_bounded = False):
    """Declares the link and the closed check.

    Args:
      ctx: the rule context.
      engine: the engine that will run the module.
      code: from linked_code.
      inputs: the files that the link reads.
      request: the fields of the link's request that depend on the language.
      batch: the name of the batch of functions, if this is one.
      is_bounded: whether no longer inputs are ever tried.

    Returns:
      A struct with the `module`, its twin for `long` inputs in a list of at most one, and the file `closed` that exists once it has passed the check.
    """
    module = hunt_file(ctx, batch + ".modules", folder = True) if batch else hunt_file(ctx, "module.bc")

    # Unless the user bounds the inputs, the hunt goes on with longer ones.
    long = [hunt_file(ctx, "long." + module.basename, folder = bool(batch))] if ctx.attr.input_bytes < 0 and not is_bounded else []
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
        tools = tools_for(ctx, ["link_bitcode"], runtime = True, cxx = code.is_cxx),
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

def explore(ctx, engine, linked, request, inputs = [], batch = None, default_shards = 1):
    """Declares a Hunt action for each shard, or one for a batch.

    Args:
      ctx: the rule context.
      engine: the engine to run.
      linked: from `link`.
      request: the fields of the hunt's request that depend on the language.
      inputs: the files that those fields name.
      batch: the name of the batch of functions, if this is one.
      default_shards: how many there are unless the user says.

    Returns:
      A struct with the engine's output folders `runs`, `linked`, and the `request` and `inputs` of the hunt as a whole.
    """

    # KLEE cannot split a hunt.
    shards = 1 if batch or engine.kind == "klee" else ctx.attr.shards or default_shards
    limits = budget(ctx)
    request = request | {
        "BackstopSeconds": limits.backstop_seconds,
        "Batched": bool(batch),
        "Engine": engine.kind,
        "LongModule": linked.long[0].path if linked.long else "",
        "MaxDepth": ctx.attr.max_depth,
        "MaxMemoryMB": ctx.attr.max_memory,
        "MaxSteps": limits.steps,
        "Module": linked.module.path,
        "OnlySeeds": ctx.attr.only_seeds,
        "RandomSeed": limits.seed,
        "Seeds": [seed.path for seed in ctx.files.seeds],
        "Workers": 1,
    }
    inputs = [linked.module, linked.closed] + linked.long + ctx.files.seeds + inputs
    runs = [hunt_file(ctx, "{}.run".format(batch or shard), folder = True) for shard in range(shards)]
    for shard, out in enumerate(runs):
        run_builder(
            ctx,
            "hunt",
            request | {"Out": out.path, "Shard": shard, "Shards": shards},
            mnemonic = "Hunt",
            message = "Hunting in %{label}" + (" (shard {} of {})".format(shard + 1, shards) if shards > 1 else ""),
            inputs = inputs,
            outputs = [out],
            tools = tools_for(ctx, engine = engine),
            memory_mb = ctx.attr.max_memory,
        )
    return struct(runs = runs, request = request, inputs = inputs, linked = linked)

def spell(label):
    """A label as a user can type it, the same whatever the main module is called."""
    return str(label) if label.repo_name else "//{}:{}".format(label.package, label.name)

def suppressions(ctx):
    return ctx.file.suppressions.path if ctx.file.suppressions else ""

def replay_target(ctx):
    return spell(ctx.label) + ".replay"

def replay(ctx, engine, code, explored, request, inputs, folder, outputs):
    """Declares the action that replays the findings and writes the report.

    Args:
      ctx: the rule context.
      engine: the engine that ran.
      code: from linked_code.
      explored: from `explore`.
      request: the fields of the report's request that depend on the language.
      inputs: a depset of the files that those fields name, beside the code.
      folder: the path of the report's folder.
      outputs: its files.

    Returns:
      A part of the hunt, for hunt_providers.
    """
    request = request | {
        "Engine": engine.kind,
        "Head": {
            "budgetSteps": budget(ctx).steps,
            "inputBytes": input_bytes(ctx),
            "program": ctx.files.srcs[0].path if ctx.files.srcs else spell(ctx.label),
        },
        "ReplayTarget": replay_target(ctx),
        # The engine hunts again behind a finding that is not confirmed.
        "Search": {key: value for key, value in explored.request.items() if key in _SEARCH_FIELDS},
        # Those of all_fns are applied once the batches are merged.
        "Suppressions": "" if request.get("Batched") else suppressions(ctx),
    }
    runs = explored.runs + prove(ctx, explored.linked.module, request, inputs)
    modules = [explored.linked.module] + explored.linked.long
    inputs = depset(code.builds("address", "memory") + modules + ctx.files.suppressions, transitive = [inputs, code.sources])
    run_builder(
        ctx,
        "report",
        request | {"Out": folder, "Runs": [run.path for run in runs]},
        mnemonic = "HuntReplay",
        message = "Replaying the findings of %{label}",
        inputs = depset(runs, transitive = [inputs]),
        outputs = outputs,
        tools = tools_for(ctx, REPLAY_JOBS, runtime = True, cxx = code.is_cxx, engine = engine),
        memory_mb = max(2048, ctx.attr.max_memory),
    )
    return struct(explored = explored, request = request, inputs = inputs, is_cxx = code.is_cxx)
