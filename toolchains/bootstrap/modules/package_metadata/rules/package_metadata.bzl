"""Licence metadata, which no build here reads."""

def package_metadata(name, visibility = None, **_kwargs):
    # Without the empty list, the target would be its own licence.
    native.filegroup(name = name, applicable_licenses = [], visibility = visibility)
