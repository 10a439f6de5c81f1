"""Cases for TeaLeaf's tests, and their exact solutions."""

import csv

import numpy as np
import pytest

SOLVERS = [
    "cg/none",
    "cg/jac_diag",
    "cg/jac_block",
    "cg/multigrid",
    "jacobi/none",
    "chebyshev/none",
    "chebyshev/jac_diag",
    "chebyshev/jac_block",
    "ppcg/none",
    "ppcg/jac_diag",
    "ppcg/jac_block",
]


def solver_keys(solver):
    method, preconditioner = solver.split("/")
    return {
        "solver.method": method,
        "solver.preconditioner": preconditioner,
        "solver.presteps": 8,
        "solver.inner_steps": 5,
        "solver.tolerance": 1e-7 if method == "jacobi" else 1e-13,
    }


def rectangle(density, energy, xmin, xmax, ymin, ymax):
    bounds = {"xmin": xmin, "xmax": xmax, "ymin": ymin, "ymax": ymax}
    return {"density": density, "energy": energy, "geometry": "rectangle", **bounds}


def face_weights(case, density):
    """The weight of the face between each two cells."""
    inverts = case.get("coefficient") == "inverse_density"
    conductivity = (density if inverts else 1 / density).ravel()
    number = np.arange(density.size).reshape(density.shape)
    weights = np.zeros((density.size, density.size))
    for axis, cells in enumerate(case["mesh"]["cells"]):
        along = np.moveaxis(number, -1 - axis, 0)
        p, q = along[:-1], along[1:]
        width = np.ptp(case["mesh"]["xyz"[axis]]) / cells
        weights[p, q] = (conductivity[p] + conductivity[q]) / 2 * case["time"]["step"] / width**2
    return weights + weights.T


def exact_step(case, density, temperature):
    """Gaussian elimination that never subtracts, and so is accurate at any stiffness."""
    weights = face_weights(case, density)
    count, band = density.size, density[0].size
    u, mass, pivots = temperature.flatten(), np.ones(count), np.empty(count)
    for p in range(count):
        later = slice(p + 1, p + 1 + band)
        pivots[p] = mass[p] + weights[p, later].sum()
        shares = weights[p, later] / pivots[p]
        weights[later, later] += np.outer(shares, weights[p, later])
        mass[later] += shares * mass[p]
        u[later] += shares * u[p]
    for p in reversed(range(count)):
        later = slice(p + 1, p + 1 + band)
        u[p] = (u[p] + weights[p, later] @ u[later]) / pivots[p]
    return u.reshape(density.shape)


def exact_solution(case, run):
    """After the run's steps, from its first snapshot."""
    temperature = run.field("temperature", min(run.output.glob("snapshot_*.h5")).name)
    for _ in range(run.summary["steps"]):
        temperature = exact_step(case, run.field("density"), temperature)
    return temperature


def relative_error(found, exact):
    return np.linalg.norm((found - exact) / exact.max()) / np.linalg.norm(exact / exact.max())


def stiff_case(seed):
    """Face weights of up to 10¹⁴, and temperatures of any size."""
    random = np.random.default_rng(seed)
    uniform = lambda low, high: float(random.uniform(low, high))  # noqa: E731
    unit = 10 ** uniform(*[(-3, 3), (-30, 30), (-250, 80)][seed % 3])
    material = lambda: (10 ** uniform(-2, 2), unit * 10 ** uniform(-3, 2))  # noqa: E731
    states = [dict(zip(("density", "energy"), material(), strict=True))]
    for _ in range(3):
        x, y = uniform(0, 8), uniform(0, 8)
        states.append(rectangle(*material(), x, x + uniform(1, 6), y, y + uniform(1, 6)))
    method, preconditioner = SOLVERS[seed % len(SOLVERS)].split("/")
    return {
        "physics": "tealeaf",
        "mesh": {"cells": random.integers(8, 36, 2).tolist(), "x": [0, 10], "y": [0, 10]},
        "states": states,
        "time": {
            "step": 10 ** uniform(-3, 1 if method == "jacobi" else 11),
            "end": 1e300,
            "max_steps": 1 + seed % 2,
        },
        "solver": {
            "method": method,
            "preconditioner": preconditioner,
            "tolerance": 10 ** uniform(-15, -10),
            "inner_steps": int(random.integers(1, 12)),
        },
        "output": {"every": 1},
    }


def expected_rows(cases):
    """The rows of a reference folder's expected.csv, by deck."""
    rows = csv.DictReader((cases / "expected.csv").read_text().splitlines())
    return {row["deck"].removesuffix(".in"): row for row in rows}


def check_sums(run, row):
    assert run.summary["steps"] == int(row["steps"])
    for key in ("volume", "mass", "internal_energy", "temperature"):
        assert run.results[key] == pytest.approx(float(row[key]), rel=1e-9), key


def check_counts(run, row):
    for ours, theirs in (("", "total"), ("inner_", "ppcg_inner")):
        count = pytest.approx(int(row[f"{theirs}_iterations"]), rel=0.02, abs=int(row["steps"]))
        assert run.results[f"{ours}iterations"] == count
