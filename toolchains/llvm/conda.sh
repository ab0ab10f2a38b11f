#!/usr/bin/env bash
# conda.sh FOLDER ARG...: runs the user's conda client with FOLDER as its only package cache.
#
# A client downloads no package that one of its caches holds, even if that has lost the archive whose
# checksum we need. Its lists of caches add up, so it gets copies of its settings without theirs.
set -euo pipefail

export CONDA_PKGS_DIRS=$1
shift
client=$(command -v micromamba || command -v mamba || command -v conda) || {
  echo "rules_hunt gets its tools from conda-forge: put micromamba, mamba or conda on PATH" >&2
  exit 2
}

copies=$(mktemp -d)
trap 'rm -rf "$copies"' EXIT
settings=()
# conda itself has no such command, and keeps its settings.
while read -r file; do
  file=${file/#\~/$HOME}
  [[ -f $file ]] || continue
  copy=$copies/${#settings[@]}.yaml
  cat "$file" >"$copy"
  "$client" config remove-key pkgs_dirs --file "$copy" >/dev/null
  settings+=("$copy")
done < <("$client" config sources 2>/dev/null)

"$client" "$@" ${settings[@]+--rc-file "${settings[@]}"}
