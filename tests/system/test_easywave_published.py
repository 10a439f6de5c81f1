"""Sources and relief in the forms in which they are published."""

import re
import shlex
import shutil
import subprocess

import numpy as np
import pytest
import xarray as xr
from easywave_cases import flat_sea
from easywave_files import Grid, first_peak
from harness import EXAMPLES, ROOT
from restarts import STOPPED
from tool_runs import run_tool

NODES = {"source.sampling": "node", "source.cutoff_fraction": 0, "ssh.zero": 0}
SEA = flat_sea((0, 4, 0, 3), (17, 13))
HUMP = Grid.of(
    lambda lon, lat: np.exp(-((lon - 2) ** 2) - 3 * (lat - 1) ** 2), SEA.limits, (17, 13)
)
INNER = np.s_[2:-2, 2:-2]
# The ground rises, and half of that subsides again.
TIMES, SHARES = [0, 60, 120], [0, 1, 0.5]


@pytest.fixture
def run_source(miniapp):
    def run(source, relief=SEA, keys=None, minutes=0, **options):
        if isinstance(relief, Grid):
            relief = relief.write(miniapp.folder / "relief.grd")
        case = {
            "physics": "easywave",
            "grid": {"file": str(relief)},
            "source": {"file": str(source)},
            "time": {"minutes": minutes},
        }
        return miniapp(miniapp.write("case.yaml", case), keys=keys, **options)

    return run


@pytest.fixture
def samples(reference):
    return reference / "sources"


def rows_from_north(values):
    return "".join(" ".join(map(str, row)) + "\n" for row in values[::-1].tolist())


def dtopo_with_header():
    header = "17 mx\n13 my\n3 mt\n0 xlower\n0 ylower\n0 t0\n0.25 dx\n0.25 dy\n60 dt\n"
    return header + "".join(rows_from_north(share * HUMP.values) for share in SHARES)


def dtopo_of_points(times=TIMES):
    return "".join(
        f"{time} {x / 4} {y / 4} {float(share * HUMP.values[y, x])}\n"
        for time, share in zip(times, SHARES, strict=True)
        for y in reversed(range(13))
        for x in range(17)
    )


def test_the_sea_follows_an_uplift_that_changes_in_time(miniapp, run_source):
    # In so shallow a sea, no wave leaves the source within three minutes.
    pond, keys = flat_sea(SEA.limits, (17, 13), 0.01), NODES | {"grid.min_depth": 0.01}
    file = miniapp.write("ground.tt3", dtopo_with_header())
    for minutes, share in [(0.5, 0.5), (1.5, 0.75), (3, 0.5)]:
        run = run_source(file, pond, keys, minutes)
        np.testing.assert_allclose(run.field("ssh")[INNER], share * HUMP.values[INNER], atol=1e-4)
    np.testing.assert_allclose(run.field("ssh_max")[INNER], HUMP.values[INNER], atol=1e-4)
    assert "3 grid(s), from 0 to 120 s" in run.stdout


def test_every_form_of_a_moving_floor_gives_the_same_bits(miniapp, run_source):
    file = miniapp.write("ground.tt3", dtopo_with_header())
    expected = run_source(file, minutes=10).field("ssh")
    assert np.abs(expected).max() > 0.05
    points = run_source(miniapp.write("ground.tt1", dtopo_of_points()), minutes=10, ranks=3)
    np.testing.assert_array_equal(points.field("ssh"), expected)
    run_source(file, keys={"run.stop_after": 5}, minutes=10, status=STOPPED, output="halves")
    resumed = miniapp("case.yaml", "--resume", ranks=2, output="halves")
    np.testing.assert_array_equal(resumed.field("ssh"), expected)

    if "MINIAPP_NETCDF off" in run_source(miniapp.write("no.nc", "CDF"), status=2).stderr:
        pytest.skip("built without netCDF")
    dates = np.datetime64("2011-03-11T05:46:00") + np.array(TIMES, "timedelta64[s]")
    axes = {"time": dates, "lat": np.arange(13) / 4, "lon": np.arange(17) / 4}
    frames = xr.DataArray([share * HUMP.values for share in SHARES], axes, name="dz")
    frames.to_netcdf(miniapp.folder / "ground.nc", engine="h5netcdf")
    np.testing.assert_array_equal(run_source("ground.nc", minutes=10).field("ssh"), expected)


def test_a_damaged_moving_floor_is_refused(miniapp, run_source):
    for text, message in [
        (dtopo_with_header()[:-200], "is cut short"),
        (dtopo_of_points([0, 60, 30]), "its times must rise"),
        (dtopo_of_points([-5, 0, 30]), "has the time -5 s"),
    ]:
        assert message in run_source(miniapp.write("ground.tt3", text), status=2).stderr


def test_a_magnitude_that_is_not_the_headers_gets_a_warning(miniapp, run_source):
    def run(slip):
        header = (
            "% Mw = 7.0 STRK = 0 DIP = 30 RAKE = 90 Dx = 40 km Dz = 20 km Nsbfs = 1\n"
            "% Coordinates are given for center of each subfault\n% LAT LON Z SLIP\n"
        )
        return run_source(miniapp.write("quake.fsp", f"{header}1.5 2 15 {slip}\n"))

    right = run(1.42)
    assert "Mw 7.00 (its header says 7.00)" in right.stdout
    assert "header" not in right.stderr
    assert "add up to Mw 8.33, but the header says 7.00" in run(142).stderr


@pytest.fixture
def translate(miniapp, run_source):
    """Makes a grid with GDAL's own converter, and runs a source on it."""
    if not shutil.which("gdal_translate"):
        pytest.skip("needs gdal_translate")
    source = HUMP.write(miniapp.folder / "hump.grd")
    if "without GDAL" in run_source(source, miniapp.write("no.tif", "\0"), status=2).stderr:
        pytest.skip("built without GDAL")
    slope = Grid.of(lambda lon, lat: -1000 - 400 * lon - 40 * lat, SEA.limits, (17, 13))
    slope.values[4, 3] = -32768
    header = "ncols 17\nnrows 13\nxllcenter 0\nyllcenter 0\ncellsize 0.25\nnodata_value -32768\n"
    text = miniapp.write("slope.asc", header + rows_from_north(slope.values))

    def run(name, flags, length=None, **options):
        file = miniapp.folder / name
        subprocess.run(["gdal_translate", "-q", *flags.split(), text, file], check=True)
        file.write_bytes(file.read_bytes()[:length])
        return run_source(source, file, **options)

    return run


@pytest.mark.parametrize(
    ("name", "flags"),
    [
        ("plain.tif", "-a_srs EPSG:4326 -ot Float64 -co COMPRESS=LZW -mo AREA_OR_POINT=Point"),
        ("packed.tif", "-ot Int16 -scale 0 2 0 1 -a_scale 2 -co TILED=YES"),
        ("raw.bil", "-of EHdr"),
    ],
)
def test_gdals_grids_keep_their_place_and_heights(translate, name, flags):
    run = translate(name, flags, ranks=3)
    np.testing.assert_array_equal(run.field("lon"), np.arange(17) / 4)
    np.testing.assert_array_equal(run.field("lat"), np.arange(13) / 4)
    depth = 1000 + 400 * run.field("lon") + 40 * run.field("lat")[:, None]
    depth[4, 3] = np.nan
    np.testing.assert_array_equal(run.field("depth"), depth)


def test_a_geotiff_that_is_no_relief_in_degrees_is_refused(translate):
    assert "gdalwarp" in translate("utm.tif", "-a_srs EPSG:32654", status=2).stderr
    assert "has 2 bands" in translate("two.tif", "-b 1 -b 1", status=2).stderr
    assert "cut short" in translate("half.tif", "", length=600, status=2).stderr


def read_dtopo(path):
    """The last frame."""
    lines = path.read_text().splitlines()
    columns, rows, _, west, south, _, dx, dy, _ = (float(line.split()[0]) for line in lines[:9])
    limits = (west, west + (columns - 1) * dx, south, south + (rows - 1) * dy)
    return Grid(np.loadtxt(lines[-int(rows) :])[::-1], limits)


def still_sea(limits, nodes):
    return flat_sea(limits, nodes, 0.001)


STILL = NODES | {"grid.min_depth": 0.001}


@pytest.mark.parametrize(
    ("model", "keys", "dtopo"),
    [
        ("alaska1964.csv", {}, "alaska1964_test_data.tt3"),
        ("tohoku_ucsb.txt", {}, "tohoku_test_data.tt3"),
        ("info_sz.dat.txt", {"source.units": "2*acsza1 + 3*acszb1"}, "sift_test_data.tt3"),
    ],
)
def test_published_faults_give_geoclaws_uplift(run_source, samples, model, keys, dtopo):
    expected = read_dtopo(samples / dtopo)
    sea = still_sea(expected.limits, expected.values.shape[::-1])
    from_grid = run_source(samples / dtopo, sea, STILL, minutes=4).field("ssh")
    np.testing.assert_allclose(from_grid[INNER], expected.values[INNER], atol=1e-3)
    from_faults = run_source(samples / model, sea, STILL | keys, minutes=4).field("ssh")
    error = np.linalg.norm(from_faults - expected.values) / np.linalg.norm(expected.values)
    assert error < 0.02


@pytest.mark.parametrize(
    ("models", "centre", "magnitude"),
    [
        (["10004u1y.fsp", "10004u1y.param"], (94, -5), 7.77),
        (["p000714t.fsp", "p000714t.param"], (-70, -24), 8.15),
        (["s2010MAULEC02LORI.fsp"], (-73, -36), 8.8),
    ],
)
def test_published_models_have_their_magnitudes(run_source, samples, models, centre, magnitude):
    lon, lat = centre
    sea = still_sea((lon - 5, lon + 5, lat - 5, lat + 5), (41, 41))
    runs = [run_source(samples / name, sea, {"grid.min_depth": 0.001}, 4) for name in models]
    for run in runs:
        read = float(re.search(r"and Mw ([\d.]+)", run.stdout)[1])
        assert read == pytest.approx(magnitude, abs=0.06)
        assert "header" not in run.stderr
    first, last = (run.field("ssh").ravel() for run in (runs[0], runs[-1]))
    assert np.corrcoef(first, last)[0, 1] > 0.85


def test_published_relief_is_read_in_its_place(miniapp, run_source, samples):
    file = samples / "kahului_sample_1s.tt2"
    heights = np.loadtxt(file, skiprows=6).reshape(46, 65)[::-1]
    lift = Grid.of(lambda *_: 1, (203, 204, 20, 21), (3, 3)).write(miniapp.folder / "lift.grd")
    run = run_source(lift, file, {"grid.min_depth": 0.001})
    assert (run.field("lon")[0], run.field("lat")[0]) == pytest.approx((203.519043, 20.890087))
    depth = np.where(heights > 0, np.nan, np.maximum(-heights, 0.001))
    np.testing.assert_allclose(run.field("depth")[INNER], depth[INNER], rtol=1e-6)


def test_a_published_geotiff_is_its_netcdf_twin(run_source, translate, reference):
    folder = reference / "coast" / "bp9"
    tiff, twin = (
        run_source(folder / "HNO1993.nc", folder / name, {"time.step": 0.05})
        for name in ("MO01.tif", "MO01.nc")
    )
    for name in ("lon", "lat", "depth"):
        np.testing.assert_allclose(tiff.field(name), twin.field(name), rtol=0, atol=1e-5)


def test_the_maule_example_meets_the_buoys_record(miniapp, etopo5, samples, reference):
    keys = {"time.minutes": 220}
    example = miniapp(EXAMPLES / "maule.yaml", keys=keys).field("poi_ssh")
    keys["source.file"] = str(samples / "s2010MAULEC02LORI.fsp")
    run = miniapp(EXAMPLES / "maule.yaml", keys=keys, ranks=2)
    np.testing.assert_allclose(example, run.field("poi_ssh"), atol=1e-3)
    seconds, level = np.loadtxt(reference / "coast" / "chile" / "32412_notide.txt").T
    # The ground's shaking comes first.
    seen_at, seen = first_peak(seconds[seconds > 3600], level[seconds > 3600])
    at, height = first_peak(run.field("poi_time"), run.field("poi_ssh")[:, 0])
    assert abs(at - seen_at) <= 3 * 60
    assert height == pytest.approx(seen, rel=0.05)


def test_the_maule_crest_converges(miniapp, etopo5):
    arguments = [miniapp.program, EXAMPLES / "maule.yaml", 20, 10, 5, "--set=time.minutes=220"]
    launcher = f"--mpiexec={shlex.join(miniapp.launcher)}"
    table = run_tool(
        "convergence.py", *arguments, launcher, cwd=miniapp.folder, folder=ROOT / "benchmarks"
    )
    coarse, middle, fine = map(float, re.findall(r"′ \| ([\d.]+) m", table.stdout))
    assert abs(fine - middle) < 0.5 * abs(middle - coarse)
