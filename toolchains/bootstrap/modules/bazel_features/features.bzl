"""What Bazel 7.7 can do, of what rules_go and Gazelle ask about."""

bazel_features = struct(
    external_deps = struct(
        extension_metadata_has_reproducible = True,
        module_extension_has_os_arch_dependent = True,
    ),
)
