#!/bin/sh
# Usage: image.sh [ROOTFS]
# Builds the Dockerfile, which builds and installs the .deb, and runs the example in the image.
# Needs root, buildah, debootstrap and iproute2, but no container engine or registry: the base is
# ROOTFS, or else a Debian 12 that debootstrap makes.
set -eu
checks=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf --one-file-system "$scratch"' EXIT
export BUILDAH_ISOLATION=chroot BUILDAH_FORMAT=docker CONTAINERS_STORAGE_CONF="$scratch/storage.conf"
cat >"$CONTAINERS_STORAGE_CONF" <<SETTINGS
[storage]
driver = "vfs"
graphroot = "$scratch/images"
runroot = "$scratch/run"
SETTINGS

rootfs=${1-$scratch/rootfs}
[ $# -gt 0 ] || debootstrap --variant=minbase bookworm "$rootfs" >/dev/null
base=$(buildah from scratch)
buildah add --quiet "$base" "$rootfs" /
buildah commit --quiet --rm "$base" base

buildah bud --pull-never --build-arg BASE=localhost/base --tag krigd "$checks/../.."
container=$(buildah from --pull-never localhost/krigd)
# shellcheck disable=SC2016 # for the shell in the image
buildah run "$container" -- sh -c 'test "$(id -u)" = 10001 && test -w /data && dpkg -s krigd'
buildah run "$container" -- sh -s /usr <"$checks/optimize.sh"

# With its defaults the image listens on every address, so this runs with no network but loopback.
# shellcheck disable=SC2016 # for the shell in the image
unshare --net sh -ec 'ip link set lo up; exec "$@"' sh \
    buildah run --network host "$container" -- sh -ec '
    krigd &
    trap "kill $!; wait" EXIT
    krigctl status 2>&1 | grep KRIGD_TOKEN
    KRIGD_TOKEN_FILE=krigd.db-token krigctl create wing /usr/share/krigd/example/study.json'
echo "image: passed"
