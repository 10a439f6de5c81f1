"""Times TeaLeaf's solvers on one of its benchmarks, beside any of the original programs."""

import re
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path

from common import EXAMPLES, Bench, Summary, absolute, options, output_of, print_header, print_row

SIDES = {2: 250, 3: 500, 4: 1000, 5: 4000, 6: 8000}
SOLVERS = {
    "cg": ["tl_use_cg"],
    "ppcg": ["tl_use_ppcg"],
    "multigrid": ["tl_use_cg", "tl_preconditioner_type=multigrid"],
}
# A row's title, its solver, and our own keys.
ROWS: list[tuple[str, str, dict[str, str]]] = [
    ("cg", "cg", {}),
    ("ppcg, all in double", "ppcg", {"solver.inner_precision": "double"}),
    ("ppcg", "ppcg", {}),
    ("multigrid", "multigrid", {}),
]


def deck(problem: int, settings: list[str]) -> str:
    """One setting a line, as all of the originals can read it."""
    example = (EXAMPLES / "tealeaf" / "cg.in").read_text().splitlines()
    states = [
        re.sub(r"=(\S+)", real_with_point, line) for line in example if line.startswith("state")
    ]
    mesh = [f"{axis}_cells={SIDES[problem]}" for axis in "xy"]
    domain = ["xmin=0.0", "ymin=0.0", "xmax=10.0", "ymax=10.0", "initial_timestep=0.004"]
    return "\n".join(["*tea", *states, *mesh, *domain, *settings, "*endtea", ""])


def real_with_point(setting: re.Match[str]) -> str:
    return setting[0] if setting[1].isalpha() else f"={float(setting[1])}"


def whole_run(problem: int, solver: str) -> str:
    limits = ["end_step=10", "tl_max_iters=10000", "tl_eps=1.0e-15", f"test_problem {problem}"]
    return deck(problem, [*limits, *SOLVERS[solver]])


def run_ours(bench: Bench, text: str, keys: Mapping[str, object] | None = None) -> Summary:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "tea.in")
        path.write_text(text)
        return bench.median_run(path, keys=keys)


def run_peer(bench: Bench, program: Path, text: str, problems: str = "") -> str:
    """What it prints, and its tea.out. UoB-HPC's looks up its expected result in `problems`."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "tea.in").write_text(text)
        Path(folder, "tea.problems").write_text(problems)
        printed = output_of([*bench.launcher(), program], folder)
        return printed + Path(folder, "tea.out").read_text()


def wall_clock(log: str) -> float:
    return float(re.findall(r"Wall ?clock:?\s+([\d.E+-]+)", log)[-1])


def time_peer(bench: Bench, program: Path, text: str) -> float:
    """TeaLeaf_CUDA has to be told the default halo depth."""
    log = run_peer(bench, program, text.replace("*endtea", "halo_depth=1\n*endtea"))
    if "considered PASSED" not in log:
        raise SystemExit(f"{program} missed the published temperature:\n{log}")
    return wall_clock(log)


def peer_times(bench: Bench, peer: Path | None, deck_of: Callable[[str], str]) -> dict[str, float]:
    """Multigrid is set against the peer's fastest solver, and the others like for like."""
    if not peer:
        return {}
    times = {solver: time_peer(bench, peer, deck_of(solver)) for solver in ("cg", "ppcg")}
    return times | {"multigrid": min(times.values())}


def compare_solvers(bench: Bench, problem: int, peer: Path | None) -> None:
    theirs = peer_times(bench, peer, lambda solver: whole_run(problem, solver))
    print_header(
        "solver", "iterations", "inner", "seconds", "GB/s", "original's seconds", "speed-up"
    )
    for title, solver, keys in ROWS:
        run = run_ours(bench, whole_run(problem, solver), keys)
        seconds = run["seconds"]["loop"]
        print_row(
            title,
            run["results"]["iterations"],
            run["results"]["inner_iterations"],
            f"{seconds:.3f}",
            f"{run['traffic']['modelled_gb_per_s']:.0f}",
            f"{theirs[solver]:.2f}" if theirs else "",
            f"{theirs[solver] / seconds:.1f}" if theirs else "",
        )


def compare_chebyshev(bench: Bench, problem: int, uob: Path | None) -> None:
    """One step, cut off at two limits: the difference holds Chebyshev sweeps and nothing else."""
    limits = (SIDES[problem] * 5 // 8, SIDES[problem] * 9 // 8)
    # UoB-HPC's has no default for its kernels, and may crash without the word.
    settings = ["end_step=1", "eps=1.0e-40", "use_chebyshev", "use_c_kernels"]
    decks = [deck(problem, [*settings, f"max_iters={limit}"]) for limit in limits]

    def microseconds(seconds: list[float]) -> float:
        return 1e6 * (seconds[1] - seconds[0]) / (limits[1] - limits[0])

    runs = [run_ours(bench, text) for text in decks]
    ours = microseconds([run["seconds"]["loop"] for run in runs])
    print_header("Chebyshev", "µs a sweep", "speed-up")
    if uob:
        problems = f"{SIDES[problem]} {SIDES[problem]} 1 {runs[-1]['results']['temperature']}\n"
        theirs = microseconds([wall_clock(run_peer(bench, uob, text, problems)) for text in decks])
        print_row("UoB-HPC", f"{theirs:.1f}", "")
    print_row("miniapp", f"{ours:.1f}", f"{theirs / ours:.1f}" if uob else "")


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--problem", type=int, choices=SIDES, default=4, help="which benchmark")
    parser.add_argument("--original", type=absolute, help="TeaLeaf_ref or TeaLeaf_CUDA; run once")
    parser.add_argument("--uob", type=absolute, help="UoB-HPC's TeaLeaf, for Chebyshev; run once")
    parsed = parser.parse_args()
    bench = Bench.of(parsed)
    compare_solvers(bench, parsed.problem, parsed.original)
    compare_chebyshev(bench, parsed.problem, parsed.uob)


if __name__ == "__main__":
    main()
