#!/bin/sh
# Usage: tests/fuzz/run.sh [SECONDS [DECODER...]]
# Runs libFuzzer on each decoder, two at a time. Needs the packages clang and libclang-rt-dev.
# Logs, findings and the grown corpus are left in build-fuzz/.
set -eu
cd "$(dirname "$0")/../.."
seconds=${1-600}
if [ $# -gt 1 ]; then shift; else set -- spec tell form csv; fi

[ -f build-fuzz/build.ninja ] ||
    CC=clang meson setup build-fuzz -Db_sanitize=address,undefined -Db_lundef=false -Dwerror=false \
        -Doptimization=1 -Dc_args='-fsanitize=fuzzer-no-link -fno-sanitize-recover=all'
ninja -C build-fuzz tests/fuzz/fuzzer

cd build-fuzz
# shellcheck disable=SC2016 # the inner shell expands these
printf '%s\n' "$@" | xargs -P 2 -n 1 sh -c '
    mkdir -p "corpus/$1"
    DECODER=$1 OPENBLAS_NUM_THREADS=1 tests/fuzz/fuzzer -max_total_time="$0" -timeout=20 \
        -artifact_prefix="$1-" "corpus/$1" "../tests/fuzz/corpus/$1" 2>"$1.log"
    status=$?
    echo "$1: $(tail -n 1 "$1.log")"
    exit $status' "$seconds"
