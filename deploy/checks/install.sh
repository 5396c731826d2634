#!/bin/sh
# Installs the last commit from a git URL, away from the checkout, and uses each part: the
# programs, libkrig, and the Python client both from that URL and from a wheel.
# Needs packages.txt, git, python3-venv, and a package index for setuptools.
set -eu
checks=$(cd "$(dirname "$0")" && pwd)
url=file://$(git -C "$checks" rev-parse --show-toplevel)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

git clone --quiet "$url" source
meson setup build source --prefix "$scratch/prefix" --libdir lib -Dtests=disabled >/dev/null
meson install -C build --quiet >/dev/null
cp source/clients/libkrig/example.c .
/usr/bin/python3 -m venv from-url
/usr/bin/python3 -m venv from-wheel
from-url/bin/pip install --quiet "git+$url#subdirectory=clients/python"
from-wheel/bin/pip wheel --quiet --wheel-dir wheels source/clients/python
from-wheel/bin/pip install --quiet --no-index wheels/krigd-*.whl
rm -rf source build

# shellcheck disable=SC2046 # one word for each flag
cc -Wall -Werror example.c $(PKG_CONFIG_PATH=prefix/lib/pkgconfig pkg-config --cflags --libs krig)
LD_LIBRARY_PATH=prefix/lib ./a.out

for environment in from-url from-wheel; do
    "$checks/optimize.sh" "$scratch/prefix" "$scratch/$environment/bin/python" -c '
import krigd
best = krigd.minimize(lambda p: (p["x"] - 2) ** 2, {"x": (-5, 5)}, budget=15).best()
assert abs(best.params["x"] - 2) < 0.01, best
print(krigd.__file__, "found", best.params)'
done
echo "install: passed"
