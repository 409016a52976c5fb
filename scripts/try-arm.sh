#!/usr/bin/env bash
# Cross-compiles for 64-bit Arm, runs the C++ tests under QEMU, and compares what the program learns
# and predicts there with what build/novikoff does here, byte for byte.
set -euo pipefail
# shellcheck source=scripts/packages.sh
. scripts/packages.sh
install_packages binutils-aarch64-linux-gnu qemu-user mmdebstrap
sysroot=$PWD/build-arm/sysroot
mkdir -p build-arm

# Debian 12 has no GCC 16 for Arm, so clang compiles, with GCC 16's standard library from conda-forge.
[ -d build-arm/gcc ] || micromamba create -q -y -p "$PWD/build-arm/gcc" -c conda-forge \
  'libstdcxx-devel_linux-aarch64>=16' 'libgcc-devel_linux-aarch64>=16'
gcc=$(echo "$PWD"/build-arm/gcc/lib/gcc/aarch64-*/*)

# The Arm libraries are only unpacked there, so this machine's own packages stay as they are.
libraries=$(printf '%s\n' "${build_packages[@]}" libgtest-dev | grep -e -dev | paste -sd ,)
if [ "$(cat build-arm/libraries 2>/dev/null)" != "$libraries" ]; then
  as_root rm -rf "$sysroot"
  as_root mmdebstrap --quiet --variant=extract --architectures=arm64 --include="$libraries" bookworm "$sysroot"
  # A link to /lib must stay inside.
  # shellcheck disable=SC2016
  as_root find "$sysroot" -lname '/*' -exec sh -c 'ln -sfn "$0$(readlink "$1")" "$1"' "$sysroot" {} ';'
  echo "$libraries" >build-arm/libraries
fi

export QEMU_LD_PREFIX=$sysroot QEMU_SET_ENV=LD_LIBRARY_PATH=$gcc
cmake -S . -B build-arm -G Ninja -DCMAKE_BUILD_TYPE=Release -DNOVIKOFF_WERROR=ON \
  -DNOVIKOFF_BUILD_TESTS=ON -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 \
  -DCMAKE_CXX_COMPILER=clang++-22 -DCMAKE_CXX_COMPILER_TARGET=aarch64-linux-gnu \
  -DCMAKE_CXX_FLAGS="-march=armv8-a+crypto --gcc-install-dir=$gcc" -DCMAKE_SYSROOT="$sysroot" \
  -DCMAKE_FIND_ROOT_PATH_MODE_{LIBRARY,INCLUDE,PACKAGE}=ONLY \
  -DCMAKE_CROSSCOMPILING_EMULATOR=qemu-aarch64 >/dev/null
cmake --build build-arm --parallel "$(nproc)" --target novikoff_{program,tests,example,loans} -- --quiet
qemu-aarch64 build-arm/novikoff --version

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
# compare DATA OPTION...
compare() {
  build/novikoff train "$@" -o "$work/here.json" >/dev/null 2>&1
  qemu-aarch64 build-arm/novikoff train "$@" -o "$work/arm.json" >/dev/null 2>&1
  cmp "$work/here.json" "$work/arm.json"
  build/novikoff predict "$work/here.json" "$1" >"$work/here.txt" 2>/dev/null
  qemu-aarch64 build-arm/novikoff predict "$work/here.json" "$1" 2>/dev/null | cmp - "$work/here.txt"
  echo "same bits: ${1##*/} ${*:2}"
}

# Enough rows for the fast paths and the threads, with noise, and with two classes or five.
for classes in 2 5; do
  python3 -c "import random
random.seed(1)
for _ in range(20000):
    x = [random.gauss(j, 1 + j) for j in range(19)]
    print(*x, int(abs(x[0] + x[1] + random.gauss(0, 1))) % $classes, sep=',')" >"$work/$classes-classes.csv"
done
for data in examples/loans.csv "$work"/*-classes.csv; do
  compare "$data" --algorithm pla --max-epochs 20
  compare "$data" --algorithm pocket --max-updates 2000
  compare "$data" --algorithm averaged
  compare "$data" --algorithm scorecard
  compare "$data" --algorithm adaline --max-epochs 3
  compare "$data" --algorithm svm --max-epochs 3
  compare "$data" --hidden 20,5 --activation tanh --max-epochs 2
done
compare examples/loans.csv --bands
compare examples/messages.csv --ignore amount
compare examples/orders.conll --sequences
compare examples/spaced.txt --segments

ctest --test-dir build-arm --parallel "$(nproc)" --output-on-failure | tail -n 40
echo "ok: Arm"
