"""The public names that need more than one rule can do."""

load(":hunt_report.bzl", _hunt_report = "hunt_report")
load(":hunt_test.bzl", "hunt_test_macro")
load(":osprey_hunt.bzl", _osprey_hunt_test = "osprey_hunt_test")

def osprey_hunt_test(name, **kwargs):
    hunt_test_macro(_osprey_hunt_test, name, **kwargs)

def hunt_report(name, **kwargs):
    # Only a test-only target may depend on tests.
    _hunt_report(name = name, **({"testonly": True} | kwargs))
