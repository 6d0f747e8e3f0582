# Sourced by the other scripts: installs what is missing, and builds.
# shellcheck shell=bash

KBCC_ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
KBCC_BUILD_DIR=${KBCC_BUILD_DIR:-$KBCC_ROOT/build}
KBCC_JOBS=${KBCC_JOBS:-$(getconf _NPROCESSORS_ONLN)}
KBCC_PACKAGES=(g++ cmake make libxtensor-dev libxtensor-blas-dev libopenblas-dev
  nlohmann-json3-dev libprotozero-dev libcli11-dev libboost-math-dev doctest-dev libfann-dev
  zlib1g-dev)

# kbcc_install PACKAGE...: on a system with apt, installs those that are missing.
kbcc_install() {
  command -v apt-get >/dev/null || return 0
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing with apt-get: ${missing[*]}"
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq -y --no-install-recommends "${missing[@]}"
}

# kbcc_configure [CMAKE_FLAG...]
kbcc_configure() {
  kbcc_install "${KBCC_PACKAGES[@]}"
  cmake -S "$KBCC_ROOT" -B "$KBCC_BUILD_DIR" --log-level=WARNING "$@" >/dev/null && return
  echo "kbcc needs CMake 3.25, a C++20 compiler, and what Debian packages as:" >&2
  echo "  ${KBCC_PACKAGES[*]}" >&2
  return 1
}

# kbcc_build TARGET...: programs land in $KBCC_BUILD_DIR/bin.
kbcc_build() {
  kbcc_configure
  echo "Building $* in $KBCC_BUILD_DIR"
  cmake --build "$KBCC_BUILD_DIR" --parallel "$KBCC_JOBS" --target "$@" >"$KBCC_BUILD_DIR/build.log" 2>&1 ||
    { cat "$KBCC_BUILD_DIR/build.log" >&2 && return 1; }
}
