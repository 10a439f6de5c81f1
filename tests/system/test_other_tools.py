"""Opens results and snapshots with GDAL, cdo, xarray and a CSV reader, as they are written."""

import csv
import errno
import json
import shutil
import subprocess

import h5py
import numpy as np
import pytest
import xarray
from easywave_cases import hump, write_case
from easywave_files import Grid
from harness import ROOT
from nest_cases import nest, write_nested
from restarts import SMALL, STOPPED, assert_same_datasets, failing_disk
from tool_runs import run_tool

NAMES = ["007", "=1+a,b", "Ōfunato"]
EPOCH = np.datetime64("2011-03-11T05:46:24")


def relief(lon, lat):
    """It slopes both ways and has land in one corner, so that no flip goes unnoticed."""
    return np.where((lon < 142) & (lat > 36), 50, -2000 - 100 * (lon - 140) - 30 * (lat - 30))


def tool(name, *arguments):
    if not shutil.which(name):
        pytest.skip(f"needs {name}")
    done = subprocess.run([name, *map(str, arguments)], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def gdal_value(layer, *place):
    return float(tool("gdallocationinfo", "-valonly", layer, *place))


def cdo_means(folder, name):
    """The times and the means of a field, over the merged snapshots."""
    merged = folder.parent / "merged.nc"
    tool("cdo", "-O", "mergetime", *sorted(folder.glob("snapshot_*.nc")), merged)
    times = tool("cdo", "-s", "showtimestamp", merged).split()
    means = tool("cdo", "-s", "outputf,%.9g", "-fldmean", f"-selname,{name}", merged).split()
    return list(map(np.datetime64, times)), list(map(float, means))


def snapshot_times(folder):
    times = []
    for path in folder.glob("snapshot_*.h5"):
        with h5py.File(path) as snapshot:
            times.append(snapshot["time"][0])
    return sorted(times)


@pytest.fixture
def tsunami(miniapp):
    sea = Grid.of(relief, (140, 150, 30, 38), (51, 33))
    case = write_case(miniapp, sea, uplift=hump(144, 35, 0.7), pois=[(145, 33)], minutes=30)
    miniapp.write("case.poi", "".join(f"{n} {143 + k} {33 + k}\n" for k, n in enumerate(NAMES)))
    usual = {"time.step": 10, "output.interval": 600, "output.epoch": f"{EPOCH}Z"}
    return lambda *options, keys=None, **more: miniapp(
        case, *options, keys=usual | (keys or {}), **more
    )


@pytest.mark.parametrize("compression", [0, 1])
def test_gdal_finds_each_value_at_its_place(tsunami, compression):
    run = tsunami(ranks=3, keys={"output.compression": compression})
    for name in ("result.nc", "result.h5", "snapshot_61.nc"):
        depth = f"NETCDF:{run.output / name}:depth"
        info = json.loads(tool("gdalinfo", "-json", depth))
        assert info["geoTransform"] == pytest.approx([139.9, 0.2, 0, 38.125, 0, -0.25])
        assert info["coordinateSystem"]["wkt"].endswith('ID["EPSG",4326]]')
        assert gdal_value(depth, "-wgs84", 149, 31) == -relief(149, 31)
    assert (
        json.loads(tool("gdalinfo", "-json", run.output / "result.nc"))["driverShortName"]
        == "netCDF"
    )
    crest = f"NETCDF:{run.output / 'result.nc'}:ssh_max"
    assert "NoData Value=nan" in tool("gdalinfo", crest)
    assert np.isnan(gdal_value(crest, "-wgs84", 141, 37))
    assert gdal_value(crest, "-wgs84", 144, 35) == pytest.approx(run.field("ssh_max")[20, 20])


@pytest.mark.parametrize(
    ("crs", "system", "place"),
    [
        (None, None, None),
        # The origin of zone 54 lies on the equator at 136.51126° E.
        ("EPSG:32654", "UTM zone 54N", (136.511256 + 1050 / 111_590, 450 / 110_870)),
        ("epsg:3857", "Pseudo-Mercator", (1050 / 111_319, 450 / 111_319)),
    ],
)
def test_each_nested_grid_in_metres_has_its_own_place(miniapp, crs, system, place):
    def bed(x, y):
        return 3 - x / 100 - y / 50

    nests = [nest("cove", (600, 1500), (300, 600), ratio=3)]
    case = write_nested(
        miniapp, bed, (3000, 1200), 100, nests, surface=lambda x, y: x / 1e4, seconds=20
    )
    keys = {"output.interval": 10, "output.compression": 1} | ({"output.crs": crs} if crs else {})
    run = miniapp(case, keys=keys, ranks=3)
    for name, corner in (
        ("bed", [0, 100, 0, 1200, 0, -100]),
        ("cove_bed", [600, 100 / 3, 0, 600, 0, -100 / 3]),
    ):
        layer = f"NETCDF:{run.output / 'result.nc'}:{name}"
        info = json.loads(tool("gdalinfo", "-json", layer))
        assert info["geoTransform"] == pytest.approx(corner, abs=1e-6)
        assert system in info["coordinateSystem"]["wkt"] if crs else "coordinateSystem" not in info
        where = ("-wgs84", *place) if crs else ("-geoloc", 1050, 450)
        assert gdal_value(layer, *where) == pytest.approx(bed(1050, 450), abs=1e-4)
    assert np.isnan(gdal_value(f"NETCDF:{run.output / 'result.nc'}:ssh_max", "-geoloc", 50, 50))
    times, means = cdo_means(run.output, "cove_ssh")
    assert len(times) == 3
    assert means[-1] == pytest.approx(run.field("cove_ssh").mean(), rel=1e-6)


def test_cdo_merges_the_snapshots_and_averages_over_the_sea(tsunami):
    run = tsunami(ranks=2)
    times, means = cdo_means(run.output, "ssh_max")
    assert times == [EPOCH + np.timedelta64(minutes, "m") for minutes in (0, 10, 20, 30)]
    area = np.cos(np.radians(run.field("lat")))[:, None] * ~np.isnan(run.field("depth"))
    assert means[-1] == pytest.approx(np.average(run.field("ssh_max"), weights=area), rel=1e-4)
    assert means == sorted(set(means))


def test_xarray_joins_the_snapshots_and_selects_points_by_name(tsunami):
    run = tsunami(ranks=2)
    is_land = np.isnan(run.field("depth"))
    for form, on_land in (("nc", np.nan), ("h5", 0)):
        pattern = str(run.output / f"snapshot_*.{form}")
        with xarray.open_mfdataset(pattern, data_vars="all") as series:
            assert series.ssh.shape == (4, 33, 51)
            np.testing.assert_array_equal(
                series.ssh.sel(time="2011-03-11T06:06:24"),
                np.where(is_land, on_land, run.field("ssh", "snapshot_121.h5")),
            )
        with xarray.open_dataset(run.output / f"result.{form}") as result:
            for k, name in enumerate(NAMES):
                point = result.sel(poi_name=name)
                assert point.poi_lon == 143 + k
                np.testing.assert_array_equal(point.poi_ssh, run.field("poi_ssh")[:, k])


def test_the_tables_hold_the_very_values_and_keep_names_as_text(tsunami):
    run = tsunami(ranks=2)

    def table(name):
        with open(run.output / name, encoding="utf-8", newline="") as file:
            return list(csv.reader(file))

    cells = [NAMES[0], "'" + NAMES[1], NAMES[2]]
    head, *rows = table("result_series.csv")
    assert head == ["poi_time", *cells]
    np.testing.assert_array_equal(
        np.array(rows, np.float32), np.column_stack([run.field("poi_time"), run.field("poi_ssh")])
    )
    head, *rows = table("result_points.csv")
    assert [row[0] for row in rows] == cells
    for key in ("lon", "lat", "ssh_max", "arrival_time"):
        column = [float(row[head.index(f"poi_{key}")]) for row in rows]
        assert column == [point[key] for point in run.results["pois"]]


def test_the_further_forms_follow_their_run(tsunami):
    stop = {"checkpoint.every": 70, "run.stop_after": 130}
    folder = tsunami(keys=stop, status=STOPPED).output
    (folder / "checkpoint_130.h5").unlink()
    tsunami("--resume", keys={"output.interval": 900}, output=folder, ranks=2)
    assert snapshot_times(folder) == [0, 600, 900, 1800]
    forms = {path.name for path in folder.iterdir() if path.suffix in (".nc", ".csv")}
    snapshots = {f"snapshot_{step}.nc" for step in (0, 61, 91, 181)}
    assert forms == {"result.nc", "result_series.csv", "result_points.csv", *snapshots}

    tsunami(keys={"output.netcdf": False, "output.csv": False}, output=folder)
    assert not [*folder.glob("*.nc"), *folder.glob("*.csv")]
    assert forms < {path.name for path in (folder / "previous").iterdir()}


@pytest.mark.parametrize("name", ["result.nc", "result_points.csv"])
def test_a_users_file_of_such_a_name_is_kept(miniapp, name):
    mine = miniapp.write(name, "mine")
    miniapp(miniapp.write("small.yaml", SMALL), "--overwrite", output=".", status=2)
    assert mine.read_text() == "mine"


@pytest.mark.parametrize(
    ("interval", "times"), [(25, [0, 30, 50, 80, 100, 130]), (4, list(range(0, 131, 10)))]
)
def test_a_snapshot_follows_the_first_step_that_reaches_its_time(tsunami, interval, times):
    run = tsunami(keys={"output.interval": interval, "time.minutes": 2.2})
    assert snapshot_times(run.output) == times


def test_a_volume_is_compressed_without_loss_and_has_a_time(miniapp):
    miniapp.program = miniapp.program.parent / "tests" / "test-plugins"
    # A chunk is part of a plane in the first mesh, and many planes in the second.
    for cells, ranks in (([700, 200, 3], 4), ([60, 50, 47], 3)):
        case = ROOT / "tests" / "kit" / "drift.yaml"
        keys = {"mesh.cells": cells, "output.interval": 3, "output.netcdf": True}
        plain = miniapp(case, keys=keys)
        packed = miniapp(case, keys=keys | {"output.compression": 1}, ranks=ranks)
        for name in ("result.h5", "snapshot_3.h5", "snapshot_3.nc"):
            assert_same_datasets(plain.output / name, packed.output / name)
            assert (packed.output / name).stat().st_size < (plain.output / name).stat().st_size / 4
    with xarray.open_mfdataset(str(packed.output / "snapshot_*.nc"), data_vars="all") as series:
        assert series.u.dims == ("time", "z", "y", "x")
        np.testing.assert_array_equal(series.u[-1], plain.field("u"))
    times, means = cdo_means(packed.output, "u")
    assert [time.astype(int) for time in times] == [0, 3, 6]
    assert means[-47:] == pytest.approx(plain.field("u").mean(axis=(1, 2)), rel=1e-6)


def test_compressed_results_are_drawn_and_compared(miniapp, tsunami):
    plain, packed = tsunami(), tsunami(keys={"output.compression": 4}, ranks=2)
    run_tool("miniapp-plot", packed.output, cwd=miniapp.folder)
    assert {"tsunami.png", "ssh.gif"} < {path.name for path in (packed.output / "plots").iterdir()}
    compare = [miniapp.program.with_name("miniapp-compare"), plain.output / "result.h5"]
    assert subprocess.run([*compare, packed.output / "result.h5"]).returncode == 0
    with h5py.File(packed.output / "result.h5", "r+") as result:
        result["poi_name"][0, 0] = b"1"
    done = subprocess.run([*compare, packed.output / "result.h5"], capture_output=True, text=True)
    assert (done.returncode, "poi_name" in done.stdout + done.stderr) == (1, True)


def test_a_full_disk_leaves_no_half_of_a_compressed_file(miniapp):
    keys = {"mesh.cells": [900, 700], "output.compression": 1}
    whole = miniapp(miniapp.write("small.yaml", SMALL), keys=keys).output / "result.h5"
    fault = {"call": "write", "byte": whole.stat().st_size - 100, "error": errno.ENOSPC}
    env = failing_disk(miniapp, "result.h5.partial", **fault)
    run = miniapp("small.yaml", keys=keys, env=env, ranks=3, status=1)
    assert "result.h5: No space left on device" in run.stderr
    assert [path.name for path in run.output.iterdir()] == ["summary.json"]


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("output.epoch", "2011-02-30", "must be a date in UTC"),
        ("output.epoch", "2011-03-11T14:46+09:00", "must be a date in UTC"),
        ("output.crs", "UTM 54", "must name a projection"),
        ("output.crs", "EPSG:32654", "this run has none"),
    ],
)
def test_a_date_or_a_projection_that_cannot_be_is_refused(tsunami, key, value, message):
    assert message in tsunami(keys={key: value}, status=2).stderr
