#!/bin/sh
# Has each deployment file read by its own tool, without running it. Needs a build, and:
# systemd-analyze, promtool, docker compose (or COMPOSE=docker-compose), kubernetes-validate, groff.
set -eu
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# For tools that only warn about a misspelt key.
silently() {
    said=$("$@" 2>&1) && [ -z "$said" ] && return
    echo "$said" >&2
    return 1
}

# The unit's program has to exist.
sed "s|^ExecStart=krigd|ExecStart=$PWD/../build/krigd|" systemd/krigd.service >"$scratch/krigd.service"
silently systemd-analyze verify --man=no "$scratch/krigd.service"
systemd-analyze security --offline=true --threshold=20 "$scratch/krigd.service" >"$scratch/score"
tail -n 1 "$scratch/score"

promtool check config prometheus/prometheus.yml
promtool test rules checks/alerts_test.yml
jq '{groups: [{name: "panels", rules: [.panels[].targets[].expr | sub("\\$__rate_interval"; "5m")]
    | to_entries | map({record: "panel:\(.key)", expr: .value})}]}' grafana/krigd.json >"$scratch/panels.yml"
promtool check rules "$scratch/panels.yml"

KRIGD_TOKEN=unused ${COMPOSE-docker compose} -f compose/compose.yaml --profile example config --quiet
kubernetes-validate --strict kubernetes/*.yaml
silently groff -man -ww -z man/*.1
echo "files: passed"
