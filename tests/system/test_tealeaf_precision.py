"""PPCG's inner steps in single precision, against the same steps in double."""

import numpy as np
import pytest
from harness import EXAMPLES

PPCG = {
    "mesh.cells": [97, 131],
    "check.problem": 0,
    "time.max_steps": 3,
    "solver.method": "ppcg",
    "solver.inner_steps": 12,
}
DENSITIES = [100, 0.1, 0.1, 0.1, 0.1]
# The same matrix, from a conductivity that no float can hold.
OTHER_UNITS = {
    **{f"states.{k}.density": 1e-60 * density for k, density in enumerate(DENSITIES)},
    "time.step": 0.004e-60,
}
STIFF = {"time.step": 1, "solver.inner_steps": 150, "solver.presteps": 300}


def in_both_precisions(miniapp, keys):
    return [
        miniapp(EXAMPLES / "tea.yaml", keys=PPCG | keys | {"solver.inner_precision": precision})
        for precision in ("auto", "double")
    ]


def bytes_moved(run):
    return run.summary["traffic"]["modelled_bytes"]


@pytest.mark.parametrize("keys", [{}, {"mesh.cells": [20, 400]}, OTHER_UNITS, STIFF])
def test_single_precision_moves_fewer_bytes_for_the_same_answer(miniapp, keys):
    single, double = in_both_precisions(miniapp, keys)
    assert bytes_moved(single) < bytes_moved(double)
    np.testing.assert_allclose(single.field("iterations"), double.field("iterations"), 0.02, 1)
    expected = double.field("temperature")
    np.testing.assert_allclose(single.field("temperature"), expected, rtol=1e-10)


def test_both_precisions_report_the_same_errors(miniapp):
    single, double = in_both_precisions(miniapp, {"time.max_steps": 1})
    np.testing.assert_allclose(single.field("residual"), double.field("residual"), rtol=1e-3)


@pytest.mark.parametrize(
    "keys",
    [
        {"solver.inner_steps": 200},
        {"solver.inner_steps": 2, "time.step": 1},
        {"solver.tolerance": 1e-8},
        {"solver.preconditioner": "jac_diag"},
    ],
)
def test_double_precision_stays_where_single_is_not_enough(miniapp, keys):
    chosen, double = in_both_precisions(miniapp, keys)
    assert chosen.results["inner_iterations"] > 0
    assert np.array_equal(chosen.field("residual"), double.field("residual"))
