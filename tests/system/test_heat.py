"""Heat problems against analytic solutions and the conservation of energy."""

import numpy as np
import pytest
import xarray
from harness import EXAMPLES
from heat_cases import by_side, centres, heat_case, run_case, save
from restarts import STOPPED

WARMING = {
    "ambient": 3,
    "states": [
        {"conductivity": 2, "density": 3, "specific_heat": 5, "temperature": 1},
        {"x": [0.2, 0.6], "source": 40, "density": 7},
        {"y": [0.5, 1], "cooling": 6, "conductivity": 0.1},
    ],
    "boundaries": {"xmin": {"temperature": 9}, "xmax": {"flux": -2}, "ymax": {"transfer": 4}},
    "time": {"step": 0.1, "end": 0.55, "end_exactly": True},
    "parallel": {"reproducible": True},
}


@pytest.mark.parametrize(
    ("cells", "axis", "preconditioner"),
    [
        ([20, 3], 0, "none"),
        ([3, 20], 1, "multigrid"),
        ([20, 3, 4], 0, "multigrid"),
        ([3, 20, 4], 1, "diagonal"),
        ([3, 4, 20], 2, "none"),
    ],
)
def test_the_resistances_of_a_layered_wall_add_up(miniapp, cells, axis, preconditioner):
    name = "xyz"[axis]
    case = heat_case(
        cells,
        mesh={name: [1, 3]},
        states=[{"conductivity": 200}, {name: [1.5, 3], "conductivity": 0.03}],
        boundaries={
            f"{name}min": {"temperature": 90},
            f"{name}max": {"transfer": 8, "ambient": 20},
        },
    )
    run = run_case(miniapp, case, ranks=2, keys={"solver.preconditioner": preconditioner})
    flux = 70 / (0.5 / 200 + 1.5 / 0.03 + 1 / 8)
    flows = dict.fromkeys(by_side(run), 0) | {f"{name}min": flux, f"{name}max": -flux}
    assert by_side(run) == pytest.approx(flows, rel=1e-6)
    depth = run.field(name) - 1
    exact = 90 - flux * (np.minimum(depth, 0.5) / 200 + np.maximum(depth - 0.5, 0) / 0.03)
    found = np.moveaxis(run.field("temperature"), -1 - axis, -1)
    np.testing.assert_allclose(found, np.broadcast_to(exact, found.shape), rtol=1e-7)


# T = 1 + z + sin(2πx) cos(πy) sin²(πz) meets each of these at z = 0 and 1, with k = 1 + z.
CONDITIONS = {
    "temperature": ({"temperature": 1}, {"temperature": 2}),
    "flux": ({"flux": -1}, {"flux": 2}),
    "transfer": ({"transfer": 2, "ambient": 0.5}, {"transfer": 4, "ambient": 2.5}),
}


@pytest.mark.parametrize("condition", CONDITIONS)
def test_a_manufactured_solution_converges_at_second_order(miniapp, condition):
    errors = []
    for side in (12, 24):
        cells = [side, side, 2 * side]
        x, y, z = centres(cells)
        wave, bump = np.sin(2 * np.pi * x) * np.cos(np.pi * y), np.sin(np.pi * z) ** 2
        slope, curvature = np.pi * np.sin(2 * np.pi * z), 2 * np.pi**2 * np.cos(2 * np.pi * z)
        exact = 1 + z + wave * bump
        source = -(1 + wave * slope) - (1 + z) * wave * (curvature - 5 * np.pi**2 * bump)
        low, high = CONDITIONS[condition]
        case = heat_case(
            cells,
            files=save(miniapp, conductivity=1 + z, source=source),
            states=[{"temperature": 1.5}],
            boundaries={"periodic": ["x"], "zmin": low, "zmax": high},
        )
        errors.append(np.abs(run_case(miniapp, case, ranks=3).field("temperature") - exact).max())
    assert errors[0] / errors[1] == pytest.approx(4, rel=0.1)


def test_a_cooled_fin_follows_its_hyperbolic_cosine(miniapp):
    case = heat_case(
        [400, 2],
        ambient=20,
        states=[{"conductivity": 2, "cooling": 18}],
        boundaries={"xmin": {"temperature": 80}},
    )
    run = run_case(miniapp, case)
    exact = 20 + 60 * np.cosh(3 * (1 - run.field("x"))) / np.cosh(3)
    np.testing.assert_allclose(run.field("temperature")[0], exact, rtol=1e-5)
    assert by_side(run)["xmin"] == pytest.approx(2 * 60 * 3 * np.tanh(3), rel=1e-4)
    assert run.results["heat_lost_to_cooling"] == pytest.approx(by_side(run)["xmin"], rel=1e-7)


def test_poissons_equation_gives_the_mean_of_its_fourier_series(miniapp):
    a, b, c = np.meshgrid(*[np.arange(1.0, 200, 2)] * 3, sparse=True)
    exact = np.sum(512 / np.pi**8 / (a * b * c) ** 2 / (a * a + b * b + c * c))
    runs = [miniapp(EXAMPLES / "poisson.yaml", keys={"mesh.cells": [n] * 3}) for n in (20, 40)]
    coarse, fine = (run.results["mean_temperature"] for run in runs)
    assert (4 * fine - coarse) / 3 == pytest.approx(exact, rel=2e-4)
    assert list(by_side(runs[1]).values()) == pytest.approx([-1 / 6] * 6)
    assert runs[1].results["residual"] < 1.1e-10


@pytest.mark.parametrize("cells", [[16, 10], [16, 10, 6]])
@pytest.mark.parametrize(
    ("time", "steps"),
    [
        ({"end": 0.3}, [0.1] * 3),
        ({"end": 0.25}, [0.1] * 3),
        ({"end": 0.25, "end_exactly": True}, [0.1, 0.1, 0.05]),
    ],
)
def test_a_wave_decays_as_backward_euler_says(miniapp, cells, time, steps):
    wave = np.sin(2 * np.pi * centres(cells)[0])
    case = heat_case(
        cells,
        files=save(miniapp, temperature=5 + wave),
        states=[{"conductivity": 3, "density": 4, "specific_heat": 10}],
        boundaries={"periodic": ["x"]},
        time={"step": 0.1} | time,
        probes=[{"name": "crest", "at": [0.25] * len(cells)}],
    )
    run = run_case(miniapp, case, ranks=2)
    rate = 3 / 40 * (2 * 16 * np.sin(np.pi / 16)) ** 2
    amplitudes = np.cumprod([1, *(1 / (1 + rate * np.array(steps)))])
    np.testing.assert_allclose(run.field("temperature"), 5 + amplitudes[-1] * wave, rtol=1e-11)
    with xarray.open_dataset(run.output / "result.h5") as result:
        series = result.probe_temperature.isel(probe=0)
        np.testing.assert_allclose(series, 5 + amplitudes * wave.flat[4], rtol=1e-11)
        np.testing.assert_allclose(series.step_time, np.cumsum([0, *steps]))
    assert run.results["probes"][0]["at"][0] == 4.5 / 16


@pytest.mark.parametrize("cells", [[15, 12], [15, 12, 5]])
def test_the_stored_heat_grows_by_what_has_entered(miniapp, cells):
    states = [*WARMING["states"][:2], {"y": [0.5, 1], "conductivity": 0.1}]
    run = run_case(miniapp, heat_case(cells, **WARMING | {"states": states}))
    initial = 5 * (0.6 * 3 + 0.4 * 7)
    entered = sum(by_side(run, "heat").values()) + 0.55 * run.results["heat_generated"]
    assert run.results["time"] == 0.55
    assert run.results["heat_generated"] == pytest.approx(0.4 * 40)
    assert run.results["stored_heat"] == pytest.approx(initial + entered, rel=1e-10)


def test_a_long_transient_ends_in_the_steady_state(miniapp):
    case = heat_case([15, 12, 5], **WARMING | {"time": {"step": 100, "max_steps": 12}})
    steady = run_case(miniapp, case, keys={"time.steady": True}).field("temperature")
    np.testing.assert_allclose(run_case(miniapp, case).field("temperature"), steady, rtol=1e-9)


@pytest.mark.parametrize("cells", [[15, 12], [15, 12, 5]])
def test_a_resumed_run_has_the_same_bits(miniapp, cells):
    probes = [{"name": name, "at": [at] * len(cells)} for name, at in (("a", 0), ("b", 1))]
    case = heat_case(cells, **WARMING, probes=probes)
    whole = run_case(miniapp, case)
    run_case(miniapp, case, keys={"run.stop_after": 2}, ranks=2, status=STOPPED, output="parts")
    resumed = run_case(miniapp, case, "--resume", ranks=3, output="parts")
    assert resumed.results == whole.results
    for name in ("temperature", "conductivity", "probe_temperature", "heat_flow_xmin"):
        assert np.array_equal(resumed.field(name), whole.field(name))


def test_a_steady_state_records_its_convergence(miniapp):
    run = miniapp(EXAMPLES / "poisson.yaml", keys={"mesh.cells": [12] * 3})
    course = run.field("convergence")
    assert len(course) == run.results["iterations"] + 1
    assert course[0] == 1 and course[-1] < 1e-10 <= course[-2]


def test_a_lost_heat_balance_draws_a_warning(miniapp):
    # The layer is so good a conductor that its temperature rounds to that of the boundary.
    states = [{"source": 1, "temperature": 300}, {"x": [0, 0.1], "conductivity": 1e16}]
    case = heat_case([20, 4], states=states, boundaries={"xmin": {"temperature": 300}})
    assert "heat balance is off" in run_case(miniapp, case).stderr


def test_weak_scaling_adds_cells_of_the_same_size(miniapp):
    run = miniapp(EXAMPLES / "poisson.yaml", "--enlarge", 4, keys={"mesh.cells": [6] * 3})
    assert run.field("temperature").shape == (12, 12, 6)
    assert run.results["heat_generated"] == pytest.approx(4)


def test_the_heat_sink_gives_off_what_its_chip_makes(miniapp):
    keys = {"mesh.cells": [60, 40, 72], "solver.tolerance": 1e-8}
    run = miniapp(EXAMPLES / "heat-sink.yaml", keys=keys)
    lost = run.results["heat_lost_to_cooling"] - sum(by_side(run).values())
    assert run.results["heat_generated"] == pytest.approx(40, rel=1e-5)
    assert lost == pytest.approx(40, rel=1e-5)
    chip, near, far = (probe["temperature"] for probe in run.results["probes"])
    assert chip > near > far > 300 and "warning" not in run.stderr
