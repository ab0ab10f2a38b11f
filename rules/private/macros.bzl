"""The public names that need more than one rule can do."""

load(":cc_functions.bzl", "CHOOSES_FUNCTIONS")
load(":cc_hunt.bzl", "FUZZ_TEST_ONLY", _cc_hunt_test = "cc_hunt_test")
load(":hunt_report.bzl", _hunt_report = "hunt_report")
load(":hunt_test.bzl", "hunt_test_macro")
load(":osprey_hunt.bzl", _osprey_hunt_test = "osprey_hunt_test")

def osprey_hunt_test(name, **kwargs):
    hunt_test_macro(_osprey_hunt_test, name, **kwargs)

def cc_hunt_test(name, corpus_folder = None, **kwargs):
    folder = name + "_corpus" if corpus_folder == None else corpus_folder
    if any([kwargs.get(key) for key in CHOOSES_FUNCTIONS]):
        folder = ""
    hunt_test_macro(
        _cc_hunt_test,
        name,
        commands = ["update_corpus"] if folder else [],
        corpus_folder = folder,
        kept_corpus = native.glob([folder + "/**"], allow_empty = True) if folder else [],
        **{key: value for key, value in kwargs.items() if key not in FUZZ_TEST_ONLY}
    )

def hunt_report(name, **kwargs):
    # Only a test-only target may depend on tests.
    _hunt_report(name = name, **({"testonly": True} | kwargs))
