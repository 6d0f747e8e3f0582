# Sourced by the check-* scripts: a scratch folder, and packages from conda-forge.
# shellcheck shell=bash
source "$(dirname "${BASH_SOURCE[0]}")/build.sh"

CXX=${CXX:-g++}
KBCC_WARNINGS=(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Werror)
KBCC_SCRATCH=$(mktemp -d)
trap 'rm -rf "$KBCC_SCRATCH"' EXIT

# kbcc_conda FOLDER PACKAGE...: installs them there, unless the folder exists. Without micromamba,
# the script ends with status 77, for "skipped".
kbcc_conda() {
  [[ -d $1 ]] && return
  command -v micromamba >/dev/null || { echo "skipped: micromamba is needed for ${*:2}" && exit 77; }
  micromamba create --quiet --yes --prefix "$1" --channel conda-forge "${@:2}"
}
