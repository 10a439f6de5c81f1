# shellcheck shell=bash disable=SC2034
# All that differs from one cluster to the next. Edit this file, or a copy named by MINIAPP_SITE.
# The folder sites/ has samples.

# Makes the libraries that the program was built with available, and Python for the tools.
# Its argument is cpu or gpu.
load_modules() {
  : # module load gcc openmpi hdf5 python
}

# The programs. Without a folder they are looked for beside the job scripts, then on the PATH.
cpu_program=miniapp
gpu_program=miniapp

cores_per_node=128
threads_per_rank=1
gpus_per_node=4
# The cores of each GPU rank. A whole share of the node keeps the ranks apart, each near its GPU.
cores_per_gpu=8

# For sbatch, for example (--account=abc123 --partition=standard --time=00:30:00).
cpu_options=(--time=00:30:00)
gpu_options=(--time=00:30:00)

# Starts the ranks of a job. `srun --mpi=list` shows what --mpi takes. Ranks that stop with a
# checkpoint have status 75, for which srun must not kill the others at once.
launcher=(srun --kill-on-bad-exit=0 --wait=60)
# Either of these replaces it for one kind of node.
cpu_launcher=()
gpu_launcher=()

# For the launcher. Local rank n takes GPU n, so where the GPUs are not numbered in the order of
# the cores, give a core near each, as in ("--cpu-bind=map_cpu:48,32,16,0").
cpu_binding=(--cpu-bind=cores)
gpu_binding=(--cpu-bind=cores)

# A chain ends after this many jobs, even if its run has not.
longest_chain=20
