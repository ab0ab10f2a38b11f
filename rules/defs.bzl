"""Rules that build Osprey programs, and hunt for bugs in Osprey and C. See docs/rule-reference.md."""

load("//rules/private:bitcode.bzl", _bitcode_aspect = "bitcode_aspect")
load("//rules/private:bitcode_library.bzl", _bitcode_library = "bitcode_library")
load("//rules/private:macros.bzl", _cc_hunt_test = "cc_hunt_test", _hunt_report = "hunt_report", _osprey_hunt_test = "osprey_hunt_test")
load("//rules/private:osprey.bzl", _osprey_binary = "osprey_binary", _osprey_library = "osprey_library", _osprey_test = "osprey_test")
load("//rules/private:providers.bzl", _BitcodeInfo = "BitcodeInfo", _HuntInfo = "HuntInfo", _OspreyInfo = "OspreyInfo")

bitcode_library = _bitcode_library
cc_hunt_test = _cc_hunt_test
hunt_report = _hunt_report
osprey_binary = _osprey_binary
osprey_hunt_test = _osprey_hunt_test
osprey_library = _osprey_library
osprey_test = _osprey_test

bitcode_aspect = _bitcode_aspect

BitcodeInfo = _BitcodeInfo
HuntInfo = _HuntInfo
OspreyInfo = _OspreyInfo
