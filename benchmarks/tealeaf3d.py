"""Times TeaLeaf's solvers on one of TeaLeaf3D's benchmarks, beside TeaLeaf3D_ref."""

from pathlib import Path

from common import Bench, absolute, options, print_header, print_row
from tealeaf import SOLVERS, peer_times, run_ours

# The cells on a side, and the time step.
PROBLEMS = {2: (125, 0.004), 3: (250, 0.004), 5: (125, 0.04), 6: (250, 0.04)}
# The energy of each piece of the channel, and its ends in x, y and z.
CHANNEL = [
    (25.0, (1, 2), (1, 2), (0, 1)),
    (0.1, (1, 2), (1, 2), (1, 6)),
    (0.1, (2, 6), (1, 2), (5, 6)),
    (0.1, (5, 6), (1, 8), (5, 6)),
    (0.1, (5, 9), (7, 8), (5, 6)),
    (0.1, (8, 9), (7, 8), (5, 10)),
]
# CG reads the conductivity, reads and writes the residual and the direction, and reads and writes
# the temperature in every second iteration.
CG_BYTES_PER_CELL = 48


def deck(problem: int, solver: str) -> str:
    side, step = PROBLEMS[problem]
    lines = ["*tea", "state 1 density=100.0 energy=0.0001"]
    for number, (energy, *ends) in enumerate(CHANNEL, 2):
        bounds = [f"{a}min={lo}.0 {a}max={hi}.0" for a, (lo, hi) in zip("xyz", ends, strict=True)]
        state = f"state {number} density=0.1 energy={energy} geometry=cuboid"
        lines.append(" ".join([state, *bounds]))
    for axis in "xyz":
        lines += [f"{axis}_cells={side}", f"{axis}min=0.0", f"{axis}max=10.0"]
    lines += [f"initial_timestep={step}", "end_step=10", "tl_max_iters=10000", "tl_eps=1.0e-15"]
    return "\n".join([*lines, f"test_problem {problem}", *SOLVERS[solver], "*endtea", ""])


def compare_solvers(bench: Bench, problem: int, peer: Path | None) -> None:
    theirs = peer_times(bench, peer, lambda solver: deck(problem, solver))
    cells = PROBLEMS[problem][0] ** 3
    titles = ["solver", "iterations", "inner", "seconds", "CG's GB/s", "planned bytes a cell"]
    print_header(*titles, "original's seconds", "speed-up")
    for solver in SOLVERS:
        run = run_ours(bench, deck(problem, solver))
        seconds, iterations = run["seconds"]["loop"], run["results"]["iterations"]
        # TeaLeaf's count leaves out the last iteration of each step.
        moved = CG_BYTES_PER_CELL * cells * (iterations + run["steps"])
        print_row(
            solver,
            iterations,
            run["results"]["inner_iterations"],
            f"{seconds:.3f}",
            f"{moved / seconds / 1e9:.0f}" if solver == "cg" else "",
            f"{run['memory']['planned_bytes_per_rank'] * bench.ranks / cells:.0f}",
            f"{theirs[solver]:.2f}" if theirs else "",
            f"{theirs[solver] / seconds:.1f}" if theirs else "",
        )


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--problem", type=int, choices=PROBLEMS, default=2, help="which benchmark")
    parser.add_argument("--original", type=absolute, help="TeaLeaf3D_ref; run once")
    parsed = parser.parse_args()
    compare_solvers(Bench.of(parsed), parsed.problem, parsed.original)


if __name__ == "__main__":
    main()
