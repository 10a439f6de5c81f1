#!/usr/bin/env python3
"""Runs every benchmark for a build's device, each beside the original programs that are given."""

import shlex
import subprocess
import sys
from pathlib import Path

from common import Bench, absolute, options

PEERS = {
    "tealeaf": "TeaLeaf_CUDA for a GPU, TeaLeaf_ref for a CPU",
    "tealeaf3d": "TeaLeaf3D_ref",
    "uob": "UoB-HPC's TeaLeaf",
    "jacobi": "the single_gpu binary of NVIDIA's sample",
    "easywave": "easyWave",
    "hysea": "Tsunami-HySEA",
    "jurassic": "JURASSIC-GPU's formod",
}


def run(script: str, bench: Bench, **settings: object) -> int:
    common = {"mpiexec": shlex.join(bench.mpiexec), "ranks": bench.ranks, "repeats": bench.repeats}
    flags = [f"--{name}={value}" for name, value in (common | settings).items() if value]
    print(f"\n## {script}", flush=True)
    path = Path(__file__).with_name(f"{script}.py")
    return subprocess.call([sys.executable, path, bench.miniapp, *flags])


def main() -> int:
    parser = options(__doc__)
    parser.add_argument("--etopo5", type=absolute, required=True, help="the global relief")
    parser.add_argument("--etopo1", type=absolute, help="the relief off Japan, for inundation")
    parser.add_argument("--control", type=absolute, help="a radiance case; by default, synthetic")
    for name, program in PEERS.items():
        parser.add_argument(f"--{name}", type=absolute, help=program)
    given = parser.parse_args()
    bench = Bench.of(given)
    problem, size = (5, "gpu") if bench.on_gpu() else (4, "cpu")
    statuses = [
        run("jacobi", bench, sample=given.jacobi),
        run("tealeaf", bench, problem=problem, original=given.tealeaf, uob=given.uob),
        run("tealeaf3d", bench, problem=3 if size == "gpu" else 2, original=given.tealeaf3d),
        # These two originals have no MPI.
        run("easywave", bench, ranks=1, size=size, etopo5=given.etopo5, peer=given.easywave),
        run("radiance", bench, ranks=1, control=given.control, peer=given.jurassic),
    ]
    if given.etopo1:
        statuses.append(run("inundation", bench, ranks=1, etopo1=given.etopo1, peer=given.hysea))
    return 1 if any(statuses) else 0


if __name__ == "__main__":
    sys.exit(main())
