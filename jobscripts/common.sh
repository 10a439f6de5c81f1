# shellcheck shell=bash disable=SC2034
# Turns the site's settings into what the other scripts need. They set MINIAPP_JOBSCRIPTS.

fail() {
  echo "error: $*" >&2
  exit 2
}

MINIAPP_SITE=$(realpath -e "${MINIAPP_SITE:-$MINIAPP_JOBSCRIPTS/site.sh}") || exit 2
export MINIAPP_SITE MINIAPP_JOBSCRIPTS
# Without the byte-order mark and carriage returns that an editor on Windows leaves.
# shellcheck source=jobscripts/site.sh
source <(sed '1s/^\xEF\xBB\xBF//; s/\r$//' "$MINIAPP_SITE")

# Looks in a source tree, in an installed one, and on the PATH.
find_program() {
  local here=$MINIAPP_JOBSCRIPTS
  PATH=$here/../build:$here/../tools:$here/../../../bin:$PATH type -P "$1" ||
    fail "cannot find $1; see $MINIAPP_SITE"
}

# Loads the modules for "cpu" or "gpu" nodes, and sets program, launcher, cores_per_rank,
# ranks_per_node and sbatch_options. The second argument, if any, replaces the site's cores a rank.
choose_nodes() {
  [[ $1 == @(cpu|gpu) ]] || fail "expected cpu or gpu, not '$1'"
  load_modules "$1"
  if [[ $1 == cpu ]]; then
    program=$(find_program "$cpu_program") || exit
    launcher=("${cpu_launcher[@]:-${launcher[@]}}" "${cpu_binding[@]}")
    cores_per_rank=${2:-$threads_per_rank}
    ranks_per_node=$((cores_per_node / cores_per_rank))
    ((ranks_per_node > 0)) || fail "a node has $cores_per_node cores, so a rank cannot get $cores_per_rank"
    sbatch_options=(--cpus-per-task="$cores_per_rank" "${cpu_options[@]}")
  else
    program=$(find_program "$gpu_program") || exit
    launcher=("${gpu_launcher[@]:-${launcher[@]}}" "${gpu_binding[@]}")
    cores_per_rank=${2:-${cores_per_gpu:-1}}
    ranks_per_node=$gpus_per_node
    # Not --gpus-per-task: ranks that cannot see each other's GPUs cannot copy between them.
    sbatch_options=(--cpus-per-task="$cores_per_rank" --gpus-per-node="$gpus_per_node" "${gpu_options[@]}")
  fi
}

# Takes the cores and the threads of a rank. Since SLURM 22.05, srun does not take
# --cpus-per-task over from sbatch.
set_threads() {
  export SRUN_CPUS_PER_TASK=$1 OMP_NUM_THREADS=${2:-$1}
  export OMP_PROC_BIND=${OMP_PROC_BIND:-spread} OMP_PLACES=${OMP_PLACES:-cores}
}

# The program stops with a checkpoint before this time. SLURM itself sets it only since 23.02.
export_end_of_job() {
  SLURM_JOB_END_TIME=$(SLURM_TIME_FORMAT=%s squeue --noheader --job="$SLURM_JOB_ID" --format=%e) ||
    echo "warning: the end of the job is unknown; use run.wall_limit" >&2
  export SLURM_JOB_END_TIME
}
