#!/usr/bin/env python3
"""Bounds from one GPU on the speed-up of eight.

Each bound is the time of an iteration on the whole mesh, over its time on an eighth of the mesh
with `parallel.loopback`. That leaves out the network, and waiting for other ranks.
"""

import itertools
from collections.abc import Mapping
from pathlib import Path

from common import Bench, absolute, options, output_of, print_header, print_row
from workloads import JACOBI_ITERATIONS, JACOBI_SIDE, Keys, Work, all_works, jacobi


def loopback(transport: str, overlap: bool = False) -> Keys:
    return {"parallel.loopback": True, "parallel.transport": transport, "parallel.overlap": overlap}


def print_bounds(works: Mapping[str, Work], transports: list[str]) -> None:
    print_header("µs an iteration", "whole", "eighth, no neighbours", *transports)
    for name, work in works.items():
        whole = work(False, {})[0]
        times = [work(True, loopback(transport))[0] for transport in transports]
        cells = [f"{time:.1f} ({whole / time:.1f}×)" for time in times]
        print_row(name, f"{whole:.1f}", f"{work(True, {})[0]:.1f}", *cells)


def print_overlap(works: Mapping[str, Work], transport: str) -> None:
    titles = ["whole", "with overlap", "eighth", "with overlap"]
    print_header(f"µs an iteration, {transport} (exposed, hidden)", *titles)
    for name, work in works.items():
        cells = []
        for eighth, overlap in itertools.product((False, True), repeat=2):
            time, run = work(eighth, loopback(transport, overlap))
            share = {
                part: times["max"] / run["seconds"]["loop"] for part, times in run["loop"].items()
            }
            cells.append(
                f"{time:.1f} ({share['halo'] + share['allreduce']:.0%}, {share['hidden']:.0%})"
            )
        print_row(name, *cells)


def print_against_sample(bench: Bench, sample: Path, transport: str) -> None:
    """The sample cuts along y alone, so both sides get a band of rows."""
    size = ["-nx", JACOBI_SIDE, "-ny", JACOBI_SIDE // 8, "-niter", JACOBI_ITERATIONS, "-csv"]

    def of_sample() -> float:
        line = output_of([*bench.launcher(), sample, *map(str, size)]).splitlines()[-1]
        return 1e6 * float(line.split(",")[-2]) / JACOBI_ITERATIONS

    theirs = bench.median(of_sample)
    band = {"mesh.cells": [JACOBI_SIDE, JACOBI_SIDE // 8]}
    ours = jacobi(bench, True, {**band, **loopback(transport)})[0]
    print_header("Jacobi's eighth", "nccl_graphs, µs", "miniapp, µs", "ratio")
    print_row(
        f"{JACOBI_SIDE} × {JACOBI_SIDE // 8}",
        f"{theirs:.1f}",
        f"{ours:.1f}",
        f"{theirs / ours:.1f}×",
    )


def print_reproducible(works: Mapping[str, Work]) -> None:
    print_header("µs an iteration, whole", "default", "reproducible", "factor")
    for name, work in works.items():
        plain, reproducible = (
            work(False, {"parallel.reproducible": on})[0] for on in (False, True)
        )
        print_row(name, f"{plain:.1f}", f"{reproducible:.1f}", f"{reproducible / plain:.2f}")


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--transports", type=lambda text: text.split(","), default=["nccl", "host"])
    parser.add_argument("--etopo5", type=absolute, help="the global relief, for easyWave")
    parser.add_argument("--sample", type=absolute, help="the nccl_graphs binary of NVIDIA's sample")
    parser.add_argument("--overlap", nargs="+", default=[], help="the cases to time with overlap")
    parsed = parser.parse_args()
    bench = Bench.of(parsed)
    works = all_works(bench, parsed.etopo5)
    print_bounds(works, parsed.transports)
    whole, weak = (works["cg"](False, keys)[0] for keys in ({}, loopback(parsed.transports[0])))
    print(
        f"\nLoopback on the whole mesh costs CG {weak / whole - 1:.1%} ({whole:.1f}, {weak:.1f} µs)"
    )
    if parsed.sample:
        print_against_sample(bench, parsed.sample, parsed.transports[0])
    print_reproducible({name: works[name] for name in ("cg", "jacobi")})
    for transport in parsed.transports if parsed.overlap else []:
        print_overlap({name: works[name] for name in parsed.overlap}, transport)


if __name__ == "__main__":
    main()
