"""The cuts between the ranks follow the wave, and the results do not notice."""

import numpy as np
import pytest
from easywave_cases import flat_sea, hump, write_case

FIELDS = ("ssh", "ssh_max", "arrival_time", "poi_ssh")


@pytest.mark.parametrize(
    ("limits", "nodes"), [((0, 60, 0, 8), (301, 41)), ((0, 360, 0, 8), (721, 17))]
)
def test_the_cuts_follow_a_wave_from_one_end(miniapp, limits, nodes):
    sea = flat_sea(limits, nodes)
    case = write_case(miniapp, sea, uplift=hump(5, 4, 0.5), pois=[(9, 4), (30, 2)], minutes=500)
    fixed = miniapp(case, ranks=4, keys={"time.step": 4, "sweep.rebalance": False})
    moved = miniapp(case, ranks=4, keys={"time.step": 4})
    assert fixed.results["rebalances"] == 0
    assert fixed.results["work_imbalance"] > 1.35
    assert moved.results["rebalances"] > 0
    assert moved.results["work_imbalance"] < 0.9 * fixed.results["work_imbalance"]
    assert moved.stderr.count("are sampled every") == 1
    assert moved.results["pois"] == fixed.results["pois"]
    for name in FIELDS:
        np.testing.assert_array_equal(moved.field(name), fixed.field(name))


def test_easywaves_files_are_the_same_after_a_rebalancing(miniapp):
    write_case(
        miniapp,
        flat_sea((0, 60, 0, 8), (301, 41)),
        uplift=hump(5, 4, 0.5),
        pois=[(9, 4)],
        minutes=0,
    )
    flags = (
        "-grid case.grd -source case_uplift.grd -poi case.poi -time 500 -step 5 -propagation 100"
    )
    miniapp("easywave", *flags.split(), "-label", "one", output=False)
    moved = miniapp("easywave", *flags.split(), "-label", "four", ranks=4)
    assert moved.results["rebalances"] > 0
    files = list(miniapp.folder.glob("one.*"))
    assert len(files) > 8
    for file in files:
        assert file.read_bytes() == file.with_name(f"four{file.name[3:]}").read_bytes(), file


@pytest.fixture(autouse=True)
def only_on_cpus(miniapp):
    if miniapp.on_gpu:
        pytest.skip("on a GPU, a restart takes longer than these runs")
