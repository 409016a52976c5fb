# shellcheck shell=bash
# A minimal Debian 12, to try things in. A machine that has been worked on hides a package that the
# scripts forgot; this root has none to hide it with.

# make_root FOLDER
make_root() {
  install_packages debootstrap
  as_root debootstrap --variant=minbase bookworm "$1" >/dev/null
  as_root chmod 755 "$1"
  # The root trusts the certificates that this machine trusts, in case the network needs its own.
  as_root cp /etc/ssl/certs/ca-certificates.crt "$1/trusted.crt"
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
    exec chroot "$0" env -i HOME=/root LANG=C.UTF-8 PATH=/usr/sbin:/usr/bin:/sbin:/bin \
      PIP_CERT=/trusted.crt bash -ec "$1"' "$1" "$2"
}
