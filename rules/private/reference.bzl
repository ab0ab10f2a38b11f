"""Writes the rule reference from the descriptions that the rules themselves are made of."""

load(":bitcode_library.bzl", "BITCODE_LIBRARY")
load(":cc_hunt.bzl", "CC_HUNT_TEST")
load(":hunt_report.bzl", "HUNT_REPORT")
load(":hunt_test.bzl", "HUNT_ATTRIBUTES", "MACRO_ATTRIBUTES")
load(":osprey.bzl", "OSPREY_BINARY", "OSPREY_LIBRARY", "OSPREY_TEST")
load(":osprey_hunt.bzl", "OSPREY_HUNT_TEST")
load(":providers.bzl", "FIELDS")

_RULES = {
    "osprey_library": OSPREY_LIBRARY,
    "osprey_binary": OSPREY_BINARY,
    "osprey_test": OSPREY_TEST,
    "osprey_hunt_test": OSPREY_HUNT_TEST,
    "cc_hunt_test": CC_HUNT_TEST,
    "bitcode_library": BITCODE_LIBRARY,
    "hunt_report": HUNT_REPORT,
}

_ZEROS = {"bool": False, "int": 0, "label": None, "label_list": [], "string": "", "string_dict": {}, "string_list": []}

_HEADING = """\
# Rule reference

<!-- Made from rules/private. To update it: ./bazelw run //tests/rules:rules_test -- -update -->

Load these from `@rules_hunt//rules:defs.bzl`. Each also takes Bazel's common attributes.
[Rules](rules.md) shows them in use."""

def _row(name, attribute):
    default = "required" if attribute.options.get("mandatory") else "`{}`".format(repr(attribute.options.get("default", _ZEROS[attribute.kind])))
    values = ["`{}`".format(value) for value in attribute.options.get("values", []) if value]
    choices = " One of {}.".format(", ".join(values)) if len(values) > 1 else ""
    return "| `{}` | {} | {} | {}{} |".format(name, attribute.kind.replace("_", " "), default, attribute.doc, choices)

def _table(attributes):
    return "\n".join(["| Attribute | Type | Default | Meaning |", "|---|---|---|---|"] + [_row(*item) for item in attributes.items()])

def _rule_reference_impl(ctx):
    blocks = [_HEADING]
    for name, description in _RULES.items():
        own = {key: value for key, value in description.attributes.items() if key not in HUNT_ATTRIBUTES}
        blocks += ["## " + name, description.doc, _table(own)]
        if own != description.attributes:
            blocks.append("It also takes the [attributes of every hunt](#attributes-of-every-hunt).")
    blocks += ["## Attributes of every hunt", _table(HUNT_ATTRIBUTES | MACRO_ATTRIBUTES), "## Providers"]
    rows = ["| `{}.{}` | {} |".format(provider, field, doc) for provider, fields in FIELDS.items() for field, doc in fields.items()]
    blocks.append("\n".join(["| Field | Holds |", "|---|---|"] + rows))
    out = ctx.actions.declare_file(ctx.label.name + ".md")
    ctx.actions.write(out, "\n\n".join(blocks) + "\n")
    return [DefaultInfo(files = depset([out]))]

rule_reference = rule(implementation = _rule_reference_impl)
