# shellcheck shell=bash
# Installs pinned packages into the tool cache. Sourced by bazelw and .ci/run.

tool_cache=$(readlink -m "${BAZELW_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/rules_hunt}")

say() { echo "bazelw: $*" >&2; }

die() {
  say "$@"
  exit 2
}

# Runs a command, and shows its output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1) || die "\`$*\` failed:"$'\n'"$output"
}

require_supported_host() {
  local host
  host=$(uname -sm)
  [[ $host == "Linux x86_64" ]] || die "rules_hunt needs Linux on x86-64, and this is $host"
}

# keyed_folder NAME PATH...: a folder of the cache whose name changes when the given files do.
keyed_folder() {
  local name=$1
  shift
  echo "$tool_cache/$name-$(find "$@" -type f -print0 | LC_ALL=C sort -z | xargs -0 cat | sha256sum | cut -c1-12)"
}

# install_once FOLDER FUNCTION ARG...: fills FOLDER by calling FUNCTION FOLDER ARG...
# The stamp is written last and under a lock, so an interrupted run starts over and a second run waits.
install_once() {
  local folder=$1 installer=$2
  shift 2
  [[ ! -e $folder/.installed ]] || return 0
  mkdir -p "$tool_cache" || die "cannot create $tool_cache: set BAZELW_CACHE to a folder that you can write"
  (
    flock --nonblock 9 || {
      say "waiting for another set-up to finish"
      flock 9
    }
    [[ ! -e $folder/.installed ]] || exit 0
    rm -rf "$folder" "$folder.scratch"
    mkdir "$folder.scratch"
    "$installer" "$folder" "$@"
    rm -rf "$folder.scratch"
    touch "$folder/.installed"
  ) 9>"$folder.lock"
}

# install_packages PREFIX LOCK: installs the lock's packages once each archive has its checksum.
install_packages() {
  local prefix=$1 lock=$2 name version build sha256 archive specs=()
  while read -r name version build sha256; do
    specs+=("$name=$version=$build")
  done < <(grep -v '^#' "$lock")
  local create=(bash "$(dirname "${BASH_SOURCE[0]}")/../llvm/conda.sh" "$prefix.scratch"
    create --yes --no-deps --override-channels --channel conda-forge --prefix "$prefix")

  say "downloading $(cut -d' ' -f1,2 "$lock" | grep -v -e '^#' -e '^lib' | paste -sd, | sed 's/,/, /g')"
  quietly "${create[@]}" --download-only "${specs[@]}"
  while read -r name version build sha256; do
    # Clients differ in where they keep an archive.
    archive=$(find "$prefix.scratch" -name "$name-$version-$build.conda" -print -quit)
    [[ -n $archive && $(sha256sum <"$archive") == "$sha256  -" ]] || die "$name $version does not have the checksum in $lock"
  done < <(grep -v '^#' "$lock")
  say "installing into $prefix"
  rm -rf "$prefix"
  quietly "${create[@]}" "${specs[@]}"
}
