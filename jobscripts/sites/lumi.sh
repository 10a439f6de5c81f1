# shellcheck shell=bash disable=SC2034
# LUMI at CSC: an HPE Cray EX with four AMD MI250X in a node, which count as eight GPUs.
# Written from the site's public manual (docs.lumi-supercomputer.eu). It has NOT been run there.

load_modules() {
  if [[ $1 == gpu ]]; then
    module load PrgEnv-amd craype-accel-amd-gfx90a rocm
    export MPICH_GPU_SUPPORT_ENABLED=1
  else
    module load PrgEnv-gnu
  fi
}

cpu_program=$HOME/miniapp-cpu/bin/miniapp
gpu_program=$HOME/miniapp-gpu/bin/miniapp

cores_per_node=128
threads_per_rank=1
gpus_per_node=8
# A job gets 56 of a GPU node's 64 cores.
cores_per_gpu=7

cpu_options=(--account=YOUR_PROJECT --partition=standard --time=00:30:00)
gpu_options=(--account=YOUR_PROJECT --partition=standard-g --time=00:30:00)

launcher=(srun --kill-on-bad-exit=0 --wait=60)
cpu_binding=(--cpu-bind=cores)
# The GPUs are not numbered in the order of the cores. This puts local rank n beside GPU n.
gpu_binding=("--cpu-bind=map_cpu:49,57,17,25,1,9,33,41")

longest_chain=20
