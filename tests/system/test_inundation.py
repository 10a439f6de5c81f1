"""The nonlinear model's physics, inputs and invariants. test_validation.py has its accuracy."""

import shutil
import subprocess

import h5py
import numpy as np
import pytest
from easywave_cases import THRUST, hump
from easywave_files import Grid
from restarts import STOPPED, assert_same_datasets

GRAVITY = 9.81
SIDES = ("west", "east", "south", "north")
WALLS = {f"boundary.{side}": "wall" for side in SIDES}
ALL_MAPS = ["speed_max", "momentum_flux_max", "ssh_min", "ssh_max_time"]


def grid(miniapp, name, function, limits, nodes):
    return str(Grid.of(function, limits, nodes).write(miniapp.folder / f"{name}.grd"))


def run_case(miniapp, keys, *arguments, **options):
    case = miniapp.write("case.yaml", {"physics": "easywave", "model": {"equations": "nonlinear"}})
    return miniapp(case, *arguments, keys=keys, **options)


def channel(miniapp, depth=10):
    """It is 2 km long, flat and frictionless."""
    return WALLS | {
        "grid.file": grid(miniapp, "channel", lambda *_: -depth, (0, 2000, 0, 20), (201, 3)),
        "grid.coordinates": "cartesian",
        "model.manning": 0,
        "time.seconds": 100,
    }


def uniform(miniapp, name, value):
    return grid(miniapp, name, lambda *_: value, (-10, 2010, -10, 30), (2, 2))


def pulse(miniapp, height=0.01):
    lines = (f"{t} {height * np.sin(np.pi * t / 80) ** 2}\n" for t in range(81))
    return miniapp.write("pulse.txt", "".join(lines)).name


def coast(miniapp):
    """A rough shore runs from north to south, with a fault that breaks in two stages off it."""

    def relief(lon, lat):
        return -400 * (lon - 140.6) * np.abs(lon - 140.6) + 4 * np.sin(40 * lat) * np.cos(31 * lon)

    fault = THRUST | {"location": [141.2, 38.4, 15], "mw": 7.9, "size": [60, 40]}
    return {
        "grid.file": grid(miniapp, "coast", relief, (140, 142, 38, 39), (131, 75)),
        "source.faults": [fault, fault | {"start_time": 100, "rise_time": 200}],
        "pois.file": miniapp.write("coast.poi", "sea 141.3 38.4\nshore 140.6 38.5\n").name,
        "time.minutes": 90,
    }


def test_ranks_skipping_depth_and_resuming_change_no_bit(miniapp):
    friction = grid(miniapp, "n", lambda lon, _: (lon - 139) / 90, (140, 142, 38, 39), (9, 5))
    keys = coast(miniapp) | {
        "model.coriolis": True,
        "model.manning": friction,
        "model.sea_level": 0.5,
        "results.maps": ALL_MAPS,
        "boundary.north": "wave",
        "boundary.north_series": pulse(miniapp, 1),
    }
    plain = run_case(miniapp, keys | {"sweep.skip_still": False, "sweep.depth": 1})
    assert plain.results["flooded_area"] > 0
    assert abs(plain.results["volume_error"]) < 1e-6
    stop = {"run.stop_after": 17, "parallel.ranks": [2, 2]}
    folder = run_case(miniapp, keys | stop, ranks=4, status=STOPPED).output
    resumed = run_case(miniapp, keys, "--resume", output=folder, ranks=3)
    assert_same_datasets(plain.output / "result.h5", folder / "result.h5")
    for name in "run_up", "flooded_area", "outflow", "volume_error", "time_step":
        assert resumed.results[name] == plain.results[name]


def test_land_and_still_water_are_skipped_and_further_maps_change_nothing(miniapp):
    keys = coast(miniapp) | {"grid.nodes": [521, 149], "time.minutes": 1}
    keys["source.faults"] = [THRUST | {"location": [141.6, 38.4, 5], "mw": 6.5}]
    plain = run_case(miniapp, keys)
    assert plain.results["computed_fraction"] < 0.7
    detailed = run_case(miniapp, keys | {"results.maps": ALL_MAPS, "sweep.skip_still": False})
    for name in "ssh", "ssh_max", "arrival_time", "east_velocity":
        np.testing.assert_array_equal(plain.field(name), detailed.field(name))


def test_the_earthquake_moves_land_and_sea_floor_but_no_water_onto_the_land(miniapp):
    keys = coast(miniapp) | {"time.minutes": 0}
    keys["source.faults"] = keys["source.faults"][:1]
    relief = Grid.read(miniapp.folder / "coast.grd").values
    run = run_case(miniapp, keys)
    uplift = run.field("bed") - relief
    assert uplift.max() > 0.5 and np.abs(uplift[relief > 0]).max() > 0.01
    assert np.isnan(run.field("ssh")[relief > 0]).all()
    np.testing.assert_allclose(run.field("ssh")[relief < 0], uplift[relief < 0], atol=1e-4)
    # The second fault of the whole case is the same, but slips later and slowly.
    both = run_case(miniapp, coast(miniapp) | {"time.minutes": 6})
    np.testing.assert_allclose(both.field("bed") - relief, 2 * uplift, atol=2e-3)


def test_the_deep_sea_and_its_rotation_agree_with_the_linear_model(miniapp):
    keys = {
        "grid.file": grid(miniapp, "sea", lambda *_: -4000, (140, 160, 30, 46), (121, 97)),
        "source.file": str(hump(150, 38, 0.8).write(miniapp.folder / "hump.grd")),
        "ssh.zero": 0,
        "time.step": 3,
    }

    def heights(equations, seconds):
        """Without rotation, and what rotation adds."""
        more = {"model.equations": equations, "time.seconds": seconds}
        still, turning = (
            run_case(miniapp, keys | more | {"model.coriolis": coriolis}).field("ssh")
            for coriolis in (False, True)
        )
        return still, turning - still

    # The linear model does not count the first step, in which the surface stays as it is.
    pairs = zip(heights("nonlinear", 2403), heights("linear", 2400), (1e-3, 0.05), strict=True)
    for ours, theirs, tolerance in pairs:
        assert np.linalg.norm(ours - theirs) < tolerance * np.linalg.norm(theirs)


@pytest.mark.parametrize("form", ["number", "grid"])
def test_friction_slows_a_current_as_mannings_law_says(miniapp, form):
    n, depth, seconds = 0.05, 2, 100
    keys = channel(miniapp, depth) | {
        "model.manning": n if form == "number" else uniform(miniapp, "n", n),
        "initial.east_velocity": uniform(miniapp, "u", 1),
    }
    middle = run_case(miniapp, keys).field("east_velocity")[1, 100]
    assert middle == pytest.approx(1 / (1 + GRAVITY * n**2 * seconds / depth ** (4 / 3)), rel=1e-3)


@pytest.mark.parametrize("side", SIDES)
def test_a_wave_enters_at_one_side_and_leaves_at_the_other(miniapp, side):
    k = SIDES.index(side)
    along_x, sign = k < 2, 1 - 2 * (k % 2)
    keys = channel(miniapp) | {
        f"boundary.{side}": "wave",
        f"boundary.{side}_series": pulse(miniapp),
        f"boundary.{SIDES[k ^ 1]}": "open",
        "pois.file": miniapp.write("p.poi", "p 1000 10" if along_x else "p 10 1000").name,
        "pois.interval": 1,
        "results.maps": ALL_MAPS,
        "time.seconds": 350,
    }
    if not along_x:
        keys["grid.file"] = grid(miniapp, "turned", lambda *_: -10, (0, 20, 0, 2000), (3, 201))
    run = run_case(miniapp, keys)
    celerity = np.sqrt(GRAVITY * 10)
    speed = 0.01 * celerity / 10
    current = run.field("poi_east_velocity" if along_x else "poi_north_velocity")
    assert run.field("poi_ssh").max() == pytest.approx(0.01, rel=0.01)
    assert (sign * current).max() == pytest.approx(speed, rel=0.01)
    middle = (1, 100) if along_x else (100, 1)
    assert run.field("speed_max")[middle] == pytest.approx(speed, rel=0.01)
    assert run.field("momentum_flux_max")[middle] == pytest.approx(10 * speed**2, rel=0.02)
    assert run.field("ssh_max_time")[middle] == pytest.approx(40 + 1000 / celerity, abs=1.5)
    assert run.field("flow_depth_max")[middle] == pytest.approx(10.01, abs=1e-4)
    assert np.abs(run.field("ssh")).max() < 3e-4


def test_a_level_is_held_and_a_wall_doubles_a_trough(miniapp):
    keys = {"boundary.west": "level", "boundary.west_series": pulse(miniapp, -0.01)}
    run = run_case(
        miniapp, channel(miniapp) | keys | {"time.seconds": 300, "results.maps": ["ssh_min"]}
    )
    assert run.field("ssh_min")[1, [0, -1]] == pytest.approx([-0.01, -0.02], rel=0.01)


def test_the_tide_raises_the_whole_sea(miniapp):
    keys = channel(miniapp) | {"boundary.west": "wave", "boundary.west_series": pulse(miniapp, 1)}
    low = run_case(miniapp, keys)
    shallower = channel(miniapp, depth=7)["grid.file"]
    high = run_case(miniapp, keys | {"grid.file": shallower, "model.sea_level": 3})
    np.testing.assert_allclose(high.field("ssh_max"), low.field("ssh_max") + 3, atol=1e-6)


def test_the_step_shortens_as_water_runs_down_a_slope(miniapp):
    limits, nodes = (0, 2000, 0, 20), (201, 3)
    keys = channel(miniapp) | {
        "grid.file": grid(miniapp, "slope", lambda x, _: (2000 - x) / 20, limits, nodes),
        "initial.surface": grid(miniapp, "pond", lambda x, _: 100 * (x < 45), limits, nodes),
        "model.manning": 0.002,
    }
    first = run_case(miniapp, keys | {"time.seconds": 0}).results["time_step"]
    run = run_case(miniapp, keys)
    assert run.results["time_step"] < first / 2
    assert np.nanmax(np.abs(run.field("east_velocity"))) < np.sqrt(2 * GRAVITY * 100)


def test_the_step_recovers_after_a_bore_with_the_same_bits_across_a_resume(miniapp):
    keys = channel(miniapp, depth=2) | {
        "boundary.east": "open",
        "boundary.west": "wave",
        "boundary.west_series": pulse(miniapp, 2),
        "model.manning": 0.02,
        "time.seconds": 20_000,
    }
    whole = run_case(miniapp, keys)
    assert whole.summary["steps"] < 0.9 * 20_000 / whole.results["time_step"]
    folder = run_case(miniapp, keys | {"run.stop_after": 900}, status=STOPPED).output
    run_case(miniapp, keys, "--resume", output=folder)
    assert_same_datasets(whole.output / "result.h5", folder / "result.h5")


def test_a_flow_that_outgrows_the_step_at_once_fails_until_the_step_is_shorter(miniapp):
    limits, nodes = (0, 400, 0, 8), (101, 3)
    keys = channel(miniapp) | {
        "grid.file": grid(miniapp, "cliff", lambda x, _: 1 + 100 * (x < 300), limits, nodes),
        "initial.surface": grid(miniapp, "pond", lambda x, _: 102 * (x < 30), limits, nodes),
    }
    assert "give a shorter time.step" in run_case(miniapp, keys, status=3).stderr
    assert run_case(miniapp, keys | {"time.step": 0.01}).field("ssh_max")[1, -1] > 1


def test_the_linear_model_takes_steps_below_a_second(miniapp):
    keys = {
        "model.equations": "linear",
        "grid.file": grid(miniapp, "trench", lambda *_: -9000, (143, 144, 40, 41), (241, 241)),
        "source.faults": [THRUST | {"location": [143.5, 40.5, 15], "mw": 7}],
        "time.seconds": 2,
    }
    run = run_case(miniapp, keys)
    assert (run.results["time_step"], run.summary["steps"]) == (0.5, 5)


@pytest.mark.parametrize("form", ["netcdf", "xyz", "geotiff"])
def test_a_utm_grid_may_be_in_any_format(miniapp, form):
    x, y = 500_000 + 10.0 * np.arange(5), 4_200_000 + 10.0 * np.arange(4)
    heights = -1 - np.arange(20.0).reshape(4, 5)
    nodes = (f"{x[i]} {y[j]} {heights[j, i]}\n" for j in reversed(range(4)) for i in range(5))
    file = miniapp.write("utm.xyz", "".join(nodes))
    if form == "netcdf":
        file = miniapp.folder / "utm.nc"
        with h5py.File(file, "w") as netcdf:
            netcdf["z"] = heights
            for dimension, (name, values) in enumerate([("y", y), ("x", x)]):
                netcdf.create_dataset(name, data=values).make_scale(name)
                netcdf[name].attrs["units"] = np.bytes_("m")
                netcdf["z"].dims[dimension].attach_scale(netcdf[name])
    if form == "geotiff":
        probe = {"grid.file": miniapp.write("no.tif", "\0").name, "time.seconds": 1}
        refusal = run_case(miniapp, probe, status=2).stderr
        if "without GDAL" in refusal or not shutil.which("gdal_translate"):
            pytest.skip("needs GDAL")
        file = miniapp.folder / "utm.tif"
        convert = ["gdal_translate", "-q", "-a_srs", "EPSG:32654", "utm.xyz", file]
        subprocess.run(convert, cwd=miniapp.folder, check=True)
    keys = {"grid.file": str(file), "grid.coordinates": "cartesian", "time.seconds": 1}
    run = run_case(miniapp, keys)
    for name, expected in ("x", x), ("y", y), ("bed", heights):
        np.testing.assert_array_equal(run.field(name), expected)


def test_a_series_may_be_saved_by_a_spreadsheet(miniapp):
    keys = channel(miniapp) | {"boundary.west": "level", "boundary.west_series": "series.txt"}
    miniapp.write("series.txt", "0 0\n20 0.5\n50 0\n")
    clean = run_case(miniapp, keys)
    miniapp.write("series.txt", '\ufeff"time (s)","height"\r\n0,0\r\n\r\n20,\t0.5\r\n50,0\r\n,\r\n')
    assert_same_datasets(clean.output / "result.h5", run_case(miniapp, keys).output / "result.h5")


@pytest.mark.parametrize(
    ("keys", "series", "message"),
    [
        ({"time.minutes": 1}, "", "cannot be given together with time.minutes"),
        ({"time.step": 0.75}, "", "must be below 0.7139 s"),
        ({"model.manning": 25}, "", "at most 1"),
        ({"model.manning": "channel.grd"}, "", "Manning's n must be from 0 to 1"),
        ({"model.sea_level": -20}, "", "has no sea"),
        ({"model.equations": "linear"}, "", "needs model.equations: nonlinear"),
        ({"model.coriolis": True}, "", "needs geographic coordinates"),
        ({"boundary.west": "wave"}, "", "needs boundary.west_series"),
        ({"boundary.west": "wave"}, "0 0\n1;0,5\n", "series.txt:2: expected a time"),
        ({"boundary.west": "wave"}, "n/a 0\n1 0\n2 0\n", "series.txt:1: the time must be"),
        ({"boundary.west": "wave"}, "0 0\n2 1\n1 0\n", "the times must rise"),
        ({"boundary.west": "wave"}, "0 0\n1 9999\n", "missing values"),
    ],
)
def test_bad_input_is_refused_in_a_dry_run(miniapp, keys, series, message):
    if series:
        keys = keys | {"boundary.west_series": miniapp.write("series.txt", series).name}
    refused = run_case(miniapp, channel(miniapp) | keys, "--dry-run", status=2, output=False)
    assert message in refused.stderr
