"""Solves that meet TeaLeaf's tolerance with a wrong field."""

import re

import numpy as np
import pytest
from harness import EXAMPLES
from tealeaf_cases import exact_solution, rectangle, relative_error, stiff_case

TEA = EXAMPLES / "tea.yaml"
WARN = {"solver.at_false_convergence": "warn"}
STIFF_DECK = """*tea
state 1 density=100 energy=1e-4
state 2 density=0.1 energy=25 geometry=rectangle xmax=1 ymin=1 ymax=2
state 3 density=0.1 energy=0.1 geometry=rectangle xmin=1 xmax=6 ymin=1 ymax=2
x_cells=100 y_cells=100 xmax=10 ymax=10 initial_timestep=1e6 end_time=1e30 end_step=2
tl_use_cg tl_preconditioner_type=jac_block tl_max_iters=10000
"""
STIFF_ENERGY = 94 * 0.01 + 2.5 + 5 * 0.01
RESTART = {"solver.at_false_convergence": "restart", "solver.at_limit": "fail"}


def hot_corner(scale, method, tolerance):
    return {
        "physics": "tealeaf",
        "mesh": {"cells": [20, 20], "x": [0, 1], "y": [0, 1]},
        "states": [{"density": 1, "energy": scale}, rectangle(1, 5 * scale, 0, 0.5, 0, 0.5)],
        "time": {"step": 0.1, "max_steps": 1},
        "solver": {"method": method, "tolerance": tolerance},
    }


def test_a_deck_keeps_tealeafs_answer_and_warns(miniapp):
    run = miniapp(miniapp.write("tea.in", STIFF_DECK), ranks=2)
    assert run.results["internal_energy"] > 2 * STIFF_ENERGY
    warning = r"step 1: .* may be wrong: the true residual .* heat balance is off"
    assert re.search(warning, run.stderr)
    assert re.search(warning, (miniapp.folder / "tea.out").read_text())


@pytest.mark.parametrize("preconditioner", ["jac_diag", "jac_block"])
def test_restarts_mend_a_stiff_solve(miniapp, preconditioner):
    keys = RESTART | {"solver.preconditioner": preconditioner}
    run = miniapp(miniapp.write("tea.in", STIFF_DECK), keys=keys)
    assert run.results["internal_energy"] == pytest.approx(STIFF_ENERGY, rel=1e-8)
    assert run.stdout.count("met too early") == 1


def test_restarts_have_the_same_bits_on_any_ranks_and_across_a_stop(miniapp):
    path = miniapp.write("tea.in", STIFF_DECK)
    keys = RESTART | {"mesh.cells": [30, 30], "parallel.reproducible": True}
    whole = miniapp(path, keys=keys)
    assert "met too early" in whole.stdout
    miniapp(path, ranks=3, keys=keys | {"run.stop_after": 1}, output="parts", status=75)
    parts = miniapp(path, "--resume", ranks=2, keys=keys, output="parts")
    for name in ("temperature", "residual"):
        assert np.array_equal(parts.field(name), whole.field(name))


def test_a_restart_that_reaches_the_limit_fails(miniapp):
    path = miniapp.write("case.yaml", hot_corner(1e15, "jacobi", 1e-10))
    errors = miniapp(path, ranks=2, keys={"solver.max_iterations": 50}, status=1).stderr
    assert re.search("may be wrong.*raise solver.max_iterations", errors)


@pytest.mark.parametrize(
    ("scale", "method", "tolerance"), [(1e15, "jacobi", 1e-10), (1e-165, "cg", 1e-15)]
)
def test_the_field_moves_at_any_scale(miniapp, scale, method, tolerance):
    run = miniapp(miniapp.write("case.yaml", hot_corner(scale, method, tolerance)))
    field = run.field("temperature") / scale
    assert [field.min(), field.max()] == pytest.approx([1.259, 3.678], abs=1e-3)


def test_a_small_change_on_a_large_background_is_made(miniapp):
    case = hot_corner(1e22, "jacobi", 1e-10)
    case["states"][1]["energy"] = 1.000004e22
    field = (miniapp(miniapp.write("case.yaml", case)).field("temperature") - 1e22) / 1e16
    assert [field.min(), field.max()] == pytest.approx([0.259, 2.678], abs=1e-3)


def test_ppcg_evens_out_a_very_long_step(miniapp):
    case = hot_corner(1e27, "ppcg", 1e-12)
    keys = {"time.step": 1e7, "solver.preconditioner": "jac_block", "solver.switch_below": 1e300}
    run = miniapp(miniapp.write("case.yaml", case), keys=keys | {"solver.inner_steps": 1})
    assert run.results["solver"] == "ppcg"
    np.testing.assert_allclose(run.field("temperature"), 2e27, rtol=1e-7)


def test_random_stiff_cases_end_with_the_right_field_or_a_warning(miniapp):
    silent = restarted = 0
    for seed in range(10, 32):
        case = stiff_case(seed)
        run = miniapp(miniapp.write("case.yaml", case), keys={"solver.at_limit": "warn"})
        if "warning: step" in run.stderr:
            continue
        assert relative_error(run.field("temperature"), exact_solution(case, run)) < 1e-6, seed
        silent += 1
        restarted += "met too early" in run.stdout
    assert silent >= 17
    assert restarted >= 3


@pytest.mark.parametrize(
    "keys",
    [
        {"solver.tolerance": 0.1},
        {"solver.tolerance": 1e-3, "solver.preconditioner": "jac_diag"},
        {"solver.tolerance": 1e-6, "solver.method": "ppcg"},
        {"solver.tolerance": 1e-4, "solver.method": "jacobi"},
        {"time.step": 1e-25},
        {"mesh.cells": [20, 20], "time": {"step": 1e4, "end": 1e9, "max_steps": 30}},
    ],
)
def test_loose_tolerances_short_steps_and_steady_states_pass(miniapp, keys):
    shorter = {"time.max_steps": 2, "check.problem": 0}
    assert "warning" not in miniapp(TEA, keys=WARN | shorter | keys).stderr


def test_a_stalled_chebyshev_names_a_tolerance_that_it_reaches(miniapp):
    keys = {"mesh.cells": [125, 125], "check.problem": 0, "solver.method": "chebyshev"}
    stalling = {"solver.tolerance": 1e-17, "solver.max_iterations": 2000}
    errors = miniapp(TEA, keys=keys | stalling, status=1).stderr
    found = re.search(r"rounding floor, (\S+) of .* set solver.tolerance to (\S+),", errors)
    assert 1e-17 < float(found[1]) < float(found[2]) < 1e-9
    assert "raise solver.max_iterations" not in errors
    miniapp(TEA, keys=keys | {"solver.tolerance": found[2]})
    errors = miniapp(TEA, keys=keys | {"solver.max_iterations": 60}, status=1).stderr
    assert "raise solver.max_iterations" in errors
