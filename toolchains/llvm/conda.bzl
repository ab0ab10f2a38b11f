"""Unpacks pinned conda-forge packages into a repository.

A package manager does the downloading, with the user's own mirrors and certificates. It never
installs, because that would write this machine's paths into the files and spoil every cache key.
"""

_DOWNLOADS = "_downloads"

def _read_lock(ctx, lock):
    rows = [line.split(" ") for line in ctx.read(lock).splitlines() if not line.startswith("#")]
    return [
        struct(spec = "=".join(row[:3]), stem = "-".join(row[:3]), sha256 = row[3])
        for row in rows
    ]

def _archive(package):
    return "{}/{}.zip".format(_DOWNLOADS, package.stem)

def _from_repository_cache(ctx, package):
    return ctx.download(url = [], output = _archive(package), sha256 = package.sha256, allow_fail = True).success

def _download(ctx, client, packages):
    ctx.report_progress("Downloading {} packages from conda-forge".format(len(packages)))
    folder = ctx.path(_DOWNLOADS + "/packages")
    result = ctx.execute(
        ["bash", client, folder, "create", "--yes", "--no-deps", "--download-only", "--override-channels"] +
        ["--channel", "conda-forge", "--prefix", ctx.path(_DOWNLOADS + "/unused")] +
        [package.spec for package in packages],
        environment = {"CONDA_SUBDIR": "linux-64"},
        timeout = 3600,
    )
    if result.return_code:
        fail("cannot download the toolchain:\n{}{}".format(result.stdout, result.stderr))

    # Clients differ in where they keep an archive.
    found = {
        path.rpartition("/")[2]: path
        for path in ctx.execute(["find", folder, "-name", "*.conda"]).stdout.splitlines()
    }
    for package in packages:
        path = found.get(package.stem + ".conda") or fail("{} was not downloaded; with conda, take pkgs_dirs out of .condarc, or use micromamba".format(package.spec))

        # This checks the checksum, and keeps the archive in Bazel's repository cache.
        ctx.download(url = "file://" + path.replace("%", "%25").replace(" ", "%20"), output = _archive(package), sha256 = package.sha256)

def unpack_packages(ctx, locks):
    """Unpacks every package of the lock files at the repository's root.

    Args:
      ctx: the repository context.
      locks: labels of files with a name, version, build and sha256 on each line.
    """
    client = ctx.path(Label(":conda.sh"))
    packages = [package for lock in locks for package in _read_lock(ctx, lock)]
    missing = [package for package in packages if not _from_repository_cache(ctx, package)]
    if missing:
        _download(ctx, client, missing)
    for package in packages:
        ctx.report_progress("Unpacking " + package.stem)
        ctx.extract(_archive(package), _DOWNLOADS)
        ctx.extract("{}/pkg-{}.tar.zst".format(_DOWNLOADS, package.stem))
    ctx.delete(_DOWNLOADS)
