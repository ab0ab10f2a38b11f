"""hunt_report."""

load(":attributes.bzl", "attribute", "declare")
load(":builder.bzl", "BUILDER_ATTRS", "run_builder")
load(":hunt_steps.bzl", "spell")
load(":providers.bzl", "HuntInfo")

HUNT_REPORT = struct(
    doc = "One report over many hunts: the folder `<name>`, with `index.html`, `report.sarif` and a copy of each hunt's report. It builds whatever the hunts find.",
    attributes = {"hunts": attribute("label_list", "Hunt tests.", providers = [HuntInfo], mandatory = True, allow_empty = False)},
)

def _hunt_report_impl(ctx):
    out = ctx.actions.declare_directory(ctx.label.name)
    hunts = [
        {
            "Copy": "/".join([part for part in ["hunts", hunt.label.workspace_root, hunt.label.package, hunt.label.name + ".report"] if part]),
            "Label": spell(hunt.label),
            "Report": hunt[HuntInfo].json.dirname,
        }
        for hunt in ctx.attr.hunts
    ]
    run_builder(
        ctx,
        "index",
        {"Hunts": hunts, "Out": out.path},
        mnemonic = "HuntReport",
        message = "Writing %{label}",
        inputs = depset(transitive = [hunt[HuntInfo].files for hunt in ctx.attr.hunts]),
        outputs = [out],
    )
    return [DefaultInfo(files = depset([out]))]

hunt_report = rule(
    doc = HUNT_REPORT.doc,
    implementation = _hunt_report_impl,
    attrs = declare(HUNT_REPORT.attributes) | BUILDER_ATTRS,
)
