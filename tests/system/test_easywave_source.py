"""How a source reaches the grid, and what points above it and on the boundaries report."""

import re

import numpy as np
import pytest
from easywave_cases import THRUST, flat_sea, hump, write_case
from easywave_files import Grid

SHALLOW = {"refpos": "mt", "strike": 0, "dip": 15, "rake": 90, "mw": 7.6}
AT_ONCE = {"time.minutes": 0, "source.cutoff_fraction": 0, "ssh.zero": 0}


def test_a_shallow_fault_gives_one_wave_wherever_it_lies_in_a_coarse_cell(miniapp):
    relief = flat_sea((-6, 24, -10, 10), (91, 61))

    def crest(lon, sampling):
        fault = {"location": [lon, 0, 2], **SHALLOW}
        case = write_case(miniapp, relief, faults=[fault], pois=[(18, 0)], minutes=200)
        return miniapp(case, keys={"source.sampling": sampling}).results["pois"][0]["ssh_max"]

    means = [crest(lon, "cell") for lon in (-0.05, 0.05, 0.15, 0.25)]
    assert max(means) < 1.2 * min(means)
    assert crest(-0.05, "node") > 2 * crest(0.05, "node")


@pytest.mark.parametrize("strike", [{"strike": 30}, {}], ids=["fault", "hump"])
def test_cell_means_keep_the_volume_that_a_fine_grid_gives(miniapp, strike):
    fault = {"location": [0.07, 0.04, 12], "dip": 15, "rake": 90, "mw": 7.2, **strike}

    def volume(nodes, sampling):
        relief = flat_sea((-4, 4, -4, 4), (nodes, nodes))
        case = write_case(miniapp, relief, faults=[fault], minutes=0)
        run = miniapp(case, keys=AT_ONCE | {"source.sampling": sampling})
        # The 3 × 3 coarse cells around the fault.
        near = np.ix_(abs(run.field("lat")) < 0.75, abs(run.field("lon")) < 0.75)
        return run.field("ssh")[near].sum() / (nodes - 1) ** 2

    assert volume(17, "cell") == pytest.approx(volume(16 * 31 + 1, "node"), rel=0.01)


def test_an_uplift_grid_that_is_finer_than_the_relief_keeps_its_volume(miniapp):
    """The hump lies between the nodes, which would miss it."""
    relief = flat_sea((-5, 5, -5, 5), (11, 11))
    case = write_case(miniapp, relief, uplift=hump(0.4, 0.4, 0.1), minutes=0)
    assert miniapp(case, keys=AT_ONCE).field("ssh").sum() == pytest.approx(np.pi * 0.01, rel=1e-3)


def test_a_source_that_the_grid_cuts_warns_of_the_share_that_is_lost(miniapp):
    """Beyond w/√2 from its centre, a Gaussian of width w has 15.9 % of its volume."""
    relief = flat_sea((-5, 5, -5, 5), (201, 201))
    case = write_case(miniapp, relief, uplift=hump(0, 0, 0.5303), minutes=0)
    assert "is lost" not in miniapp(case).stderr
    for keys in ({"grid.latitudes": [-5, 0.351]}, {"grid.longitudes": [-0.351, 5]}):
        assert re.findall(r"(\d+) % of the volume", miniapp(case, keys=keys, ranks=2).stderr) == [
            "16"
        ]


def test_timed_subfaults_add_up_to_the_whole_uplift(miniapp):
    """A sea 1 mm deep barely flows, so that its surface follows its floor."""
    draw = np.random.default_rng(3).uniform
    faults = [
        {"location": [draw(-1, 1), draw(-1, 1), 20], **THRUST, "mw": 7.5, "rake": draw(0, 360)}
        for _ in range(6)
    ]
    times = [(0, 0), (0, 100), (30, 7), (44, 200), (45, 15), (400, 0)]
    timed = [f | {"start_time": s, "rise_time": r} for f, (s, r) in zip(faults, times, strict=True)]
    relief = flat_sea((-3, 3, -3, 3), (61, 61), 1e-3)

    def height(faults, minutes):
        case = write_case(miniapp, relief, faults=faults, minutes=minutes)
        return miniapp(case, keys={"grid.min_depth": 1e-3, "ssh.zero": 0}, ranks=2).field("ssh")

    whole = height(faults, 8)
    np.testing.assert_allclose(height(timed, 8), whole, atol=2e-3 * np.abs(whole).max())
    assert np.abs(height(timed, 6) - whole).max() > 0.1


@pytest.mark.parametrize("edge", ["flather", "auto"])
def test_a_point_on_a_boundary_has_its_series_crest_and_arrival(miniapp, edge):
    relief = flat_sea((-3, 3, -3, 3), (61, 61))
    pois = [(-3, 0), (3, 1), (0, -3), (1, 3), (3, 3)]
    case = write_case(miniapp, relief, uplift=hump(0, 0, 0.4), pois=pois, minutes=60)
    run = miniapp(case, keys={"model.edge": edge, "pois.interval": 15})
    for point, series in zip(run.results["pois"], run.field("poi_ssh").T, strict=True):
        assert 3 in (abs(point["lon"]), abs(point["lat"]))
        assert point["ssh_max"] == series.max() > 0.05
        # A sample holds the height of the step before it.
        assert point["arrival_time"] == 15 * (np.argmax(np.abs(series) > 1e-3) - 1)


@pytest.mark.parametrize("sign", [1, -1])
def test_a_point_above_the_source_is_also_given_relative_to_its_floor(miniapp, sign):
    """In a channel, a block of water 1 m high splits into two of half that, which run out.

    So the middle stays level with its floor until they part, and then drops by the full metre.
    """
    relief = flat_sea((-10, 10, -0.1, 0.1), (801, 9))
    relief.values[[0, -1]] = 10
    block = Grid.of(
        lambda lon, _: sign / (1 + np.exp((abs(lon) - 3) / 0.1)), (-5, 5, -1, 1), (401, 81)
    )
    case = write_case(miniapp, relief, uplift=block, pois=[(0, 0), (8, 0)], minutes=50)
    miniapp.write("case.poi", "above 0 0 1\nbeside 8 0 1\n")
    run = miniapp(case, keys={"source.cutoff_fraction": 1e-4}, ranks=2)
    assert f"moves the sea floor at 1 point(s), such as 'above' by {sign} m" in run.stderr
    above, beside = run.results["pois"]
    assert above["arrival_time"] == 0
    assert above["floor_uplift"] == pytest.approx(sign)
    seconds = (3 - 0.1 * np.log(1000)) * 111_422 / np.sqrt(9.81 * 4000)
    assert above["relative_arrival_time"] == pytest.approx(seconds, abs=45)
    assert above["relative_ssh_max"] == pytest.approx(4000**0.25 * (sign < 0), abs=0.05)
    assert "floor_uplift" not in beside
