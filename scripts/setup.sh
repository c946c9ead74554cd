# shellcheck shell=bash
# Shared by ./run and ./test. Everything here talks on standard error, so that results can be piped.

# shellcheck disable=SC2034  # for the scripts that source this one
build_packages=(g++ cmake ninja-build libhwy-dev libtomlplusplus-dev libfmt-dev libfast-float-dev nlohmann-json3-dev
  libcli11-dev zlib1g-dev libgif-dev libtinyobjloader-dev pkg-config libedit-dev libcpp-httplib-dev libopenmpi-dev)

say() { printf '%s\n' "$*" >&2; }

# Installs whichever of the named Debian packages are missing.
need_packages() {
  if ! command -v dpkg-query >/dev/null; then
    say "This is not Debian, so nothing is installed for you. Carom needs the equivalents of: $*"
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      say "Some packages are missing. As root, run: apt-get install ${missing[*]}"
      exit 1
    fi
    as_root=(sudo)
  fi
  say "Installing Debian packages${as_root:+ with sudo}: ${missing[*]}"
  "${as_root[@]}" apt-get update -qq </dev/null >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" </dev/null >&2
}

# A Node.js from elsewhere brings its own npm, which Debian's would conflict with.
need_lab_packages() {
  need_packages emscripten
  command -v npm >/dev/null || need_packages npm
}

# Runs a command, showing its output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1 </dev/null) || {
    say "$output"
    return 1
  }
}

# configure ROOT [CMAKE OPTIONS]: sets up ROOT/build. One that was made by hand keeps its generator.
configure() {
  local root=$1 generator=()
  shift
  [[ -f $root/build/CMakeCache.txt ]] || generator=(-G Ninja)
  quietly cmake -S "$root" --preset release "${generator[@]}" "$@"
}

# build FOLDER TARGET...
build() {
  local folder=$1
  shift
  quietly cmake --build "$folder" --parallel "$(nproc)" --target "$@"
}
