"""Values in a grid that cannot be true, and the keys that declare them as missing."""

import numpy as np
import pytest
from easywave_files import Grid

FAULT = {"location": [1.2, 1.2, 25], "strike": 200, "dip": 15, "rake": 90, "mw": 7.8}


def square(outside, inside):
    """25 × 25 nodes, with 16 others in the south-west."""
    grid = Grid(np.full((25, 25), outside, "f4"), (0, 2, 0, 2))
    grid.values[3:7, 3:7] = inside
    return grid


def case_with(miniapp, relief, uplift=None):
    relief.write(miniapp.folder / "sea.grd")
    source = {"faults": [FAULT]}
    if uplift is not None:
        source = {"file": uplift.write(miniapp.folder / "uplift.grd").name}
    case = {"physics": "easywave", "grid": {"file": "sea.grd"}, "time": {"minutes": 1}}
    return miniapp.write("case.yaml", case | {"source": source})


def assert_has_the_island(run):
    depth = run.field("depth")
    assert (np.nanmax(depth), np.isnan(depth).sum()) == (4000, 16)


@pytest.mark.parametrize("marker", [-32768, -9999])
def test_an_undeclared_marker_is_refused_with_the_key_that_declares_it(miniapp, marker):
    case = case_with(miniapp, square(-4000, marker))
    assert miniapp(case, status=2, ranks=2).stderr.count(f"--set grid.nodata={marker}") == 1
    assert_has_the_island(miniapp(case, keys={"grid.nodata": marker}))


def test_a_trench_may_be_as_deep_as_the_usual_marker(miniapp):
    trench = -9990 - np.arange(16).reshape(4, 4) // 2 * 3
    run = miniapp(case_with(miniapp, square(-4000, trench)))
    assert "nodata" not in run.stderr
    assert (run.field("depth") == 9999).sum() == 2


def test_land_higher_than_any_is_reported(miniapp):
    run = miniapp(case_with(miniapp, square(-4000, 32767)))
    assert "16 node(s) are higher than 9 km" in run.stderr
    assert_has_the_island(run)


def test_a_marker_is_no_uplift(miniapp):
    case = case_with(miniapp, square(-4000, -4000), square(0.5, 9999))
    assert "--set source.nodata=9999" in miniapp(case, status=2).stderr
    assert miniapp(case, keys={"source.nodata": 9999}).results["greatest_uplift"] == 0.5
