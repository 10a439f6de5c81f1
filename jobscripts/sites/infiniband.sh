# shellcheck shell=bash disable=SC2034
# An InfiniBand cluster with Open MPI and four NVIDIA GPUs in a node: Cirrus at EPCC, as its public
# manual (docs.cirrus.ac.uk) described it in October 2023. It has NOT been run there.

load_modules() {
  if [[ $1 == gpu ]]; then
    module load nvidia/nvhpc-nompi/22.11 openmpi/4.1.4-cuda-11.8
  else
    module load gcc openmpi
  fi
}

cpu_program=$HOME/miniapp-cpu/bin/miniapp
gpu_program=$HOME/miniapp-gpu/bin/miniapp

cores_per_node=36
threads_per_rank=1
gpus_per_node=4
cores_per_gpu=10

cpu_options=(--account=YOUR_PROJECT --partition=standard --qos=standard --exclusive --time=00:30:00)
gpu_options=(--account=YOUR_PROJECT --partition=gpu --qos=gpu --exclusive --time=00:30:00)

launcher=(srun --kill-on-bad-exit=0 --wait=60)
cpu_binding=(--hint=nomultithread --distribution=block:block)
gpu_binding=("${cpu_binding[@]}")

longest_chain=20
