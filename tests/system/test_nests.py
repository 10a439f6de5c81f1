"""Nested grids: their physics, and that ranks and resumes leave their bits alone."""

import h5py
import numpy as np
import pytest
from easywave_files import Grid
from harness import EXAMPLES
from miniapp_tools.plot.files import read_run
from miniapp_tools.plot.inundation import inundation_map
from nest_cases import WALLS, hump, nest, rough, rows_of, write_nested
from restarts import STOPPED
from tool_runs import run_tool

BOTH_WAYS = pytest.mark.parametrize("nesting", ["one-way", "two-way"])
THREE_LEVELS = [
    nest("middle", (20e3, 50e3), (16e3, 44e3)),
    nest("inner", (30e3, 40e3), (24e3, 34e3), parent="middle"),
]


def datasets(run, file="result.h5"):
    with h5py.File(run.output / file) as data:
        return {name: data[name][...] for name in data}


def assert_same(run, other):
    expected = datasets(other)
    assert datasets(run).keys() == expected.keys()
    for name, values in datasets(run).items():
        np.testing.assert_array_equal(values, expected[name], name)
    assert run.results["nests"] == other.results["nests"]


@BOTH_WAYS
def test_a_wave_leaves_a_nest_with_little_echo(miniapp, nesting):
    inner = [nest("inner", (4000, 8000), (4000, 8000))]
    arguments = {"surface": hump(6000, 6000, 500, 0.01), "seconds": 130}
    flat = (lambda x, y: -100 + 0 * x), (12e3, 12e3)
    nested = miniapp(
        write_nested(miniapp, *flat, 100, inner, model={"nesting": nesting}, **arguments)
    )
    fine = miniapp(write_nested(miniapp, *flat, 100 / 3, [], name="fine", **arguments))
    echo = nested.field("inner_ssh") - fine.field("ssh")[120:240, 120:240]
    assert np.abs(echo).max() < 0.05 * fine.field("ssh_max")[180, 240]


def cove(x, y):
    """A beach of 1 in 40, with a valley."""
    return np.maximum((1000 - 300 * np.exp(-(((y - 1500) / 300) ** 2)) - x) / 40, -50)


COVE = {"bed": cove, "size": (6000, 3000), "seconds": 330}
COVE_NESTS = [
    nest("shore", (200, 2500), (500, 2500)),
    nest("valley", (400, 1100), (1200, 1800), parent="shore"),
    nest("aside", (700, 1300), (600, 1000), parent="shore", ratio=2),
]


def long_crest(x, y):
    return 2 * np.exp(-(((x - 4000) / 700) ** 2)) + 0 * y


@BOTH_WAYS
def test_nests_flood_a_valley_as_a_fine_grid_does(miniapp, nesting):
    arguments = {**COVE, "surface": long_crest}
    model = {"nesting": nesting}
    nested = miniapp(write_nested(miniapp, cell=100, nests=COVE_NESTS, model=model, **arguments))
    fine = miniapp(write_nested(miniapp, cell=100 / 9, nests=[], name="fine", **arguments))
    window = slice(108, 162), slice(36, 99)
    expected = np.where(np.isnan(fine.field("depth")), fine.field("ssh_max"), np.nan)[window]
    valley = rows_of(nested)["valley"]
    assert valley["run_up"] == pytest.approx(np.nanmax(expected), rel=0.05)
    area = np.isfinite(expected).sum() * (100 / 9) ** 2
    assert valley["flooded_area"] == pytest.approx(area, rel=0.05)
    assert abs(valley["volume_error"]) < 1e-6


def plain(x, y):
    return np.where(x < 1500, 6 - x / 300, np.maximum(76 - x / 20, -20)) + 0 * y


@BOTH_WAYS
def test_a_bore_runs_through_nests_that_were_dry(miniapp, nesting):
    nests = [
        nest("town", (900, 1410), (300, 600)),
        nest("square", (1200, 1380), (400, 500), parent="town"),
    ]
    arguments = {
        "surface": lambda x, y: np.where(x > 2200, 14, 0 * y),
        "seconds": 120,
        "boundary": WALLS,
    }
    model = {"nesting": nesting}
    nested = miniapp(write_nested(miniapp, plain, (3000, 900), 30, nests, model=model, **arguments))
    fine = miniapp(write_nested(miniapp, plain, (3000, 60), 10, [], name="fine", **arguments))
    expected = fine.field("flow_depth_max")[3, 120:138]
    np.testing.assert_allclose(nested.field("square_flow_depth_max")[15, 1::3], expected, rtol=0.15)


def test_two_way_nests_keep_the_volume(miniapp):
    case = write_nested(
        miniapp,
        rough(90, 15, 60e3),
        (72e3, 60e3),
        2e3,
        THREE_LEVELS,
        surface=hump(63e3, 30e3, 4e3, 2),
        seconds=3000,
        model={"nesting": "two-way"},
        boundary=WALLS,
    )
    results = miniapp(case).results
    displaced = 2 * np.pi * 4e3**2
    assert results["final_volume"] == pytest.approx(results["initial_volume"], abs=1e-4 * displaced)


def test_noise_among_cliffs_stays_small_one_way_and_trips_the_guard_two_way(miniapp):
    random = np.random.default_rng(3)
    blocks, noise = random.uniform(-60, 20, (20, 20)), random.uniform(-1e-4, 1e-4, (120, 120))
    case = write_nested(
        miniapp,
        lambda x, y: blocks[(y // 200).astype(int), (x // 200).astype(int)],
        (4000, 4000),
        100,
        [nest("inner", (1200, 2800), (1200, 2800))],
        surface=lambda *_: noise,
        seconds=30_000,
        model={"manning": 0},
        boundary=WALLS,
    )
    one_way = miniapp(case)
    assert np.nanmax(np.abs(one_way.field("inner_ssh"))) < 1e-3
    two_way = miniapp(case, keys={"model.nesting": "two-way", "time.seconds": 1e5}, status=3)
    assert "the two-way nesting is unstable here" in two_way.stderr


@BOTH_WAYS
def test_bits_are_the_same_on_any_ranks_and_across_a_resume(miniapp, nesting):
    points = miniapp.write("points.poi", "sea 4000 1500\nshore 2000 700\nvalley 690 1500\n")
    case = write_nested(
        miniapp,
        cell=50,
        nests=COVE_NESTS,
        surface=long_crest,
        model={"nesting": nesting},
        pois={"file": points.name, "interval": 10},
        **COVE,
    )
    alone = miniapp(case)
    assert [row["grid"] for row in alone.results["pois"]] == ["", "shore", "valley"]
    assert np.isnan(alone.field("poi_ssh")[0, 2]) and np.nanmax(alone.field("poi_ssh")[:, 2]) > 1
    assert_same(miniapp(case, ranks=4, keys={"parallel.poison_ghosts": True}), alone)
    miniapp(case, ranks=3, output="parts", status=STOPPED, keys={"run.stop_after": 171})
    assert_same(miniapp(case, "--resume", ranks=2, output="parts"), alone)


def shelf_case(miniapp):
    """A slope of 1 in 200 in degrees, and an earthquake that takes two minutes."""
    relief = Grid.of(
        lambda lon, lat: np.maximum((0.2 - lon + 0.03 * np.cos(40 * lat)) * 560, -400),
        (0, 1.6, 40, 40.8),
        (81, 41),
    )
    fault = {"location": [0.9, 40.4, 12], "strike": 180, "dip": 20, "rake": 90, "mw": 7.3}
    bay = {"longitudes": [0.1, 0.55], "latitudes": [40.25, 40.55]}
    return miniapp.write(
        "shelf.yaml",
        {
            "physics": "easywave",
            "grid": {"file": relief.write(miniapp.folder / "shelf.grd").name, "min_depth": 1},
            "source": {"faults": [fault | {"rise_time": 120}]},
            "nests": [{"name": "bay", **bay}],
            "time": {"minutes": 45, "step": 3},
            "pois": {"file": miniapp.write("shelf.poi", "deep 1.2 40.4 0\nnear 0.4 40.4 0\n").name},
        },
    )


def test_a_linear_ocean_feeds_a_nest_as_a_nonlinear_one_does(miniapp):
    case = shelf_case(miniapp)
    linear = miniapp(case)
    nonlinear = miniapp(case, keys={"model.equations": "nonlinear"})
    assert [row["name"] for row in linear.results["pois"]] == ["deep"]
    assert [row["name"] for row in linear.results["nested_pois"]] == ["near"]
    expected = nonlinear.field("poi_ssh")[:, 1]
    error = linear.field("nested_poi_ssh")[:, 0] - expected
    assert np.linalg.norm(error) < 0.1 * np.linalg.norm(expected)

    miniapp(case, ranks=3, output="parts", status=STOPPED, keys={"run.stop_after": 5})
    assert_same(miniapp(case, "--resume", ranks=2, output="parts"), linear)


def test_the_example_floods_its_town_and_gets_a_map_for_each_grid(miniapp):
    run = miniapp(
        EXAMPLES / "bay.yaml", ranks=2, keys={"time.minutes": 50}, env={"OMP_NUM_THREADS": "1"}
    )
    assert rows_of(run)["town"]["flooded_area"] > 1e6
    # On a GPU, a restart on new cuts would take longer than it saves in so short a run.
    assert miniapp.on_gpu or run.results["work_imbalance"] < 1.35
    run_tool("miniapp-plot", run.output, cwd=miniapp.folder)
    pictures = {path.name for path in (run.output / "plots").iterdir()}
    assert pictures >= {f"{each}inundation.png" for each in ("", "coast_", "bay_", "town_")}
    outlines = inundation_map(read_run(run.output).final, "coast_").axes[0].patches
    drawn = [outline.get_bbox().extents[[0, 2, 1, 3]] for outline in outlines]
    np.testing.assert_allclose(drawn, [rows_of(run)[name]["limits"] for name in ("bay", "town")])
