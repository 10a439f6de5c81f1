"""Waves gain no energy at open boundaries, over shoals or with rotation, or else the run fails."""

import re
import shlex
import subprocess
import sys

import numpy as np
import pytest
from easywave_cases import THRUST, flat_sea, hump, write_case
from easywave_files import Grid
from harness import ENVIRONMENT, ROOT

WEEK = 7 * 1440


@pytest.fixture
def shoal(miniapp):
    """One node of the west boundary, at 1° N, is 20 m deep in a sea of 5000 m."""
    relief = flat_sea((0, 2, 0, 2), (41, 41), 5000)
    relief.values[20, 0] = -20
    fault = {"location": [1, 1, 25], **THRUST, "mw": 7.4}
    return write_case(miniapp, relief, faults=[fault], minutes=60)


def real_case(miniapp, etopo5, longitudes, latitudes, thin, fault):
    grid = {"file": str(etopo5), "longitudes": longitudes, "latitudes": latitudes, "thin": thin}
    case = {"physics": "easywave", "grid": grid, "source": {"faults": [fault]}}
    return miniapp.write("case.yaml", case | {"time": {"minutes": WEEK}})


def longest_step(miniapp, case, keys):
    message = miniapp(case, keys=keys | {"time.step": 1e6}, status=2).stderr
    return 0.9994 * float(message.split("must be below ")[1].split()[0])


@pytest.mark.parametrize("edge", ["flather", "auto"])
def test_a_shoal_on_a_boundary_leaves_the_crest_as_it_is(miniapp, shoal, edge):
    keys = {"model.edge": edge}
    run = miniapp(shoal, keys=keys)
    assert run.results["ssh_max"] == pytest.approx(run.results["greatest_uplift"], rel=1e-6)
    assert run.results["energy_left"] < 0.01
    assert ("the shoal near longitude 0, latitude 1" in run.stderr) == (edge == "auto")
    longest = miniapp(shoal, keys=keys | {"time.step": longest_step(miniapp, shoal, keys)})
    assert longest.results["energy_left"] < 0.01


def test_the_guard_stops_growth_early_and_names_place_and_cause(miniapp, shoal):
    keys = {"model.edge": "easywave", "time.minutes": WEEK, "output.every": 8}
    run = miniapp(shoal, keys=keys, status=1)
    assert "at longitude 0, latitude 1, in 20 m of water" in run.stderr
    assert "The cause is easyWave's open boundary condition" in run.stderr
    assert not (run.output / "result.h5").exists()
    last = sorted(run.output.glob("snapshot_*.h5"))[-1]
    assert np.abs(run.field("ssh", last.name)).max() < 10

    # Other ranks, in jobs that are each shorter than the growth, end with the same words.
    steps = run.summary["steps"]
    miniapp(shoal, keys=keys | {"run.stop_after": steps - 3}, ranks=2, output="jobs", status=75)
    resumed = miniapp(shoal, "--resume", keys=keys, ranks=3, output="jobs", status=1)
    assert resumed.summary["error"] == run.summary["error"]


@pytest.mark.parametrize("edge", ["flather", "auto"])
def test_rotation_feeds_no_wave_over_a_rough_shelf(miniapp, edge):
    """Depths of 10 to 5000 m and land lie side by side at random, on the boundaries too."""
    heights = np.random.default_rng(1).choice([-10, -50, -300, -5000, 20], (37, 41))
    relief = Grid(heights.astype("f4"), (0, 10, 55, 64))
    case = write_case(miniapp, relief, uplift=hump(5, 60, 0.8), minutes=WEEK)
    keys = {"model.coriolis": True, "model.edge": edge}
    keys["time.step"] = longest_step(miniapp, case, keys)
    first = miniapp(case, keys=keys | {"time.minutes": WEEK / 2}).results["energy_left"]
    assert miniapp(case, keys=keys).results["energy_left"] <= first < 1


def test_rotation_conserves_energy_over_rough_relief(miniapp):
    heights = np.random.default_rng(2).choice([-10, -50, -300, -5000, 20], (37, 41))
    heights[[0, -1]] = heights[:, [0, -1]] = 20
    relief = Grid(heights.astype("f4"), (0, 10, 55, 64))
    case = write_case(miniapp, relief, uplift=hump(5, 60, 0.8), minutes=WEEK)
    keys = {"model.coriolis": True, "ssh.zero": 0}
    run = miniapp(case, keys=keys | {"time.step": longest_step(miniapp, case, keys)})
    assert run.results["energy_left"] == pytest.approx(1, abs=1e-3)


def test_a_wave_that_meets_a_boundary_head_on_leaves(miniapp):
    """In a channel between two walls, the echo has less than 3 % of the wave's height."""
    relief = flat_sea((0, 10, -0.1, 0.1), (401, 9))
    relief.values[[0, -1]] = 10
    ridge = Grid.of(lambda lon, _: np.exp(-(((lon - 5) / 0.4) ** 2)), (0, 10, -1, 1), (401, 81))
    run = miniapp(write_case(miniapp, relief, uplift=ridge, minutes=70))
    assert run.field("ssh_max")[4, [0, -1]] == pytest.approx(0.5, rel=0.02)
    assert np.abs(run.field("ssh")).max() < 0.03 * 0.5


@pytest.mark.parametrize("edge", ["flather", "auto"])
def test_japan_stays_bounded_for_a_week_with_rotation(miniapp, etopo5, edge):
    fault = {"location": [143.1, 38.1, 20], "strike": 198, "dip": 10, "rake": 90, "mw": 9.0}
    case = real_case(miniapp, etopo5, [138, 152], [34, 44], 2, fault | {"size": [400, 150]})
    run = miniapp(case, keys={"model.coriolis": True, "model.edge": edge})
    # Without rotation the crest is 11.06 m.
    assert run.results["ssh_max"] == pytest.approx(11.06, rel=0.03)
    assert np.abs(run.field("ssh")).max() < 2.2


def test_alaska_stays_bounded_for_a_week_with_rotation(miniapp, etopo5):
    fault = {"location": [-148, 59, 10], "refpos": "mt", "strike": 230, "dip": 14, "rake": 90}
    case = real_case(miniapp, etopo5, [-170, -120], [40, 60], 2, fault | {"mw": 9.2})
    run = miniapp(case, keys={"model.coriolis": True})
    assert run.results["ssh_max"] < 10
    assert np.abs(run.field("ssh")).max() < 2.5


def test_the_banda_seas_shoal_is_stable_at_an_accepted_step(miniapp, etopo5):
    fault = {"location": [128, -2, 25], "strike": 198, "dip": 15, "rake": 90, "mw": 7.8}
    case = real_case(miniapp, etopo5, [126, 131], [-5, 1], 1, fault)
    for edge in ("flather", "auto"):
        run = miniapp(case, keys={"time.minutes": 60, "time.step": 17, "model.edge": edge})
        assert run.results["ssh_max"] == pytest.approx(1.30, abs=0.01)


def test_slow_growth_along_easywaves_boundary_is_caught_or_avoided(miniapp, etopo5):
    """South of Australia, the fluxes along the north boundary grow after some days."""
    fault = {"location": [119.83, -54.48, 10], "refpos": "mt", "strike": 325, "dip": 13}
    fault |= {"rake": 90, "mw": 8.6}
    case = real_case(miniapp, etopo5, [113.34, 132.5], [-67.72, -49.89], 2, fault)
    keys = {"model.coriolis": True, "time.step": 36, "time.minutes": 2 * WEEK}
    failed = miniapp(case, keys=keys | {"model.edge": "easywave"}, status=1)
    assert float(re.search(r"has grown (\S+) times", failed.stderr)[1]) < 10
    assert miniapp(case, keys=keys | {"model.edge": "auto"}).results["energy_left"] < 0.01


def test_the_surveys_first_regions_do_not_grow(miniapp, etopo5):
    launcher = shlex.join([*miniapp.launcher, "-n", "1"])
    command = [sys.executable, ROOT / "benchmarks" / "stability.py", miniapp.program, etopo5]
    done = subprocess.run(
        [*command, "--regions", "3", "--launcher", launcher],
        env=ENVIRONMENT,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert "0 of 6 runs grow" in done.stdout
