#!/bin/bash
#SBATCH --job-name=miniapp
#SBATCH --open-mode=append
# A run on CPU nodes: submit --nodes=2 cpu CASE [MINIAPP OPTION]...
set -e

# shellcheck source=jobscripts/common.sh
source "${MINIAPP_JOBSCRIPTS:?start this job with jobscripts/submit}/common.sh"
choose_nodes cpu
set_threads "${SLURM_CPUS_PER_TASK:-1}"
export_end_of_job

exec "${launcher[@]}" "$program" "$@"
