import re

import numpy as np
import pytest
from harness import EXAMPLES

CASE = EXAMPLES / "jacobi.yaml"


def plain_jacobi(nx, ny, iterations, real):
    """The textbook loop; returns the solution and every iteration's norm."""
    u = np.zeros((ny, nx), real)
    u[:, 0] = u[:, -1] = np.sin(2 * np.pi * np.arange(ny) / (ny - 1))
    norms = []
    for _ in range(iterations):
        new = real(0.25) * (u[1:-1, 2:] + u[1:-1, :-2] + u[2:, 1:-1] + u[:-2, 1:-1])
        norms.append(np.linalg.norm((new - u[1:-1, 1:-1]).astype(float)))
        u[1:-1, 1:-1] = new
        u[0, 1:-1], u[-1, 1:-1] = new[-1], new[0]
    return u, np.array(norms)


@pytest.mark.parametrize(
    ("ranks", "cells", "precision"),
    [
        (1, [401, 131], "single"),
        (3, [401, 131], "double"),
        (6, [37, 53], "single"),
        (7, [37, 53], "double"),
        (7, [5, 4], "single"),
    ],
)
def test_agrees_with_a_plain_implementation(miniapp, ranks, cells, precision):
    keys = {"mesh.cells": cells, "precision": precision, "solver.max_iterations": 45}
    run = miniapp(CASE, ranks=ranks, keys=keys)
    real = np.float32 if precision == "single" else np.float64
    expected, norms = plain_jacobi(*cells, run.results["iterations"], real)
    rounding = np.finfo(real).eps
    assert run.field("solution").dtype == real
    np.testing.assert_allclose(run.field("solution"), expected, rtol=0, atol=4 * rounding)
    np.testing.assert_allclose(run.field("norm"), norms, rtol=100 * rounding, atol=rounding)


def test_bits_depend_on_neither_depth_ranks_nor_overlap(miniapp):
    keys = {"mesh.cells": [301, 97], "solver.max_iterations": 203, "parallel.reproducible": True}
    plain = miniapp(CASE, keys=keys | {"sweep.depth": 1})
    for ranks, depth, overlap in [(1, 0, True), (3, 5, True), (6, 0, False), (7, 32, True)]:
        varied = keys | {"sweep.depth": depth, "parallel.overlap": overlap}
        run = miniapp(CASE, ranks=ranks, keys=varied)
        for name in ("solution", "norm"):
            np.testing.assert_array_equal(run.field(name), plain.field(name))


@pytest.mark.parametrize(("ranks", "check_every"), [(1, 1), (3, 1), (1, 10)])
def test_stops_at_the_iteration_that_converged(miniapp, ranks, check_every):
    _, norms = plain_jacobi(23, 17, 400, np.float64)
    first = np.argmax(norms <= 1e-4) + 1
    last = -(-first // check_every) * check_every
    keys = {"mesh.cells": [23, 17], "precision": "double", "solver.tolerance": 1e-4}
    run = miniapp(CASE, ranks=ranks, keys=keys | {"solver.check_every": check_every})
    assert run.results["iterations"] == last
    expected, _ = plain_jacobi(23, 17, last, np.float64)
    np.testing.assert_allclose(run.field("solution"), expected, rtol=0, atol=1e-15)


def test_prints_the_samples_lines(miniapp):
    flags = ["jacobi", "-nx", 60, "-ny", 40, "-niter", 150]
    _, norms = plain_jacobi(60, 40, 101, np.float32)
    printed = dict(re.findall(r"^ +(\d+), (\S+)$", miniapp(*flags, output=False).stdout, re.M))
    assert list(printed) == ["0", "100"]
    assert float(printed["100"]) == pytest.approx(norms[100], abs=2e-6)
    csv = miniapp(*flags, "-csv", ranks=2, output=False).stdout
    assert re.fullmatch(r"single_gpu, 60, 40, 150, 1, \d+\.\d+\n", csv)
    assert not list(miniapp.folder.iterdir())


@pytest.mark.parametrize(
    ("flags", "message"),
    [(["-nitre", 5], "'-niter'"), (["-nx"], "needs a value"), (["-nx", 2], "at least 3")],
)
def test_refuses_bad_flags(miniapp, flags, message):
    assert message in miniapp("jacobi", *flags, status=2).stderr


@pytest.mark.parametrize(
    ("cells", "precision", "ranks"),
    [([301, 290], "single", 3), ([140, 40], "double", 2), ([150, 21, 30], "single", 4)],
)
def test_an_eigenmode_keeps_its_shape_and_passes_its_check(miniapp, cells, precision, ranks):
    keys = {"problem": "eigenmode", "mesh.cells": cells, "precision": precision}
    early, late = (
        miniapp(CASE, ranks=ranks, keys=keys | {"solver.max_iterations": count})
        for count in (1, 12)
    )
    norms, first = late.field("norm"), early.field("solution")
    assert np.abs(first).max() > 0.1
    np.testing.assert_allclose(
        late.field("solution"),
        first * norms[-1] / norms[0],
        rtol=0,
        atol=1e-4 * np.abs(first).max(),
    )
