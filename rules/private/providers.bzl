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

BitcodeInfo = provider(doc = "C and C++ code, compiled for hunts.", fields = FIELDS["BitcodeInfo"])
HuntInfo = provider(doc = "The result of a hunt.", fields = FIELDS["HuntInfo"])
OspreyInfo = provider(doc = "An Osprey library.", fields = FIELDS["OspreyInfo"])

ReplayInfo = provider(
    doc = "How a <name>.replay target runs a finding. Not public.",
    fields = {"inputs": "A depset of what the request names.", "request": "The builder's request."},
)
