"""What the rules give to other rules."""

FIELDS = {
    "BitcodeInfo": {
        "bitcode": "A depset with a bitcode file for each C or C++ source, those of dependencies too.",
        "objects": "A depset with a plain native object for each of the same sources.",
        "sources": "A depset of those sources and their own headers.",
    },
    "HuntInfo": {
        "files": "A depset of everything in the report's folder.",
        "html": "`report.html`.",
        "json": "`report.json`.",
        "modules": "A depset of the modules that were hunted.",
        "sarif": "`report.sarif`.",
        "witnesses": "The folder with a `.ktest` file for each finding.",
    },
    "OspreyInfo": {
        "sources": "A depset of the library's Osprey sources and those of its dependencies.",
    },
}

_PRIVATE_BITCODE_FIELDS = {
    "compiled": "A depset of the labels whose sources are among the units.",
    "fuzzing_units": "The units, compiled in fuzzing mode.",
    "linker_inputs": "A depset of what Bazel itself would link.",
    "units": "A depset with every build of each source.",
}

BitcodeInfo = provider(doc = "C and C++ code, compiled for hunts.", fields = FIELDS["BitcodeInfo"] | _PRIVATE_BITCODE_FIELDS)
HuntInfo = provider(doc = "The result of a hunt.", fields = FIELDS["HuntInfo"])
OspreyInfo = provider(doc = "An Osprey library.", fields = FIELDS["OspreyInfo"])

HuntCommandsInfo = provider(
    doc = "What the targets beside a hunt test do. Not public.",
    fields = {"commands": "A dict from the builder's step to a value of `command`."},
)
