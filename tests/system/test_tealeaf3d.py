"""TeaLeaf in three dimensions: its solvers, decks and files."""

import numpy as np
import pytest
from harness import EXAMPLES, OCTANTS
from restarts import STOPPED
from tealeaf_cases import SOLVERS, exact_solution, solver_keys
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOLegacy import vtkRectilinearGridReader

TEA = EXAMPLES / "tea3d.yaml"
SMALL = {"mesh.cells": [21, 17, 19], "check.problem": 0, "time.max_steps": 3, "time.step": 0.04}
DECK = """*tea
state 1 density=2 energy=1
state 2 density=0.5 energy=40 geometry={} xmin=0 xmax=2 ymin=1 ymax=3 zmin=4 zmax=5
x_cells=6 y_cells=5 z_cells=7 xmax=6 ymax=5 zmin=1 zmax=8
end_step=3 tl_use_cg
{}
*tea
end_step=9
"""


def random_case(seed):
    random = np.random.default_rng(seed)
    uniform = lambda low, high: float(random.uniform(low, high))  # noqa: E731
    domain = {"x": [-1, 3], "y": [2, 7], "z": [1, 4]}
    states = [{"density": uniform(1, 5), "energy": 1}]
    for _ in range(4):
        state = {"density": uniform(0.2, 5), "energy": uniform(1, 30), "geometry": "cuboid"}
        for axis, (low, high) in domain.items():
            start = uniform(low - 0.5, high - 1)
            state |= {f"{axis}min": start, f"{axis}max": start + 1.5}
        states.append(state)
    return {
        "physics": "tealeaf",
        "mesh": {"cells": random.integers(7, 12, 3).tolist(), **domain},
        "states": states,
        "coefficient": ["density", "inverse_density"][seed % 2],
        "time": {"step": 0.1, "max_steps": 2},
        "output": {"every": 2},
    }


@pytest.mark.parametrize(
    ("problem", "step", "temperature", "iterations"),
    [(1, 0.004, 1099.6237305862667, 110), (4, 0.04, 1176.3114252290486, 257)],
)
def test_benchmarks_give_the_published_figures(miniapp, problem, step, temperature, iterations):
    run = miniapp(TEA, keys={"mesh.cells": [10] * 3, "time.step": step, "check.problem": problem})
    assert run.results["temperature"] == pytest.approx(temperature, rel=1e-9)
    assert run.results["iterations"] == pytest.approx(iterations, abs=10)
    assert run.results["internal_energy"] == pytest.approx(12.49, rel=1e-12)


@pytest.mark.parametrize(("seed", "solver"), list(enumerate(SOLVERS)))
def test_every_solver_agrees_with_a_dense_solve(miniapp, seed, solver):
    case = random_case(seed)
    keys = solver_keys(solver) | {"solver.tolerance": 1e-13, "solver.mirror_walls": seed % 2 == 0}
    run = miniapp(miniapp.write("case.yaml", case), ranks=1 + seed % 3, keys=keys)
    np.testing.assert_allclose(run.field("temperature"), exact_solution(case, run), rtol=1e-9)
    assert (run.field("spectrum")[0] > 0) == solver.startswith(("chebyshev", "ppcg"))


@pytest.mark.parametrize("solver", ["cg/none", "cg/jac_diag"])
@pytest.mark.parametrize("split", [[3, 1, 1], [1, 3, 1], [1, 1, 3]], ids=str)
def test_cg_has_the_same_bits_on_subdomains_of_one_layer(miniapp, solver, split):
    """Ghost cells then lie at a wall, and come from two ranks."""
    case = miniapp.write("case.yaml", random_case(0))
    keys = solver_keys(solver) | {"mesh.cells": [4, 3, 4], "parallel.reproducible": True}
    whole = miniapp(case, keys=keys)
    cut = miniapp(case, keys=keys | {"parallel.ranks": split}, ranks=3)
    assert whole.results["iterations"] > 10
    assert np.array_equal(cut.field("temperature"), whole.field("temperature"))


@pytest.mark.parametrize("solver", ["cg/jac_block", "jacobi/none", "chebyshev/jac_diag"])
def test_a_run_has_the_same_bits_on_other_ranks_and_across_a_resume(miniapp, solver):
    keys = SMALL | solver_keys(solver) | {"parallel.reproducible": True}
    whole = miniapp(TEA, keys=keys)
    miniapp(TEA, keys=keys | {"run.stop_after": 1}, ranks=3, status=STOPPED, output="parts")
    resumed = miniapp(TEA, "--resume", keys=keys | OCTANTS, ranks=8, output="parts")
    for name in ("temperature", "iterations"):
        assert np.array_equal(resumed.field(name), whole.field(name))


@pytest.mark.parametrize(("example", "factor"), [("tea.yaml", 6), ("tea3d.yaml", 12)])
def test_an_enlarged_case_is_made_of_mirror_images(miniapp, example, factor):
    keys = {"mesh.cells": [10] * (3 if "3d" in example else 2), "check.problem": 1}
    original = miniapp(EXAMPLES / example, keys=keys).field("temperature")
    run = miniapp(EXAMPLES / example, "--enlarge", factor, keys=keys, ranks=3)
    found = run.field("temperature")
    mirrored = np.pad(original, [(0, side - 10) for side in found.shape], "symmetric")
    assert found.size == factor * original.size
    np.testing.assert_allclose(found, mirrored, rtol=1e-10)


def test_jacobi_stops_on_the_residual_of_the_iterate_that_it_keeps(miniapp):
    keys = SMALL | {"solver.method": "jacobi", "solver.tolerance": 1e-3, "report.tea_out": True}
    miniapp(TEA, keys=keys | {"solver.recompute_residual": True})
    lines = (miniapp.folder / "tea.out").read_text().splitlines()
    measured, true = (
        [float(line.split()[-1]) for line in lines if line.startswith(start)]
        for start in ("Conduction error", "EXACT error")
    )
    assert len(true) == 3 and measured == pytest.approx(true, rel=1e-6)


def test_two_cells_in_a_direction_exchange_heat(miniapp):
    hot = {"density": 1, "energy": 3, "geometry": "cuboid", "xmax": 1, "ymax": 1, "zmax": 1}
    case = {
        "physics": "tealeaf",
        "mesh": {"cells": [1, 1, 2], "x": [0, 1], "y": [0, 1], "z": [0, 2]},
        "states": [{"density": 1, "energy": 0}, hot],
        "time": {"step": 1, "max_steps": 1},
    }
    run = miniapp(miniapp.write("case.yaml", case), ranks=3)
    assert run.field("temperature").ravel() == pytest.approx([2, 1])


@pytest.mark.parametrize("geometry", ["cuboid", "rectangle"])
def test_a_second_tea_closes_a_deck(miniapp, geometry):
    run = miniapp(miniapp.write("tea.in", DECK.format(geometry, "")))
    assert run.summary["steps"] == 3
    assert "'end_step' is skipped" in run.stderr
    expected = np.full((7, 5, 6), 2.0)
    expected[3, 1:3, 0:2] = 0.5
    assert np.array_equal(run.field("density"), expected)


@pytest.mark.parametrize("geometry", ["circle", "sphere"])
def test_a_circle_is_a_sphere(miniapp, geometry):
    ball = f"state 3 density=9 energy=1 geometry={geometry} xmin=4 ymin=3 zmin=3 radius=1.7"
    run = miniapp(miniapp.write("tea.in", DECK.format("cuboid", ball)))
    z, y, x = np.meshgrid(*(run.field(axis) for axis in "zyx"), indexing="ij")
    inside = np.sqrt((x - 4.01) ** 2 + (y - 3.01) ** 2 + (z - 3.01) ** 2) <= 1.7
    assert inside.any() and np.array_equal(run.field("density") == 9, inside)


def test_vtk_files_hold_the_fields(miniapp):
    run = miniapp(miniapp.write("tea.in", DECK.format("cuboid", "visit_frequency=2")), ranks=2)
    head, *names = (miniapp.folder / "tea.visit").read_text().splitlines()
    assert head.split() == ["!NBLOCKS", "2"]
    assert names == [f"tea.0000{rank}.0000{step}.vtk" for step in (0, 2, 3) for rank in (1, 2)]
    joined = {name: np.zeros((7, 5, 6)) for name in ("density", "energy", "temperature")}
    for name in names[-2:]:
        reader = vtkRectilinearGridReader()
        reader.SetFileName(str(miniapp.folder / name))
        reader.Update()
        grid = reader.GetOutput()
        x0, x1, y0, y1, z0, z1 = map(round, grid.GetBounds())
        for field, values in joined.items():
            part = values[z0 - 1 : z1 - 1, y0:y1, x0:x1]
            part += vtk_to_numpy(grid.GetCellData().GetArray(field)).reshape(part.shape)
    for field, values in joined.items():
        assert np.array_equal(values, run.field(field))


@pytest.mark.parametrize(
    "keys", [{"mesh.z": [0, 1]}, {"states.1.geometry": "cuboid"}, {"states.1.zmax": 1}]
)
def test_a_flat_case_refuses_the_third_dimension(miniapp, keys):
    assert "three numbers" in miniapp(EXAMPLES / "tea.yaml", keys=keys, status=2).stderr
