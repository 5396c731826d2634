#!/bin/sh
# Installs the Debian packages that are missing, builds krigd, and then:
#   ./build.sh         stops
#   ./build.sh demo    optimizes a constrained example through curl
#   ./build.sh test    runs the tests
#   ./build.sh packages FILE...   only installs the packages that those files list
set -eu
cd "$(dirname "$0")"

install_packages() {
    missing=$(cat "$@" | while read -r package; do
        dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
            echo "$package"
    done)
    [ -n "$missing" ] || return 0
    as_root=$([ "$(id -u)" = 0 ] || echo sudo)
    $as_root apt-get update -qq
    # shellcheck disable=SC2086 # one word for each package
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
}

build() {
    [ -f build/build.ninja ] || meson setup build
    meson configure build -Dtests="$1"
    meson compile -C build
}

case "${1-}" in
"")
    install_packages packages.txt
    build auto
    ;;
demo)
    install_packages packages.txt
    build auto
    examples/quickstart.sh
    ;;
test)
    install_packages packages.txt tests/packages.txt
    build enabled
    meson test -C build --print-errorlogs
    ;;
packages)
    shift
    install_packages "$@"
    ;;
*)
    sed -n '2,6s/^# //p' "$0" >&2
    exit 2
    ;;
esac
