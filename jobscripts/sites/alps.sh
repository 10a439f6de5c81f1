# shellcheck shell=bash disable=SC2034
# Alps at CSCS: an HPE Cray EX with four NVIDIA GH200 in a node.
# Written from the site's public manual (docs.cscs.ch, "Slurm"). It has NOT been run there.

# Alps has software images in place of modules. Before you submit, start the one that the program
# was built in, such as: uenv start prgenv-gnu/24.11:v2 --view=default
load_modules() {
  if [[ $1 == gpu ]]; then export MPICH_GPU_SUPPORT_ENABLED=1; fi
}

cpu_program=miniapp
gpu_program=miniapp

cores_per_node=288
threads_per_rank=1
gpus_per_node=4
# With 72 cores, each rank fills the Grace processor to which its GPU is attached.
cores_per_gpu=72

cpu_options=(--account=YOUR_PROJECT --partition=normal --time=00:30:00)
gpu_options=("${cpu_options[@]}")

launcher=(srun --kill-on-bad-exit=0 --wait=60)
cpu_binding=(--cpu-bind=cores)
gpu_binding=(--cpu-bind=cores)

longest_chain=20
