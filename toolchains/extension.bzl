"""Declares the toolchains' repositories. Bazel fetches each one only when a target needs it."""

load("//toolchains/engine:klee_repository.bzl", "klee_repository")
load("//toolchains/llvm:repository.bzl", "llvm_repository")

def _root_tag(ctx, name):
    """Only the root module chooses tools: a dependency cannot know the user's machines."""
    tags = [tag for module in ctx.modules if module.is_root for tag in getattr(module.tags, name)]
    if len(tags) > 1:
        fail("hunt.{} may be used once".format(name), tags[1])
    return tags[0] if tags else None

def _hunt_impl(ctx):
    llvm = _root_tag(ctx, "llvm")
    llvm_repository(name = "hunt_llvm", path = llvm.path if llvm else "")

    klee = _root_tag(ctx, "klee")
    if not klee:
        klee_repository(name = "hunt_klee")
    elif bool(klee.path) == bool(klee.urls):
        fail("hunt.klee takes either path, or urls and sha256", klee)
    else:
        klee_repository(name = "hunt_klee", path = klee.path, urls = klee.urls, sha256 = klee.sha256)
    return ctx.extension_metadata(reproducible = True)

hunt = module_extension(
    implementation = _hunt_impl,
    tag_classes = {
        "klee": tag_class(
            doc = "Names a KLEE installation. Without it, the environment may name one.",
            attrs = {
                "path": attr.string(doc = "The prefix that KLEE is installed in."),
                "sha256": attr.string(doc = "The archive's checksum."),
                "urls": attr.string_list(doc = "Where to get an archive made by `//toolchains/engine:klee_archive`."),
            },
        ),
        "llvm": tag_class(
            doc = "Uses your own LLVM 19. The sysroot and Z3 stay the pinned ones.",
            attrs = {"path": attr.string(doc = "The prefix that holds `bin/clang`.", mandatory = True)},
        ),
    },
)
