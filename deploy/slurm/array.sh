#!/bin/sh
# Each task of the array is a worker. Options given to sbatch override those below.
#
#   export KRIGD_URL=http://login-node:8951 KRIGD_TOKEN_FILE=~/krigd-token
#   sbatch --array=1-8 --time=12:00:00 array.sh wing -- ./simulate {twist}
#
#SBATCH --job-name=krigd
#SBATCH --array=1-4
#SBATCH --requeue
#SBATCH --open-mode=append

# The key survives a requeue, so the task takes up the trial that it had to leave. A task with
# nothing to do gives its node back, after long enough to inherit the trial of one that died.
task=slurm-${SLURM_ARRAY_JOB_ID:?submit this with sbatch}-$SLURM_ARRAY_TASK_ID
exec krigctl work --key "$task" --worker "$task" --max-idle 300 --patience 900 "$@"
