import numpy as np
import pytest
from harness import EXAMPLES, OCTANTS

CASE = EXAMPLES / "jacobi3d.yaml"


def side_values(ny, nz):
    return np.outer(*(np.sin(2 * np.pi * np.arange(n) / (n - 1)) for n in (nz, ny)))


def plain_jacobi(nx, ny, nz, iterations, real):
    """The textbook loop; returns the solution and every iteration's norm."""
    u = np.zeros((nz, ny, nx), real)
    u[1:-1, 1:-1, 0] = u[1:-1, 1:-1, -1] = side_values(ny, nz)[1:-1, 1:-1]
    inner = np.s_[1:-1, 1:-1, 1:-1]
    norms = []
    for _ in range(iterations):
        new = sum(np.roll(u, by, axis)[inner] for axis in range(3) for by in (-1, 1)) / real(6)
        norms.append(np.linalg.norm((new - u[inner]).astype(float)))
        u[inner] = new
    return u, np.array(norms)


@pytest.mark.parametrize(
    ("ranks", "cells", "precision"),
    [
        (1, [135, 47, 21], "double"),
        (2, [19, 23, 41], "single"),
        (8, [21, 22, 23], "double"),
        (7, [3, 6, 7], "single"),
    ],
)
def test_agrees_with_a_plain_implementation(miniapp, ranks, cells, precision):
    keys = {"mesh.cells": cells, "precision": precision, "solver.max_iterations": 15}
    run = miniapp(CASE, ranks=ranks, keys=keys | (OCTANTS if ranks == 8 else {}))
    real = np.float32 if precision == "single" else np.float64
    expected, norms = plain_jacobi(*cells, 15, real)
    rounding = np.finfo(real).eps
    assert run.field("solution").dtype == real
    np.testing.assert_allclose(run.field("solution"), expected, rtol=0, atol=8 * rounding)
    np.testing.assert_allclose(run.field("norm"), norms, rtol=100 * rounding, atol=8 * rounding)


def test_converges_to_the_analytic_solution_at_second_order(miniapp):
    errors = []
    for nx, ny, nz in [(9, 17, 13), (17, 33, 25)]:
        keys = {"mesh.cells": [nx, ny, nz], "solver.max_iterations": 5000}
        run = miniapp(CASE, keys=keys)
        assert run.results["norm"] <= 1e-8 < run.field("norm")[-2]
        decay = 2 * np.pi * np.hypot(1 / (ny - 1), 1 / (nz - 1))
        profile = np.cosh(decay * (np.arange(nx) - (nx - 1) / 2))
        exact = side_values(ny, nz)[..., None] * profile / profile[0]
        errors.append(np.abs(run.field("solution") - exact).max())
    assert np.log2(errors[0] / errors[1]) == pytest.approx(2, abs=0.1)


def test_bits_depend_on_neither_depth_ranks_nor_overlap(miniapp):
    keys = {"mesh.cells": [71, 37, 29], "solver.max_iterations": 27, "parallel.reproducible": True}
    plain = miniapp(CASE, keys=keys | {"sweep.depth": 1})
    for ranks, depth, overlap in [(3, 0, True), (7, 9, False)]:
        varied = keys | {"sweep.depth": depth, "parallel.overlap": overlap}
        run = miniapp(CASE, ranks=ranks, keys=varied)
        for name in ("solution", "norm"):
            np.testing.assert_array_equal(run.field(name), plain.field(name))
