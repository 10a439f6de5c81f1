"""Runs of unit sources add up, and other runs say when their thresholds matter."""

import numpy as np
import pytest
from easywave_cases import THRUST, flat_sea, write_case
from easywave_files import Grid

RELIEF = Grid.of(lambda lon, lat: -4000 + 900 * np.sin(lon / 2 + lat), (-8, 24, -9, 9), (97, 55))
POINTS = [(6, 0), (20, 1), (12, 7), (1, -8)]
WEAK = "set source.superposable"


def test_the_runs_of_unit_sources_add_up_to_the_run_of_their_sum(miniapp):
    rows = [
        f"xxsz{row}{k},{lon},{0.9 * k},{depth},sift,180,15,90,100,50,1\n"
        for k in (1, 2)
        for row, lon, depth in [("a", 0, 18), ("b", 0.43, 5)]
    ]
    heading = "name,lon,lat,depth,refpos,strike,dip,rake,length,width,slip\n"
    table = miniapp.write("units.csv", heading + "".join(rows))
    case = write_case(miniapp, RELIEF, faults=[{}], pois=POINTS, minutes=240)
    case.write_text(case.read_text().replace("faults:\n  - {}", f"file: {table}"))
    slips = {"xxsza1": 4, "xxszb1": 0.02, "xxsza2": -1, "xxszb2": 12}

    def error(keys):
        def series(units, ranks=1):
            run = miniapp(case, keys=keys | {"source.units": units}, ranks=ranks)
            return run.field("poi_ssh")

        direct = series("+".join(f"{slip}*{name}" for name, slip in slips.items()), ranks=3)
        summed = sum(slip * series(name) for name, slip in slips.items())
        return (np.abs(summed - direct).max(axis=0) / np.abs(direct).max(axis=0)).max()

    assert error({}) < 1e-4
    assert error({"source.superposable": False}) > 1e-2


@pytest.mark.parametrize("pois", [POINTS, None], ids=["points", "area"])
def test_waves_near_the_threshold_get_a_warning(miniapp, pois):
    def warnings(mw, keys=None, ranks=1):
        fault = THRUST | {"location": [0, 0, 30], "mw": mw}
        case = write_case(miniapp, RELIEF, faults=[fault], pois=pois, minutes=240)
        return miniapp(case, keys=keys, ranks=ranks).stderr

    assert warnings(6.8, ranks=2).count(WEAK) == 1
    assert "ssh.zero" not in warnings(6.8, {"source.superposable": True})
    assert "cut-off" not in warnings(8.2)


def test_a_cut_off_that_drops_much_gets_a_warning_and_a_given_one_holds(miniapp):
    fault = THRUST | {"location": [0, 0, 30]}
    case = write_case(miniapp, flat_sea((-8, 8, -8, 8), (49, 49)), faults=[fault], minutes=0)
    run = miniapp(case, keys={"source.superposable": True, "source.cutoff_fraction": 0.2})
    kept = run.field("ssh")
    whole = miniapp(case, keys={"source.superposable": True}).field("ssh")
    share = 100 * np.linalg.norm(whole - kept) / np.linalg.norm(whole)
    assert f"the cut-off drops {share:.0f} % of the uplift" in run.stderr
