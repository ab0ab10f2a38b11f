# shellcheck shell=bash disable=SC2154 # bazelw sets bootstrap and tool_cache.
# Supplies the Bazel modules that MODULE.bazel names, for machines that cannot reach Bazel's registry.

rules_go_module=(github.com/bazelbuild/rules_go@v0.59.0 h1:RLhOwYIqeMgBpKelHEWTfIPjA37so3oa/rX+/qqq/P4=)
gazelle_module=(github.com/bazelbuild/bazel-gazelle@v0.47.0 h1:g3Rr1ZbkC1Pk20aOgBITxSD/efS1WbaSty5jC786Z3Q=)
skylib_package=(bazel-skylib=1.0.3-2 b7662103ceb16fedb2e348c0d6f18045eba656e3fe1e462ebcfd25efd2548db0)
# Named by some module, and never loaded.
empty_modules=(apple_support protobuf rules_proto zlib)

# install_modules FOLDER BAZEL_PREFIX: one module a subfolder, and a bazelrc that points Bazel at them.
install_modules() {
  local folder=$1 bazel_prefix=$2 name
  local scratch=$folder.scratch
  cp -R --no-preserve=mode "$bootstrap/modules" "$folder"
  find "$folder" -name '*.in' | while read -r name; do mv "$name" "${name%.in}"; done
  for name in "${empty_modules[@]}"; do
    mkdir "$folder/$name"
    echo "module(name = \"$name\")" >"$folder/$name/MODULE.bazel"
  done

  if ! install_skylib; then
    say "this system has no ${skylib_package[0]}, so Bazel will use its public registry"
    : >"$folder/bazelrc"
    return
  fi
  cp -R --no-preserve=mode "$bazel_prefix"/share/bazel/install/*/platforms/. "$folder/platforms"
  export GOROOT=$bazel_prefix/go GOTOOLCHAIN=local GOFLAGS=-modcacherw GOWORK=off GO111MODULE=on
  export GOMODCACHE=$tool_cache/go/mod GOCACHE=$tool_cache/go/build
  install_rules_go
  install_gazelle
  write_bazelrc >"$folder/bazelrc"
}

# Fails only when the system's packages lack the pinned file; a network fault ends the set-up.
install_skylib() {
  say "downloading ${skylib_package[0]}"
  # With package lists of its own, apt needs no root.
  local apt=(apt-get -o "Dir::State::Lists=$scratch/lists" -o "Dir::Cache=$scratch/cache"
    -o Debug::NoLocking=true -o APT::Sandbox::User="$(id -un)" -o Acquire::Languages=none -o Acquire::Retries=3)
  mkdir -p "$scratch"/{lists,cache/archives}/partial
  local update=0
  "${apt[@]}" update --error-on=any >"$scratch/update.log" 2>&1 || update=$?
  if ! (cd "$scratch" && "${apt[@]}" download "${skylib_package[0]}" >>update.log 2>&1); then
    ((update == 0)) || die "apt-get failed. To use Bazel's registry instead, set BAZELW_MODULES=registry."$'\n'"$(cat "$scratch/update.log")"
    return 1
  fi
  [[ $(sha256sum <"$scratch"/bazel-skylib_*.deb) == "${skylib_package[1]}  -" ]] || return 1
  quietly dpkg-deb --extract "$scratch"/bazel-skylib_*.deb "$scratch/skylib"
  quietly cp -R "$scratch/skylib/usr/share/bazel/tools/skylib/." "$folder/bazel_skylib"
}

# copy_go_module NAME MODULE SUM
copy_go_module() {
  local info
  say "downloading $2"
  info=$(cd "$scratch" && "$GOROOT/bin/go" mod download -json "$2") || die "cannot download $2: $info"
  grep -qF "\"Sum\": \"$3\"" <<<"$info" || die "$2 does not have the checksum $3"
  cp -R --no-preserve=mode "$GOMODCACHE/$2" "$folder/$1"
  # Go modules lose their run bits.
  find "$folder/$1" \( -name '*.sh' -o -name '*.bash' \) -exec chmod +x {} +
}

install_rules_go() {
  copy_go_module rules_go "${rules_go_module[@]}"
  # The default SDK becomes the pinned one that is already here.
  ln -s "$GOROOT" "$folder/rules_go/sdk"
  sed -i '/^go_sdk.from_file($/,/^)$/c go_sdk.wrap(root_file = "//:sdk/VERSION")' "$folder/rules_go/MODULE.bazel"
}

install_gazelle() {
  copy_go_module gazelle "${gazelle_module[@]}"
  rm -rf "$folder/gazelle/tests"
  (cd "$folder/gazelle" && quietly "$GOROOT/bin/go" mod vendor)
  find "$folder/gazelle/vendor" -name 'BUILD*' -delete
  # Debian's skylib is too old for this suite of Gazelle's own tests.
  sed -i '/^gazelle_binary_test_suite()$/d' "$folder/gazelle/internal/BUILD.bazel"
  # Gazelle builds its helpers with flags that name the output base. Without them, all workspaces share one build.
  sed -i -e 's/"all=-trimpath=" + env\["GOPATH"\]/""/' -e 's/"GOBIN": "",/&"GOFLAGS": "-trimpath",/' \
    "$folder/gazelle/internal/go_repository_tools.bzl"
}

write_bazelrc() {
  local module
  for module in "$folder"/*/; do
    echo "common \"--override_module=$(basename "$module")=${module%/}\""
  done
  cat <<EOF
common --noenable_workspace --lockfile_mode=off --check_direct_dependencies=off
common --repo_env=GO_REPOSITORY_USE_HOST_CACHE=1 --repo_env=GOFLAGS=-modcacherw
common "--repo_env=GOMODCACHE=$GOMODCACHE" "--repo_env=GOCACHE=$GOCACHE"
coverage --coverage_report_generator=@rules_hunt//tools/lcovmerge --coverage_output_generator=@rules_hunt//tools/lcovmerge
EOF
  # Each sandbox has a /tmp of its own, which would hide the modules.
  [[ $tool_cache != /tmp/* ]] || echo "common \"--sandbox_add_mount_pair=$tool_cache\""
}
