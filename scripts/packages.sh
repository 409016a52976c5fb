# shellcheck shell=bash
# The system packages, by their Debian names, and how to get those that are missing.
# GCC 16 and CMake 4.4 are newer than Debian 12's, so they must be on the PATH already.

# shellcheck disable=SC2034
build_packages=(ninja-build binutils libc6-dev libhwy-dev libfmt-dev libfast-float-dev nlohmann-json3-dev
  libgmp-dev libutf8proc-dev libcli11-dev zlib1g-dev libbz2-dev liblzma-dev libzstd-dev libzip-dev
  libpugixml-dev)
# shellcheck disable=SC2034
python_packages=(python3-venv python3-dev)
# shellcheck disable=SC2034
check_packages=(git libgtest-dev libbenchmark-dev clang-22 libclang-rt-22-dev clang-format-22
  clang-tidy-22 shellcheck tidy chromium fonts-dejavu-core locales zstd time postgresql-15
  # Debian only recommends the other four, but eslint does not start without them.
  eslint node-chalk node-js-yaml node-strip-ansi node-text-table)
# shellcheck disable=SC2034
bench_packages=(liblinear-tools)

as_root() {
  if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi
}

install_packages() {
  if ! command -v apt-get >/dev/null; then
    # Only the first build says so. CMake stops if a library is really missing.
    [ -e build/build.ninja ] ||
      echo "This needs the equivalents of these Debian packages: $*. environment.yml has them from conda-forge." >&2
    return
  fi
  local package missing=() installed
  installed=$(dpkg-query -W -f '${db:Status-Status} ${Package}\n' "$@" 2>/dev/null || true)
  for package in "$@"; do
    [[ $'\n'$installed$'\n' == *$'\n'"installed $package"$'\n'* ]] || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  if [ "$(id -u)" -ne 0 ] && ! command -v sudo >/dev/null; then
    echo "Some packages are missing. As root, run: apt-get install ${missing[*]}" >&2
    exit 1
  fi
  echo "Installing ${missing[*]}" >&2
  # Standard input may be the data that novikoff is about to read.
  {
    as_root apt-get update -qq
    as_root env DEBIAN_FRONTEND=noninteractive \
      apt-get install -y -qq --no-install-recommends "${missing[@]}"
  } </dev/null >&2
}

# Waits until no other shell is building in the folder, and holds it until this one ends.
lock_folder() {
  mkdir -p "$1"
  if command -v flock >/dev/null; then exec 9<"$1" && flock 9; fi
}

# Makes .venv, and installs a requirements file into it unless that has been done.
install_requirements() {
  local done_with
  done_with=.venv/$(basename "$1")
  [ -x .venv/bin/pip ] || "$(command -v /usr/bin/python3 || command -v python3)" -m venv .venv
  cmp -s "$1" "$done_with" && return
  .venv/bin/pip install -q --no-compile -r "$1"
  cp "$1" "$done_with"
}
