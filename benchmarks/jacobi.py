#!/usr/bin/env python3
"""Times Jacobi: on a GPU beside NVIDIA's sample, and against the triad's bandwidth."""

from functools import partial
from pathlib import Path

from common import EXAMPLES, Bench, absolute, options, output_of, print_header, print_row

ITERATIONS = 1000


def csv_microseconds(command: list[str | Path], side: int, iterations: int) -> float:
    """Both programs take the same flags and print the same line."""
    line = output_of([*command, "-nx", side, "-ny", side, "-niter", iterations, "-csv"])
    return float(line.split(",")[-1]) / iterations * 1e6


def ours(bench: Bench, side: int, depth: int, iterations: int = ITERATIONS) -> float:
    command: list[str | Path] = [*bench.launcher(), bench.miniapp, "jacobi"]
    command.append(f"--set=sweep.depth={depth}")
    return bench.median(partial(csv_microseconds, command, side, iterations))


def triad_gb_per_s(bench: Bench) -> float:
    def once() -> float:
        summary = bench.run(EXAMPLES / "bandwidth.yaml", keys={"probes": ["triad"]})
        return float(summary["results"]["probes"][0]["gb_per_s"])

    return bench.median(once)


def against_sample(bench: Bench, sample: Path) -> None:
    print_header("mesh", "sample, µs", "miniapp, µs", "ratio", "at depth 1, µs", "ratio")
    for side in (1024, 7168, 16384):
        theirs = bench.median(partial(csv_microseconds, [sample], side, ITERATIONS))
        cells = []
        for depth in (0, 1):
            time = ours(bench, side, depth)
            cells += [f"{time:.1f}", f"{theirs / time:.1f}×"]
        print_row(f"{side}²", f"{theirs:.1f}", *cells)


def against_triad(bench: Bench, gb_per_s: float) -> None:
    side = 7168
    roof = 8 * side**2 / gb_per_s / 1e3
    print_header("depth", "8 B a cell at triad speed, µs", "miniapp, µs", "ratio")
    for name, depth, iterations in (("default", 0, ITERATIONS), ("1", 1, 100)):
        time = ours(bench, side, depth, iterations)
        print_row(name, f"{roof:.0f}", f"{time:.0f}", f"{roof / time:.1f}×")


def in_three_dimensions(bench: Bench, gb_per_s: float) -> None:
    side = 512
    iterations = ITERATIONS if bench.on_gpu() else 100

    def once(precision: str, depth: int) -> float:
        keys = [f"mesh.cells={[side] * 3}", f"precision={precision}", f"sweep.depth={depth}"]
        command: list[str | Path] = [*bench.launcher(), bench.miniapp, "jacobi", "-csv"]
        line = output_of([*command, "-niter", iterations, *(f"--set={key}" for key in keys)])
        return float(line.split(",")[-1]) / iterations * 1e6

    print_header(
        f"{side}³", "depth", "a load and a store at triad speed, µs", "miniapp, µs", "ratio"
    )
    for precision, cell_bytes in (("double", 16), ("single", 8)):
        roof = cell_bytes * side**3 / gb_per_s / 1e3
        for depth in (0, 1):
            time = bench.median(partial(once, precision, depth))
            cells = (f"{roof:.0f}", f"{time:.0f}", f"{roof / time:.1f}×")
            print_row(precision, depth or "default", *cells)


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--sample", type=absolute, help="the single_gpu binary of NVIDIA's sample")
    parsed = parser.parse_args()
    bench = Bench.of(parsed)
    gb_per_s = triad_gb_per_s(bench)
    print(f"Triad: {gb_per_s:.0f} GB/s")
    if parsed.sample:
        against_sample(bench, parsed.sample)
    else:
        against_triad(bench, gb_per_s)
    in_three_dimensions(bench, gb_per_s)


if __name__ == "__main__":
    main()
