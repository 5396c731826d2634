#!/bin/sh
# Every timing, in one run: speed.sh [FOLDER ON A DISK]. Needs the peers, wrk and an idle machine.
# Most of its time goes to the peers on the largest cases.
set -eu
disk=$(mktemp -d "$(realpath "${1:-.}")/speed.XXXXXX")
memory=$(mktemp -d /dev/shm/speed.XXXXXX)
cd "$(dirname "$0")"
export OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 RAYON_NUM_THREADS=1

daemons=
trap 'kill $daemons; wait; rm -r "$disk" "$memory"' EXIT
trap exit INT TERM
# Starts a daemon on the first core with its database in a folder, and sets url.
serve() {
    taskset -c 0 ../build/krigd --listen 127.0.0.1:0 --db "$1/krigd.db" 2>"$1/log" &
    daemons="$daemons $!"
    until url=$(grep -o 'http://.*' "$1/log"); do sleep 0.1; done
}
serve "$memory"
export KRIGD_URL="$url"
serve "$disk"
export KRIGD_DISK_URL="$url"

taskset -c 0 python3 latency.py krigd krigd-disk optuna-gp botorch egobox-ask --all
../build/bench/floor
python3 routes.py
python3 load.py --disk "$disk"
