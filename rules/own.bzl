"""Rules with which this repository builds itself. Other modules cannot load them."""

load("//rules/private:archive.bzl", _archive = "archive")
load("//rules/private:edited.bzl", _edited_copy = "edited_copy")
load("//rules/private:reference.bzl", _rule_reference = "rule_reference")
load("//rules/private:runtime.bzl", _cxx_library = "cxx_library", _hunt_runtime = "hunt_runtime")
load("//rules/private:tool.bzl", _hunt_tool = "hunt_tool", _hunt_tool_test = "hunt_tool_test")

visibility("//...")

archive = _archive
cxx_library = _cxx_library
edited_copy = _edited_copy
hunt_runtime = _hunt_runtime
hunt_tool = _hunt_tool
hunt_tool_test = _hunt_tool_test
rule_reference = _rule_reference
