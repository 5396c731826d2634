#!/usr/bin/env bash
# Starts krigd on a temporary database, solves the constrained problem G24 through curl, and stops.
# The optimum is -5.50801, at x = 2.32952 and y = 3.17849.
set -euo pipefail

folder=$(mktemp -d)
touch "$folder/log"
"${KRIGD_BINARY:-$(dirname "$0")/../build/krigd}" --listen 127.0.0.1:0 --db "$folder/krigd.db" \
    2>"$folder/log" &
daemon=$!
trap 'kill "$daemon" && wait "$daemon"; rm -r "$folder"' EXIT
until url=$(grep -o 'http://.*' "$folder/log"); do
    kill -0 "$daemon" || { cat "$folder/log" >&2 && exit 1; }
    sleep 0.02
done

study=$url/v1/studies/g24
call() { curl --silent --show-error --fail-with-body --noproxy '*' "$@"; }

call -X PUT "$study" -o /dev/null -d '{
  "variables":   [{"name": "x", "type": "float", "min": 0, "max": 3},
                  {"name": "y", "type": "float", "min": 0, "max": 4}],
  "objectives":  [{"name": "f", "goal": "minimize"}],
  "constraints": [{"name": "g1", "max": 0}, {"name": "g2", "max": 0}],
  "seed": 1
}'

# Stands in for the experiment: turns a trial into the record of its results.
run_trial() {
    jq '.trials[0] | .params as {$x, $y} | {id, results: {
          f: (-$x - $y),
          g1: ($y - 2 * pow($x; 4) + 8 * pow($x; 3) - 8 * $x * $x - 2),
          g2: ($y - 4 * pow($x; 4) + 32 * pow($x; 3) - 88 * $x * $x + 96 * $x - 36)}}'
}

row() { printf '%5s %9s %9s %9s %9s %12s\n' "$@"; }
digits='def digits: if . then . * 1e5 | round / 1e5 else "-" end;'

row trial x y f feasible "best so far"
for _ in $(seq 20); do
    told=$(call -X POST "$study/ask" | run_trial | call "$study/tell" -d @-)
    best=$(call "$study" | jq -r "$digits .best.results.f | digits")
    read -r -a cells < <(jq -r "$digits"' .trials[0] |
        [.id, (.params.x, .params.y, .results.f | digits), .feasible] | @tsv' <<<"$told")
    row "${cells[@]}" "$best"
done
echo "Best after 20 evaluations: $best (the optimum is -5.50801)"
