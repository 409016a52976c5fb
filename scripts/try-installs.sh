#!/usr/bin/env bash
# Builds the packages of the last commit into dist/, and trains a model through each way to install,
# in a folder outside the checkout. It installs the .deb on this machine, and removes it again.
set -euo pipefail
root=$PWD
# shellcheck source=scripts/packages.sh
. scripts/packages.sh
# shellcheck source=scripts/minimal-root.sh
. scripts/minimal-root.sh
install_packages dpkg-dev file man-db
install_requirements scripts/requirements-package.txt
work=$(mktemp -d)
trap 'as_root dpkg --purge novikoff >/dev/null 2>&1; as_root rm -rf --one-file-system "$work"' EXIT
cd "$work"
git clone -q "file://$root" source
mkdir -p "$root/dist"
unset PYTHONPATH

# try_python NAME WHAT_PIP_INSTALLS
try_python() {
  python3 -m venv "$1"
  "$1/bin/pip" install -q "$2"
  "$1/bin/python" -c "import novikoff
assert novikoff.Perceptron(shuffle=False).fit([[3, 3], [4, 3], [1, 1]], [1, 1, 0]).n_updates_ == 7
assert novikoff.train('source/examples/three-points.csv', algorithm='pla').n_updates_ == 7"
  "$1/bin/novikoff" train source/examples/three-points.csv --algorithm pla | grep "after 7 updates" >/dev/null
  echo "ok: $1"
}

# try_cmake NAME OPTION...
try_cmake() {
  cmake -S source/examples/cpp -B "$1" -G Ninja "${@:2}" >/dev/null 2>&1
  cmake --build "$1" >/dev/null
  "$1/example" | grep -F "w = (1, 1), b = -3" >/dev/null
  (cd source && "../$1/loans") | grep -F "row 6: no" >/dev/null
  echo "ok: $1"
}

# The wheel is built from the sdist, which proves that too.
python -m build source --outdir raw >build.log 2>&1 || { cat build.log; exit 1; }
auditwheel repair raw/*.whl --wheel-dir wheels 2>/dev/null
try_python wheel wheels/*.whl
if ldd wheel/lib/*/site-packages/novikoff/_core*.so | grep -E 'hwy|fmt|gmp|utf8proc|zip|zstd|pugi' | grep -v novikoff.libs; then
  echo "The wheel is not self-contained." >&2
  exit 1
fi
licences=$(echo wheel/lib/*/site-packages/novikoff-*.dist-info/licenses/bundled)
for library in wheel/lib/*/site-packages/novikoff.libs/*; do
  # auditwheel has put a hash into the name.
  owner=$(dpkg-query --search "*/$(basename "$library" | sed -E 's/-[0-9a-f]{8}//')" | cut -d : -f 1)
  test -s "$licences/$owner"
done
grep -q "GNU LESSER GENERAL PUBLIC LICENSE" "$licences/common-licenses/LGPL-3"
test -s "$licences/nanobind" -a -s "$licences/libcli11-dev"
echo "ok: licences"

make_root minimal
as_root cp wheels/*.whl source/examples/loans.csv minimal
# shellcheck disable=SC2016
in_root minimal '
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends pipx >/dev/null 2>&1
  if command -v cc gcc g++ clang || dpkg -l | grep -e -dev; then exit 1; fi
  pipx install "$(echo /*.whl)[parquet]" >/dev/null 2>&1
  PATH=$PATH:~/.local/bin
  ~/.local/pipx/venvs/novikoff/bin/python -c "import pyarrow.csv, pyarrow.parquet
pyarrow.parquet.write_table(pyarrow.csv.read_csv(\"loans.csv\"), \"loans.parquet\")"
  novikoff train loans.parquet --test loans.csv 2>/dev/null | grep "% right" >/dev/null'
echo "ok: pipx in a minimal Debian 12"
try_python pip-from-git "git+file://$root"

cmake -S source -B deb -G Ninja -DCMAKE_INSTALL_PREFIX=/usr >/dev/null
cmake --build deb --target package >/dev/null
as_root apt-get install -y -qq "$work"/deb/*.deb >/dev/null 2>&1
/usr/bin/novikoff train source/examples/three-points.csv --algorithm pla | grep "after 7 updates" >/dev/null
man --local-file deb/novikoff.1 | grep -e --zero-score >/dev/null
dpkg --contents deb/*.deb | grep -F bundled/libcli11-dev >/dev/null
echo "ok: deb"
try_cmake find-package
try_cmake fetch-content -DNOVIKOFF_GIT="file://$root"

cp raw/*.tar.gz wheels/*.whl deb/*.deb "$root/dist"
ls "$root/dist"
