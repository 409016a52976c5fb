#!/usr/bin/env bash
# Runs the README's two commands on the last commit, in a minimal Debian 12 root that has only
# the compiler and CMake besides.
set -euo pipefail
# shellcheck source=scripts/packages.sh
. scripts/packages.sh
# shellcheck source=scripts/minimal-root.sh
. scripts/minimal-root.sh
root=$(mktemp -d "${TMPDIR:-/var/tmp}/novikoff-root-XXXXXX")
trap 'as_root rm -rf --one-file-system "$root"' EXIT
make_root "$root"
lend_toolchain "$root"
as_root git -c safe.directory='*' clone -q "file://$PWD" "$root/novikoff"
in_root "$root" '
  cd /novikoff
  ./run train examples/loans.csv --cv 5 -o loans.json
  ./check'
echo "ok: both commands pass in a minimal Debian 12"
