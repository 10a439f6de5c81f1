#!/bin/bash
#SBATCH --job-name=miniapp-chain
#SBATCH --open-mode=append
# One job of a run that outlasts the time limit: submit --chain cpu|gpu CASE [MINIAPP OPTION]...
# It gets its number in the chain, a count of sbatch options, those options, and then the rest.
set -e

# shellcheck source=jobscripts/common.sh
source "${MINIAPP_JOBSCRIPTS:?start this job with jobscripts/submit}/common.sh"
link=$1
options=("${@:3:$2}")
shift $(($2 + 2))
kind=$1
shift

stopped_with_checkpoint=75
status=0
bash "$MINIAPP_JOBSCRIPTS/$kind.sbatch" "$@" || status=$?
((status == stopped_with_checkpoint)) || exit "$status"
if ((link >= longest_chain)); then
  echo "error: the run is unfinished after $link jobs; submit it again with --resume" >&2
  exit "$status"
fi

resumed=()
for argument; do
  [[ $argument == --resume || $argument == --overwrite ]] || resumed+=("$argument")
done
# The next job must not inherit this one's description of its nodes.
for variable in "${!SLURM_@}" "${!SRUN_@}"; do
  [[ $variable == @(SLURM_CONF*|SLURM_MPI_TYPE) ]] || unset "$variable"
done
sbatch "${options[@]}" --chdir="$PWD" "$MINIAPP_JOBSCRIPTS/chain.sbatch" $((link + 1)) \
  "${#options[@]}" "${options[@]}" "$kind" "${resumed[@]}" --resume
