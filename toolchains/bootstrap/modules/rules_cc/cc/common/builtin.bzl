"""Globals under another name, since a file cannot export a global that it shadows."""

# buildifier: disable=native-cc-common
# buildifier: disable=native-cc-info
builtin = struct(cc_common = cc_common, CcInfo = CcInfo)
