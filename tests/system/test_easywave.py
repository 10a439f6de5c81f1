"""The physics of the easyWave plug-in, on seas whose answers are known, and its parallel runs."""

import h5py
import numpy as np
import pytest
from easywave_cases import THRUST, hump, write_case
from easywave_files import METRES_PER_DEGREE, Grid, first_peak
from harness import EXAMPLES

FIELDS = ["ssh", "ssh_max", "arrival_time"]


def islands(lon, lat):
    """Rough relief with land in it, which repeats every 360° and reaches the boundaries."""
    return -2600 + 2000 * np.sin(np.radians(40 * lon)) * np.cos(lat * 0.9) + 1200 * np.sin(lat * 2)


def assert_same_bits(run, other, names):
    for name in names:
        assert run.field(name).tobytes() == other.field(name).tobytes(), name


@pytest.fixture
def archipelago(miniapp):
    """The sides are prime, one subfault slips late and slowly, and waves reach all boundaries."""
    relief = Grid.of(islands, (170, 191, 30, 46), (211, 157))
    late = {"location": [-176.5, 41, 25], **THRUST, "mw": 7.8, "start_time": 100, "rise_time": 90}
    pois = [(172, 32), (180.5, 38), (-171, 44), (189, 31), (175, 45.9)]
    faults = [{"location": [176, 35, 25], **THRUST}, late]
    return write_case(miniapp, relief, faults=faults, pois=pois, minutes=150)


@pytest.mark.parametrize(("depth", "lat", "columns"), [(4000, 0, 321), (1000, 50, 161)])
def test_waves_travel_at_the_root_of_g_times_depth(miniapp, depth, lat, columns):
    """Eastward and northward alike, also where cells are twice as wide in degrees as tall."""
    relief = Grid.of(lambda *_: -depth, (-4, 12, lat - 3, lat + 8), (columns, 221))
    pois = [(4, lat), (9, lat), (0, lat + 3), (0, lat + 6)]
    speed = np.sqrt(9.81 * depth)
    case = write_case(
        miniapp, relief, uplift=hump(0, lat, 0.5), pois=pois, minutes=int(1.1e6 / speed / 60)
    )
    run = miniapp(case, keys={"pois.interval": 5, "time.step": 5})
    lon, north = np.radians([run.field("poi_lon"), run.field("poi_lat")])
    centre = np.radians(lat)
    cosine = np.sin(centre) * np.sin(north) + np.cos(centre) * np.cos(north) * np.cos(lon)
    distance = np.degrees(np.arccos(cosine)) * METRES_PER_DEGREE
    times = run.field("poi_time")[run.field("poi_ssh").argmax(axis=0)]
    measured = (distance[1::2] - distance[::2]) / (times[1::2] - times[::2])
    np.testing.assert_allclose(measured, speed, rtol=0.015)


@pytest.mark.parametrize("coriolis", [False, True])
def test_a_closed_basin_keeps_its_water_and_energy(miniapp, coriolis):
    def basin(lon, lat):
        return np.where((abs(lon) < 5.5) & (abs(lat - 45) < 4.5), -3000 + 300 * lon, 10)

    case = write_case(
        miniapp, Grid.of(basin, (-6, 6, 40, 50), (97, 83)), uplift=hump(1, 44, 0.5), minutes=300
    )
    run = miniapp(case, keys={"ssh.zero": 0, "output.every": 9999, "model.coriolis": coriolis})
    area = np.cos(np.radians(run.field("lat")))[:, None]
    before = run.field("ssh", sorted(run.output.glob("snapshot_*.h5"))[0].name)
    assert (run.field("ssh") * area).sum() == pytest.approx((before * area).sum(), rel=1e-4)
    assert np.abs(run.field("ssh") - before).max() > 0.5
    assert run.results["energy_left"] == pytest.approx(1, abs=1e-4)


def test_waves_leave_through_the_boundaries_and_corners_alike(miniapp):
    relief = Grid.of(lambda *_: -4000, (-5, 5, -5, 5), (101, 101))
    run = miniapp(write_case(miniapp, relief, uplift=hump(0, 0, 0.5), minutes=120))
    height, peak = run.field("ssh"), run.field("ssh_max")
    assert np.abs(height).max() < 0.2 * peak[50, 1]
    for mirrored in (peak[::-1], peak[:, ::-1]):
        np.testing.assert_allclose(mirrored, peak, atol=1e-4)


def test_rotation_leaves_a_hump_in_geostrophic_balance(miniapp):
    """A Gaussian of width w keeps the part a·exp(a)·E₁(a), a = (Rossby radius / w)⁻² / 4."""
    relief = Grid.of(lambda *_: -10, (-30, 30, 45, 75), (241, 241))
    case = write_case(miniapp, relief, uplift=hump(0, 60, 0.8), pois=[(0, 60)], minutes=2400)
    run = miniapp(case, keys={"model.coriolis": True, "time.step": 120, "pois.interval": 120})
    rossby_radius = np.sqrt(9.81 * 10) / (2 * 7.29e-5 * np.sin(np.radians(60)))
    a = (0.8 * METRES_PER_DEGREE / rossby_radius) ** 2 / 4
    s = np.linspace(0, 40, 400_001)
    kept = np.trapezoid(np.exp(-s) * a / (a + s), s)
    two_turns = round(2 * 13.82 * 30)
    assert run.field("poi_ssh")[-two_turns:].mean() == pytest.approx(kept, rel=0.03)


@pytest.mark.parametrize(("coriolis", "edge"), [(False, "easywave"), (True, "flather")])
def test_same_bits_on_any_ranks_at_any_depth_and_without_skipping(
    miniapp, archipelago, coriolis, edge
):
    keys = {"model.coriolis": coriolis, "model.edge": edge}
    whole = miniapp(archipelago, keys=keys | {"sweep.skip_still": False, "sweep.depth": 1})
    assert whole.results["computed_fraction"] == 1
    assert np.abs(whole.field("poi_ssh")).max(axis=0).min() > 1e-3
    for ranks in [1, 6] if coriolis else [1, 2, 3, 6, 7]:
        run = miniapp(archipelago, ranks=ranks, keys=keys)
        assert_same_bits(run, whole, [*FIELDS, "depth", "poi_ssh"])
        for name in ("pois", "energy_left"):
            assert run.results[name] == whole.results[name]
        assert ranks > 1 or run.results["computed_fraction"] < 1


def test_a_stopped_run_resumes_on_other_ranks_with_its_series(miniapp, archipelago):
    unbroken = miniapp(archipelago)
    # The first stop falls within the late subfault's rise.
    miniapp(archipelago, output="broken", ranks=2, keys={"run.stop_after": 9}, status=75)
    miniapp(archipelago, "--resume", output="broken", keys={"run.stop_after": 301}, status=75)
    resumed = miniapp(archipelago, "--resume", output="broken", ranks=3)
    assert_same_bits(resumed, unbroken, [*FIELDS, "poi_ssh"])


def test_a_late_subfault_gives_the_same_wave_later(miniapp):
    relief = Grid.of(islands, (170, 182, 30, 40), (121, 101))
    fault = {"location": [176, 35, 25], **THRUST}
    now = miniapp(write_case(miniapp, relief, faults=[fault], minutes=20))
    later = miniapp(write_case(miniapp, relief, faults=[fault | {"start_time": 600}], minutes=30))
    assert_same_bits(later, now, ["ssh", "ssh_max"])
    np.testing.assert_array_equal(later.field("arrival_time"), now.field("arrival_time") + 600)


def test_a_rising_subfault_is_the_mean_of_sudden_ones(miniapp):
    relief = Grid.of(lambda *_: -4000, (168, 184, 28, 42), (161, 141))
    first = {"location": [176, 35, 25], **THRUST}
    second = {"location": [177, 36, 25], **THRUST, "rake": 60}

    def height(*faults):
        keys = {"ssh.zero": 0, "source.cutoff_fraction": 1e-9, "time.step": 15}
        case = write_case(miniapp, relief, faults=list(faults), minutes=10)
        return miniapp(case, keys=keys).field("ssh")

    sudden = [height(first, second | {"start_time": start}) for start in (45, 60)]
    rising = height(first, second | {"start_time": 30, "rise_time": 30})
    np.testing.assert_allclose(rising, np.mean(sudden, axis=0), atol=1e-5)
    assert np.abs(sudden[0] - sudden[1]).max() > 1e-2


def test_a_global_grid_has_no_seam(miniapp):
    """Two grids of one Earth, whose seams lie at the source and opposite it."""
    fault = {"location": [179.8, 5, 40], **THRUST, "mw": 9}
    world = Grid.of(islands, (0, 360, -20, 20), (721, 81))
    case = write_case(miniapp, world, faults=[fault], pois=[(-179.9, 9), (175, 0)], minutes=400)
    pacific = miniapp(case)
    assert pacific.field("lon")[[0, -1]].tolist() == [0, 359.5]
    for ranks in (1, 3):
        atlantic = miniapp(case, ranks=ranks, keys={"grid.longitudes": [-180, 180]})
        assert atlantic.field("lon")[[0, -1]].tolist() == [-180, 179.5]
        for name in FIELDS:
            np.testing.assert_array_equal(
                np.roll(atlantic.field(name), 360, 1), pacific.field(name)
            )
        assert_same_bits(atlantic, pacific, ["poi_ssh"])
    assert pacific.field("ssh_max")[:, [340, 380]].max(axis=0).min() > 0.01


def test_ranks_get_equal_shares_of_the_sea(miniapp):
    relief = Grid.of(lambda lon, lat: np.where(lon < 20, 100, -4000), (0, 40, 0, 4), (801, 81))
    case = write_case(miniapp, relief, uplift=hump(30, 2, 0.5), minutes=600)
    # Even cuts would leave one rank all the work: an imbalance of 2.
    assert miniapp(case, ranks=2).results["work_imbalance"] < 1.4


def test_enlarging_refines_the_same_sea(miniapp):
    relief = Grid.of(lambda *_: -4000, (-5, 5, -4, 4), (101, 81))
    case = write_case(miniapp, relief, uplift=hump(0, 0, 0.7), pois=[(3, 0)], minutes=40)
    coarse = miniapp(case, keys={"time.step": 10})
    fine = miniapp(case, "--enlarge", 4, keys={"time.step": 10}, ranks=2)
    assert fine.field("ssh").shape == (162, 202)
    assert fine.results["time_step"] == 5
    np.testing.assert_allclose(fine.field("poi_ssh"), coarse.field("poi_ssh"), atol=0.01)


def test_the_example_meets_the_dart_buoys(miniapp):
    """The first crests that NOAA's buoys recorded: minutes after the earthquake, and metres."""
    minutes, metres = np.transpose([(32.6, 1.87), (66.6, 0.66), (80.6, 0.77), (89.6, 0.54)])

    def crests(run):
        times = run.field("poi_time") / 60
        return np.transpose([first_peak(times, series) for series in run.field("poi_ssh").T[:4]])

    lines = (EXAMPLES / "tohoku" / "ucsb.flt").read_text().splitlines()
    at_once = miniapp.write("at_once.flt", "\n".join(x.split("-start_time")[0] for x in lines))
    keys = {"time.minutes": 100}
    at, heights = crests(
        miniapp(EXAMPLES / "tohoku.yaml", keys=keys | {"source.file": str(at_once)})
    )
    np.testing.assert_allclose(at, minutes, atol=5)
    np.testing.assert_allclose(heights, metres, rtol=0.5)

    # The rupture's own timing brings every crest nearer to its time.
    run = miniapp(EXAMPLES / "tohoku.yaml", keys=keys)
    assert (np.abs(crests(run)[0] - minutes) < np.abs(at - minutes)).all()
    with h5py.File(run.output / "result.h5") as result:
        assert [axis[0].attrs["units"] for axis in result["ssh_max"].dims] == [
            b"degrees_north",
            b"degrees_east",
        ]
        assert result["poi"].attrs["names"].split()[0] == b"DART_21418"
