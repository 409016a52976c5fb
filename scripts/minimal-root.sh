# shellcheck shell=bash
# A minimal Debian 12, to try things in. A machine that has been worked on hides a package that the
# scripts forgot; this root has none to hide it with.

# make_root FOLDER
make_root() {
  install_packages debootstrap
  as_root debootstrap --variant=minbase bookworm "$1" >/dev/null
  as_root chmod 755 "$1"
  # An installed Debian has the security updates among its sources, and clang 22 comes with those.
  # shellcheck disable=SC2016
  apt-get indextargets --format 'deb $(REPO_URI) $(RELEASE) main' 'Release: bookworm-security' |
    sort -u | as_root tee -a "$1/etc/apt/sources.list" >/dev/null
  # The root trusts the certificates that this machine trusts, in case the network needs its own.
  as_root cp /etc/ssl/certs/ca-certificates.crt "$1/trusted.crt"
}

# lend_toolchain FOLDER
# Debian 12 has neither GCC 16 nor CMake 4.4, so the root gets a copy of this machine's.
lend_toolchain() {
  local gcc cmake tool
  gcc=$(realpath "$(dirname "$(g++ -print-libgcc-file-name)")/../../../..")
  cmake=$(realpath "$(dirname "$(realpath "$(command -v cmake)")")/..")
  if [ "$gcc" = /usr ] || [ "$cmake" = /usr ]; then
    echo "This needs GCC and CMake in folders of their own, apart from the system's packages." >&2
    exit 1
  fi
  as_root cp -a --parents "$gcc" "$cmake" "$1"
  for tool in gcc g++ cc c++ cmake ctest; do
    as_root cp -a --parents "$(command -v $tool)" "$1"
    [ -L "$1/usr/local/bin/$tool" ] || [ -e "$1/usr/local/bin/$tool" ] ||
      as_root ln -s "$(command -v $tool)" "$1/usr/local/bin"
  done
  echo "$gcc/lib" | as_root tee "$1/etc/ld.so.conf.d/00-gcc.conf" >/dev/null
  as_root ldconfig -r "$1"
}

# in_root FOLDER COMMANDS
in_root() {
  # The mounts belong to this one command, so they are gone before the root is removed.
  # shellcheck disable=SC2016
  as_root unshare --mount --propagation private sh -ec '
    mount --bind "$0" "$0"
    mount --types proc proc "$0/proc"
    mount --rbind /dev "$0/dev"
    mount --rbind /sys "$0/sys"
    exec chroot "$0" env -i HOME=/root LANG=C.UTF-8 PATH=/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin \
      PIP_CERT=/trusted.crt bash -ec "$1"' "$1" "$2"
}
