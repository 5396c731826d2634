#!/bin/sh
# Usage: tests/fuzz/api.sh [EXAMPLES]
# Has Schemathesis (pip install schemathesis) look for 5xx replies, and for replies that differ from
# the OpenAPI document, on a daemon of its own. The second pass aims at a study with results.
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
examples=${1-50}
folder=$(mktemp -d)
cd "$folder"
: >log
"${KRIGD_BINARY-$root/build/krigd}" --listen 127.0.0.1:0 --db db --log errors 2>log &
daemon=$!
trap 'kill $daemon; wait; rm -r "$folder"' EXIT
until url=$(sed -n 's/^listening on //p' log) && [ -n "$url" ]; do
    kill -0 $daemon
    sleep 0.1
done

check() {
    printf '[parameters]\n"query.wait" = 0\n%s\n' "$1" >schemathesis.toml
    shift
    schemathesis run "$url/openapi.json" --max-examples "$examples" --seed 1 --warnings off \
        --suppress-health-check all --request-timeout 120 --continue-on-failure --checks \
        not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance \
        "$@"
}

check ""
curl -fsS -o /dev/null -X PUT "$url/v1/studies/filled" -d '{"budget": 60,
    "variables": [{"name": "x", "type": "float", "min": 0, "max": 1}],
    "objectives": [{"name": "y", "goal": "minimize"}]}'
printf 'x,y\n0,1\n0.3,0\n0.6,2\n1,5\n' |
    curl -fsS -o /dev/null "$url/v1/studies/filled/tell" --data-binary @-
check '"path.name" = "filled"' --exclude-operation-id deleteStudy --phases coverage,fuzzing
