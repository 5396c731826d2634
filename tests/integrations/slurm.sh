#!/bin/sh
# Runs deploy/slurm/array.sh on a real single-node Slurm, requeues a task in mid-evaluation, and
# checks that the study converges and loses nothing. Slurm lives in a network namespace of its own.
# Needs root, a build, and the Debian packages slurmctld, slurmd, slurm-client, munge and iproute2.
set -eu
if [ "${1-}" != isolated ]; then
    exec unshare --net --uts "$0" isolated
fi
root=$(cd "$(dirname "$0")/../.." && pwd)
scratch=$(mktemp -d)
cd "$scratch"
export PATH="$root/build:$PATH" SLURM_CONF="$scratch/slurm.conf"

daemons=
start() {
    "$@" >"$1.log" 2>&1 &
    daemons="$! $daemons"
}
finish() {
    [ $? = 0 ] || tail -n 15 ./*.log ./*.out >&2 || true
    scancel --name krigd || true
    for daemon in $daemons; do
        kill "$daemon" || true
        wait "$daemon" || true
    done
    rm -rf "$scratch"
}
trap finish EXIT
await() {
    for _ in $(seq 900); do
        "$@" && return
        sleep 0.2
    done
    echo "never came true: $*" >&2
    return 1
}

hostname localhost
ip link set lo up
ip address add 127.0.0.2/8 dev lo # or getaddrinfo sees no IPv4, and Slurm cannot resolve itself
cat >slurm.conf <<SETTINGS
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$scratch/munge.socket,cred_expire=5
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
StateSaveLocation=$scratch/state
SlurmdSpoolDir=$scratch/spool
SlurmctldPidFile=$scratch/slurmctld.pid
SlurmdPidFile=$scratch/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=2
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=4
PartitionName=all Nodes=localhost Default=YES
SETTINGS
mungekey --create --keyfile munge.key
start munged --foreground --force --socket "$scratch/munge.socket" --key-file "$scratch/munge.key" \
    --pid-file "$scratch/munge.pid" --seed-file "$scratch/munge.seed"
await test -S munge.socket
start slurmctld -D
start slurmd -D
start krigd

# The first task stalls in its second trial, until it has been requeued. The others keep the
# study open until it is back.
cat >simulate <<'SCRIPT'
#!/bin/sh
if [ "$SLURM_ARRAY_TASK_ID" != 1 ]; then
    [ ! -e stalled ] || until [ -e resumed ]; do sleep 0.2; done
elif [ -n "${SLURM_RESTART_COUNT-}" ]; then
    [ -e resumed ] || echo "$KRIGD_TRIAL" >resumed
elif [ -e warm ]; then
    echo "$KRIGD_TRIAL" >stalled
    sleep 600
fi
[ "$SLURM_ARRAY_TASK_ID" != 1 ] || touch warm
sleep 1
echo "$KRIGD_TRIAL" >>finished
exec "$@"
SCRIPT
chmod +x simulate
example=$root/deploy/example
krigctl create wing "$example/study.json"
job=$(sbatch --parsable --array=1-3 "$root/deploy/slurm/array.sh" wing -- \
    ./simulate "$example/simulate.sh" '{twist}' '{sweep}')

queue_is_empty() { queue=$(squeue --noheader) && [ -z "$queue" ]; }
await test -s stalled
scontrol requeue "${job}_1"
await queue_is_empty

echo "trial $(cat stalled) was pre-empted, and the requeued task took up trial $(cat resumed)"
cmp stalled resumed
krigctl status wing
krigctl status wing --json | jq --exit-status --argjson runs "$(wc -l <finished)" '
    .counts == {pending: 0, completed: 30, failed: 0, expired: 0, cancelled: 0}
    and $runs == 30 and .best.results.drag < 200.01'
echo "slurm: passed"
