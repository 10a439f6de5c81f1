#!/bin/bash
#SBATCH --job-name=miniapp
#SBATCH --open-mode=append
# A run with one rank to each GPU: submit --nodes=2 gpu CASE [MINIAPP OPTION]...
# Every rank sees all the GPUs of its node, and takes the one with its local rank's number.
set -e

# shellcheck source=jobscripts/common.sh
source "${MINIAPP_JOBSCRIPTS:?start this job with jobscripts/submit}/common.sh"
choose_nodes gpu
set_threads "${SLURM_CPUS_PER_TASK:-1}" 1
export_end_of_job

exec "${launcher[@]}" "$program" "$@"
