#!/bin/sh
# Builds a Debian package, in build-deb/ unless another folder is named. Needs no root.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
source=$(dirname "$(dirname "$here")")
build=$(realpath -m "${1-$source/build-deb}")
stage=$build/debian/krigd # where dpkg's tools expect it
umask 022

[ -f "$build/build.ninja" ] || meson setup "$build" "$source" --prefix=/usr --strip -Dtests=disabled
rm -rf "$build/debian"
meson install -C "$build" --quiet --destdir "$stage"
cd "$build"
gzip -9n "$stage"/usr/share/man/man1/*
install -D -m 644 "$source/LICENSE" "$stage/usr/share/doc/krigd/copyright"
install -D -m 755 -t "$stage/DEBIAN" "$here/postinst" "$here/prerm"
echo 'activate-noawait ldconfig' >"$stage/DEBIAN/triggers"

: >debian/control # dpkg-shlibdeps only wants it to exist
depends=$(dpkg-shlibdeps -O "$stage"/usr/bin/* "$stage"/usr/lib/*/libkrig.so.*.*)
version=$("$stage/usr/bin/krigctl" --version)
cat - "$here/control" >"$stage/DEBIAN/control" <<FIELDS
Package: krigd
Version: ${version#* }
Architecture: $(dpkg --print-architecture)
Installed-Size: $(du -sk "$stage" | cut -f1)
Depends: ${depends#*=}
FIELDS
dpkg-deb --root-owner-group --build "$stage" .
