# shellcheck shell=bash
# What the other scripts need from the machine, installed when it is missing. Sourced, not run.

wasm_target=wasm32-unknown-unknown
conda_rust_version=1.96.0

fail() {
  echo "error: $*" >&2
  exit 1
}

have() {
  command -v "$1" >/dev/null
}

have_wasm_target() {
  have rustc && [[ -d $(rustc --print target-libdir --target "$wasm_target") ]]
}

# Puts a Rust toolchain that can build WASM on PATH.
need_rust() {
  have_wasm_target && return
  local toolchain=${XDG_CACHE_HOME:-$HOME/.cache}/usher/rust
  if [[ ! -d $toolchain/lib/rustlib/$wasm_target ]]; then
    have rustup && rustup target add "$wasm_target" && have_wasm_target && return
    have micromamba || fail "Usher needs Rust with the $wasm_target target. Install rustup (https://rustup.rs) and run this again."
    echo "rustup could not add $wasm_target; installing Rust $conda_rust_version from conda-forge in $toolchain" >&2
    micromamba create --yes --quiet --prefix "$toolchain" --channel conda-forge \
      "rust=$conda_rust_version" "rust-std-$wasm_target=$conda_rust_version"
  fi
  export PATH=$toolchain/bin:$PATH
}

# Installs Debian packages.
install_packages() {
  have apt-get || fail "Install these with your package manager, then run this again: $*"
  local as_root=()
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing $*" >&2
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "$@" >&2
}

# need_programs PROGRAM:PACKAGE… installs the package of each program that is not on PATH.
need_programs() {
  export PATH=$PATH:/usr/sbin
  local missing=() pair
  for pair in "$@"; do
    have "${pair%%:*}" || missing+=("${pair#*:}")
  done
  ((${#missing[@]} == 0)) || install_packages "${missing[@]}"
}

# Puts PostgreSQL's server programs on PATH. Debian keeps them in a folder for each version.
need_postgres() {
  have initdb && return
  [[ -n $(compgen -G '/usr/lib/postgresql/*/bin/initdb') ]] || install_packages postgresql
  PATH=$(dirname "$(compgen -G '/usr/lib/postgresql/*/bin/initdb' | sort -V | tail -1)"):$PATH
}

# Chromium, a Korean font for it, and the packages of the browser tests.
need_browser() {
  [[ -n ${USHER_TEST_CHROMIUM:-} ]] || need_programs chromium:chromium
  need_programs npm:npm fc-list:fontconfig
  [[ -n $(fc-list :lang=ko) ]] || install_packages fonts-noto-cjk
  if [[ ! end2end/node_modules/.package-lock.json -nt end2end/package-lock.json ]]; then
    npm --prefix end2end ci --no-audit --no-fund
  fi
}
