#!/bin/sh
# Run make on a copy of this checkout in a minimal Debian 13, which is kept in build/debian.
#
#   sudo sh platforms/debian.sh setup test
set -eu

cd "$(dirname "$0")/.."
root=${KEMBENCH_BUILD_DIR:-$PWD/build}/debian
copy=/root/kembench

if [ "$(id -u)" != 0 ]; then
    echo "debian.sh: chroot needs root. Run it again with sudo." >&2
    exit 1
fi

if [ ! -e "$root/unpacked" ]; then
    rm -rf "$root"
    mkdir -p "$root"
    mmdebstrap --quiet --variant=minbase --include=make,ca-certificates trixie "$root"
    # Whatever this machine trusts, such as a proxy, is trusted there too.
    cp -R /usr/local/share/ca-certificates "$root/usr/local/share"
    chroot "$root" update-ca-certificates >/dev/null
    cp /etc/hosts "$root/etc"
    touch "$root/unpacked"
fi

mkdir -p "$root$copy"
find "$root$copy" -mindepth 1 -maxdepth 1 ! -name build ! -name .venv -exec rm -rf {} +
{ git ls-files -z --cached --others --exclude-standard && printf '.git\0'; } |
    tar -c --null --files-from=- | tar -xC "$root$copy" --no-same-owner

# The mounts end with the namespace, so removing the folder can never reach this machine's files.
# shellcheck disable=SC2016 # The inner shell expands these.
exec unshare --mount sh -ec '
    root=$1
    shift
    mount --rbind "$root" "$root"
    for folder in proc sys dev; do mount --rbind "/$folder" "$root/$folder"; done
    exec chroot "$root" "$@"' sh "$root" \
    env -i HOME=/root LANG=C.UTF-8 PATH=/usr/sbin:/usr/bin \
    PIP_CERT=/etc/ssl/certs/ca-certificates.crt KEMBENCH_NO_SKIPS="${KEMBENCH_NO_SKIPS:-}" \
    make -C "$copy" "$@"
