#!/bin/sh
# Usage: optimize.sh PREFIX [COMMAND...]
# Runs the example study with the programs installed under PREFIX, in an empty folder, and checks
# that it finds the optimum. Then runs COMMAND, with KRIGD_URL naming the same daemon.
set -eu
prefix=$1
shift
scratch=$(mktemp -d)
cd "$scratch"
export KRIGD_TOKEN=a-token-for-this-check-only
: >log
"$prefix/bin/krigd" --listen 127.0.0.1:0 --db krigd.db 2>log &
daemon=$!
trap 'kill "$daemon" && wait "$daemon"; rm -rf "$scratch"' EXIT
until KRIGD_URL=$(sed -n 's/^listening on //p' log | grep .); do
    kill -0 "$daemon" || { cat log >&2 && exit 1; }
    sleep 0.1
done
export KRIGD_URL

example=$prefix/share/krigd/example
"$prefix/bin/krigctl" create wing "$example/study.json"
"$prefix/bin/krigctl" work wing --jobs 2 -- "$example/simulate.sh" '{twist}' '{sweep}' >said 2>&1 ||
    { cat said >&2 && exit 1; }
"$prefix/bin/krigctl" status wing | tee status
grep -q '30 completed' status
grep -qE 'best: drag=200(\.00| )' status
"$@"
