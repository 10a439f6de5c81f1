"""The lessons' plug-ins, against analytic solutions."""

from pathlib import Path

import numpy as np
import pytest

LESSONS = Path(__file__).parents[2] / "examples" / "lessons"
SPEED = 2000
FREQUENCY = 10


@pytest.fixture
def lessons(miniapp):
    miniapp.program = miniapp.program.parent / "tests" / "lessons" / "lessons"
    return miniapp


def test_diffusion_converges_at_second_order(lessons):
    errors = []
    for scale in (1, 2):
        keys = {
            "mesh.cells": [32 * scale, 24 * scale],
            "time.step": 2e-4 / scale**2,
            "time.steps": 50 * scale**2,
        }
        run = lessons(LESSONS / "diffusion.yaml", keys=keys, ranks=2)
        mode = np.outer(np.sin(2 * np.pi * run.field("y")), np.sin(2 * np.pi * run.field("x")))
        errors.append(np.abs(run.field("u") - np.exp(-8 * np.pi**2 * 0.01) * mode).max())
        assert run.results["error"] == pytest.approx(errors[-1])
    assert np.log2(errors[0] / errors[1]) == pytest.approx(2, abs=0.05)


def test_the_sweep_gives_the_bits_of_the_loops(lessons):
    loops = lessons(LESSONS / "diffusion.yaml")
    sweep = lessons(LESSONS / "diffusion.yaml", keys={"physics": "diffusion_sweep"}, ranks=2)
    assert np.array_equal(loops.field("u"), sweep.field("u"))


def test_poisson_converges_to_the_fourier_series(lessons):
    odd = np.arange(1, 200, 2)
    errors = []
    for scale in (1, 2):
        keys = {"mesh.cells": [16 * scale, 12 * scale, 20 * scale]}
        run = lessons(LESSONS / "poisson.yaml", keys=keys, ranks=3)
        z, y, x = (np.sin(np.pi * np.outer(run.field(axis), odd)) / odd for axis in "zyx")
        weights = 64 / np.pi**5 / (odd**2 + odd[:, None] ** 2 + odd[:, None, None] ** 2)
        exact = np.einsum("lmn,kl,jm,in->kji", weights, z, y, x, optimize=True)
        errors.append(np.sqrt(np.mean((run.field("u") - exact) ** 2)))
        assert run.results["iterations"] <= 14
    assert np.log2(errors[0] / errors[1]) == pytest.approx(2, abs=0.1)


def pressure(distance, times):
    """The wavelet, convolved with the 2-D Green's function; the delay is distance cosh(u) / c."""
    u, du = np.linspace(0, 4, 8001, retstep=True)
    a = np.pi * (FREQUENCY * (times[:, None] - distance / SPEED * np.cosh(u)) - 1.5)
    wavelet = (1 - 2 * a**2) * np.exp(-(a**2))
    return (wavelet.sum(axis=1) - wavelet[:, 0] / 2) * du / (2 * np.pi)


def uniform_case(lessons, values=f"{SPEED} {SPEED}\n{SPEED} {SPEED}\n"):
    lessons.write("c.asc", f"ncols 2\nnrows 2\nxllcenter 0\nyllcenter 0\ncellsize 1200\n{values}")
    case = {
        "physics": "acoustic",
        "velocity": {"file": "c.asc"},
        "time": {"step": 1e-4, "steps": 4000, "sample_every": 40},
        "source": {"at": [600, 600], "frequency": FREQUENCY},
        "receivers": [{"at": [900, 600]}, {"at": [480, 450]}],
    }
    return lessons.write("case.yaml", case)


def test_the_wave_converges_at_fourth_order(lessons):
    errors = []
    for nodes in ([61, 81], [121, 161]):
        run = lessons(uniform_case(lessons), keys={"mesh.nodes": nodes}, ranks=2)
        times = run.field("sample_time")
        exact = np.column_stack([pressure(r, times) for r in (300, np.hypot(120, 150))])
        errors.append(np.abs(run.field("traces") - exact).max() / np.abs(exact).max())
    assert errors[1] < 0.005
    assert np.log2(errors[0] / errors[1]) == pytest.approx(4, abs=0.3)


@pytest.mark.parametrize(
    ("case", "keys", "message"),
    [
        ("diffusion", {"time.step": 1e-4}, "stability limit of 7.8125e-05 s"),
        ("acoustic", {"time.step": 0.0011}, "CFL limit of 0.00102062 s"),
        ("acoustic", {"source.at": [600, 900]}, "outside the velocity file"),
    ],
)
def test_a_bad_case_is_refused(lessons, case, keys, message):
    assert message in lessons(LESSONS / f"{case}.yaml", keys=keys, status=2, ranks=2).stderr


def test_a_bad_speed_is_refused(lessons):
    run = lessons(uniform_case(lessons, "2000 -5\n2000 2000\n"), status=2, ranks=2)
    assert "c.asc: the value at (1200, 1200) is -5, but a speed must be" in run.stderr
