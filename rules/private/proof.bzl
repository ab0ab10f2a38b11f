"""The action that `expect = "proved"` adds to a hunt."""

load(":attributes.bzl", "attribute")
load(":builder.bzl", "run_builder", "tools_for")

PROOF_ATTRIBUTES = {
    "invariants": attribute("string_list", "Formulas to offer a [proof](proofs.md), each as `FUNCTION: FORMULA` or `FILE:LINE: FORMULA`. They are checked."),
    "max_proof_steps": attribute("int", "The budget of the search for each proof, in units of the solver's work.", default = 20000000),
}

def check_proof_attributes(ctx):
    if ctx.attr.invariants and ctx.attr.expect != "proved":
        fail("invariants needs expect = \"proved\"")
    if ctx.attr.max_proof_steps <= 0:
        fail("max_proof_steps must be positive")

def prove(ctx, module, request, inputs):
    """Declares the Prove action, if the test expects a proof. It does not wait for the hunt.

    Args:
      ctx: the rule context.
      module: the linked module, or the folder of a batch's.
      request: the report's request, which says what the program is.
      inputs: a depset of the files that it names.

    Returns:
      The action's folder in a list of at most one, to be read as a run of the hunt is.
    """
    if ctx.attr.expect != "proved":
        return []
    out = ctx.actions.declare_directory(module.basename + ".proof", sibling = module)
    run_builder(
        ctx,
        "prove",
        {key: value for key, value in request.items() if key in ["Batched", "Lowered", "Program"]} | {
            "Budget": ctx.attr.max_proof_steps,
            "Invariants": ctx.attr.invariants,
            "MaxInputBytes": ctx.attr.input_bytes,
            "Module": module.path,
            "Out": out.path,
        },
        mnemonic = "Prove",
        message = "Proving %{label}",
        inputs = depset([module], transitive = [inputs]),
        outputs = [out],
        tools = tools_for(ctx, ["libllvm", "z3"]),
        memory_mb = 2048,
    )
    return [out]
