"""TeaLeaf's physics and solvers, from YAML."""

import numpy as np
import pytest
from harness import EXAMPLES
from tealeaf_cases import SOLVERS, exact_solution, rectangle, solver_keys

TEA = EXAMPLES / "tea.yaml"
SMALL = {"mesh.cells": [37, 53], "check.problem": 0, "time.max_steps": 3}
# Benchmark: cells a side, final temperature, and TeaLeaf's iterations.
PUBLISHED = {
    1: (10, 157.55084183279294, 100),
    2: (250, 106.27221178646569, 2227),
    3: (500, 99.955877498324000, 4484),
}


def random_case(seed):
    random = np.random.default_rng(seed)
    uniform = lambda low, high: float(random.uniform(low, high))  # noqa: E731
    states = [{"density": uniform(1, 5), "energy": 1}]
    for _ in range(4):
        x, y = uniform(-1, 2), uniform(2, 5)
        states.append(rectangle(uniform(0.2, 5), uniform(1, 30), x, x + 1.5, y, y + 1))
    return {
        "physics": "tealeaf",
        "mesh": {"cells": random.integers(15, 30, 2).tolist(), "x": [-1, 3], "y": [2, 7]},
        "states": states,
        "coefficient": ["density", "inverse_density"][seed % 2],
        "time": {"step": 0.03, "max_steps": 2},
        "output": {"every": 2},
    }


@pytest.mark.parametrize("problem", PUBLISHED)
def test_benchmarks_give_the_published_figures(miniapp, problem):
    side, temperature, iterations = PUBLISHED[problem]
    run = miniapp(TEA, keys={"mesh.cells": [side, side], "check.problem": problem})
    assert run.results["temperature"] == pytest.approx(temperature, rel=1e-9)
    assert run.results["iterations"] == pytest.approx(iterations, rel=0.02)
    assert run.results["mass"] == pytest.approx(8401.6, rel=1e-12)
    assert run.results["internal_energy"] == pytest.approx(3.49, rel=1e-12)


@pytest.mark.parametrize(("seed", "solver"), list(enumerate(SOLVERS)))
def test_every_solver_agrees_with_a_dense_solve(miniapp, seed, solver):
    case = random_case(seed)
    run = miniapp(miniapp.write("case.yaml", case), ranks=1 + seed % 2, keys=solver_keys(solver))
    density = run.field("density")
    np.testing.assert_allclose(run.field("temperature"), exact_solution(case, run), rtol=1e-9)
    np.testing.assert_allclose(run.field("energy") * density, run.field("temperature"), rtol=1e-15)
    assert (run.field("spectrum")[0] > 0) == solver.startswith(("chebyshev", "ppcg"))


def test_ranks_change_cg_by_rounding_or_not_at_all(miniapp):
    reproducible = SMALL | {"parallel.reproducible": True}
    expected = miniapp(TEA, keys=reproducible).field("temperature")
    for ranks in (2, 3, 6, 7):
        assert np.array_equal(
            miniapp(TEA, ranks=ranks, keys=reproducible).field("temperature"), expected
        )
    plain = miniapp(TEA, ranks=6, keys=SMALL).field("temperature")
    np.testing.assert_allclose(plain, expected, rtol=1e-11)


@pytest.mark.parametrize(
    "solver", ["jacobi/none", "chebyshev/jac_block", "ppcg/none", "ppcg/jac_diag"]
)
def test_ranks_depth_and_a_stop_change_no_bit(miniapp, solver):
    keys = SMALL | solver_keys(solver) | {"parallel.reproducible": True}
    whole = miniapp(TEA, keys=keys | {"sweep.depth": 1})
    miniapp(TEA, ranks=6, keys=keys | {"run.stop_after": 1}, output="parts", status=75)
    parts = miniapp(TEA, "--resume", ranks=3, keys=keys | {"sweep.depth": 3}, output="parts")
    assert parts.results == whole.results
    for name in ("temperature", "residual"):
        assert np.array_equal(parts.field(name), whole.field(name))


@pytest.mark.parametrize(("cells", "ranks"), [([151, 173], 6), ([1, 90], 3), ([3, 5], 7)])
def test_multigrid_has_the_same_bits_on_any_ranks(miniapp, cells, ranks):
    keys = SMALL | solver_keys("cg/multigrid")
    keys |= {"mesh.cells": cells, "time.step": 5, "parallel.reproducible": True}
    alone, shared = (miniapp(TEA, ranks=count, keys=keys) for count in (1, ranks))
    assert np.array_equal(shared.field("temperature"), alone.field("temperature"))


CONTRAST = {f"states.{k}.density": 1e-4 for k in range(1, 5)}


@pytest.mark.parametrize(
    ("cells", "keys", "most"),
    [
        ([250, 250], {}, 12),
        ([701, 699], {}, 13),
        ([90, 900], {}, 13),
        ([900, 90], {}, 13),
        ([125, 125], CONTRAST, 17),
        ([511, 513], CONTRAST, 17),
    ],
)
def test_multigrid_needs_few_iterations(miniapp, cells, keys, most):
    run = miniapp(
        TEA, keys=SMALL | keys | {"mesh.cells": cells, "solver.preconditioner": "multigrid"}
    )
    assert run.field("iterations").max() <= most
    residuals = run.field("residual")[run.field("residual_step") == 1]
    assert residuals[-1] < 1e-15 * residuals[0] <= residuals[-2]


def test_shapes_paint_the_cells_that_tealeaf_does(miniapp):
    point = {"density": 4, "energy": 1, "geometry": "point"}
    states = [
        {"density": 1, "energy": 1},
        rectangle(2, 1, -50, 150, 100, 200),
        {"density": 3, "energy": 1, "geometry": "circle", "xmin": 350, "ymin": 250, "radius": 100},
        point | {"xmin": 99, "ymin": 299},
        point | {"xmin": 150, "ymin": 50},
    ]
    mesh = {"cells": [5, 4], "x": [0, 500], "y": [0, 400]}
    case = {"physics": "tealeaf", "mesh": mesh, "states": states, "time": {"max_steps": 1}}
    run = miniapp(miniapp.write("case.yaml", case), ranks=2)
    assert run.field("density").tolist() == [
        [1, 1, 1, 1, 1],
        [2, 2, 1, 1, 1],
        [1, 1, 1, 3, 3],
        [1, 4, 1, 3, 1],
    ]
    assert run.stderr.count("paints no cell") == 1


def test_many_small_states_paint_their_own_cells(miniapp):
    random = np.random.default_rng(3)
    centres = np.arange(60) + 0.5
    x, y = np.meshgrid(centres, centres)
    states, expected, idle = [{"density": 1, "energy": 1}], np.ones((60, 60)), 0
    for density in range(2, 1500):
        left, bottom, size = random.uniform([-3, -3, 0.1], [62, 62, 2]).tolist()
        if density % 2:
            states.append(rectangle(density, 1, left, left + size, bottom, bottom + size))
            covered = (x + 0.49 >= left) & (x - 0.49 < left + size)
            covered &= (y + 0.49 >= bottom) & (y - 0.49 < bottom + size)
        else:
            circle = {"geometry": "circle", "xmin": left, "ymin": bottom, "radius": size}
            states.append({"density": density, "energy": 1} | circle)
            covered = np.hypot(x - left - 0.01, y - bottom - 0.01) <= size
        expected[covered] = density
        idle += not covered.any()
    mesh = {"cells": [60, 60], "x": [0, 60], "y": [0, 60]}
    case = {"physics": "tealeaf", "mesh": mesh, "states": states, "time": {"max_steps": 1}}
    run = miniapp(miniapp.write("case.yaml", case), ranks=4)
    assert np.array_equal(run.field("density"), expected)
    assert run.stderr.count("paints no cell") == idle > 0


@pytest.mark.parametrize(
    ("asked", "ran", "warning"),
    [
        ("ppcg/multigrid", "cg/multigrid", "CG, which takes the place of ppcg"),
        ("chebyshev/multigrid", "cg/multigrid", "CG, which takes the place of chebyshev"),
        ("jacobi/multigrid", "cg/multigrid", "CG, which takes the place of jacobi"),
        ("jacobi/jac_diag", "jacobi/none", "jac_diag is ignored"),
        ("ppcg/jac_diag", "ppcg/jac_diag", ""),
    ],
)
def test_the_solver_that_ran_is_named(miniapp, asked, ran, warning):
    run = miniapp(TEA, keys=SMALL | solver_keys(asked) | {"report.tea_out": True})
    method, preconditioner = ran.split("/")
    assert (run.results["solver"], run.results["preconditioner"]) == (method, preconditioner)
    log = (miniapp.folder / "tea.out").read_text()
    assert f"Solver {method}, preconditioner {preconditioner}" in log
    assert warning in run.stderr
    assert run.stderr.count("warning") == bool(warning)


def test_a_dry_run_warns_of_keys_that_do_nothing(miniapp):
    keys = {"states.0.xmax": 5, "states.1.radius": 1, "states.2.geometry": "circle"}
    keys |= {"states.2.radius": 1, "states.3.xmax": 4, "solver.tolerance": 1e10}
    errors = miniapp(TEA, "--dry-run", keys=keys, output=False).stderr
    for message in (
        "tea.yaml:5: the first state fills the mesh",
        "tea.yaml:6: a rectangle's radius is ignored",
        "tea.yaml:7: a circle's xmax and ymax are ignored",
        "tea.yaml:8: this state paints no cell",
        "asks for no solve",
    ):
        assert message in errors


@pytest.mark.parametrize(("step", "end", "steps"), [(0.25, 2, 9), (0.25, 0.5, 2), (0.1, 1, 11)])
def test_a_uniform_field_needs_no_iteration(miniapp, step, end, steps):
    keys = {"states": [{"density": 3, "energy": 2}], "time": {"step": step, "end": end}}
    run = miniapp(TEA, keys=SMALL | keys)
    assert (run.summary["steps"], run.results["iterations"]) == (steps, 0)
    assert np.all(run.field("temperature") == 6)


@pytest.mark.parametrize(
    ("keys", "status", "message"),
    [
        ({"solver.max_iterations": 3}, 1, "not converged after 3 iterations"),
        ({"states.1.energy": 1e300}, 1, "NaN or an overflow"),
        ({"check.problem": 2}, 3, "expects 106.27"),
        ({"states.0.energy": 1e307}, 2, "beyond the range of double precision"),
        ({"states.0.density": 1e308}, 2, "no inverse"),
        ({"time.step": 1e307}, 2, "the matrix overflows"),
        ({"mesh.x": [4, 4]}, 2, "must rise"),
        ({"states.2.geometry": "everywhere"}, 2, "rectangle, circle or point"),
    ],
)
def test_failures_have_their_status(miniapp, keys, status, message):
    assert miniapp(TEA, ranks=2, keys=SMALL | keys, status=status).stderr.count(message) == 1
