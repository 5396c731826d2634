#!/bin/sh
# Usage: image.sh [ROOTFS]
# Builds the Dockerfile, which builds and installs the .deb, and runs the example in the image.
# Needs root, buildah and debootstrap, but no container engine or registry: the base is ROOTFS, or
# else a Debian 12 that debootstrap makes.
set -eu
checks=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf --one-file-system "$scratch"' EXIT
export BUILDAH_ISOLATION=chroot BUILDAH_FORMAT=docker
in_scratch() { buildah --root "$scratch/images" --runroot "$scratch/run" --storage-driver vfs "$@"; }

rootfs=${1-$scratch/rootfs}
[ $# -gt 0 ] || debootstrap --variant=minbase bookworm "$rootfs" >/dev/null
base=$(in_scratch from scratch)
in_scratch add --quiet "$base" "$rootfs" /
in_scratch commit --quiet --rm "$base" base

in_scratch bud --pull-never --build-arg BASE=localhost/base --tag krigd "$checks/../.."
container=$(in_scratch from --pull-never localhost/krigd)
# shellcheck disable=SC2016 # for the shell in the image
in_scratch run "$container" -- sh -c 'test "$(id -u)" = 10001 && test -w /data && dpkg -s krigd'
in_scratch run "$container" -- sh -s /usr <"$checks/optimize.sh"
echo "image: passed"
