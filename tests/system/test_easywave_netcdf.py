"""netCDF grids, as xarray writes them."""

import numpy as np
import pytest
import xarray as xr

LON = np.arange(-179.5, 180)
LAT = np.arange(-89.5, 90)
CROP = {"grid.longitudes": [150, -150], "grid.latitudes": [10, 50], "grid.thin": 2}


def heights(lon, lat):
    return -3000 - lon % 360 * 2 + lat * 4


@pytest.fixture
def world():
    values = heights(*np.meshgrid(LON, LAT))
    return xr.DataArray(values, {"lat": LAT, "lon": LON}, name="elevation")


@pytest.fixture
def run_on(miniapp):
    fault = {"location": [180, 30, 50], "strike": 0, "dip": 20, "rake": 90, "mw": 9}
    case = {"physics": "easywave", "source": {"faults": [fault]}, "time": {"minutes": 1}}
    path = miniapp.write("case.yaml", case | {"grid": {"file": "world.nc"}})

    def run(data, *, keys=None, length=None, encoding=None, **options):
        file = miniapp.folder / "world.nc"
        data.to_netcdf(file, engine="h5netcdf", encoding=encoding)
        file.write_bytes(file.read_bytes()[:length])
        return miniapp(path, keys=CROP | (keys or {}), **options)

    miniapp.write("world.nc", "CDF")
    if "MINIAPP_NETCDF off" in miniapp(path, status=2).stderr:
        pytest.skip("built without netCDF")
    return run


def assert_is_the_crop(run):
    lon, lat = run.field("lon"), run.field("lat")
    assert [lon[0], lon[1], lon[-1], lat[0], lat[-1]] == [150.5, 152.5, 208.5, 10.5, 48.5]
    np.testing.assert_array_equal(run.field("depth"), -heights(*np.meshgrid(lon, lat)))


def test_a_packed_global_grid_is_cropped_across_its_seam(run_on, world):
    packing = {"dtype": "i2", "scale_factor": 0.5, "add_offset": -3000, "_FillValue": -32768}
    assert_is_the_crop(run_on(world, encoding={"elevation": packing | {"zlib": True}}, ranks=3))


def test_axes_may_be_swapped_reversed_and_point_down(run_on, world):
    depth = (-world).transpose()[::-1, ::-1].rename("depth").assign_attrs(positive="down")
    assert_is_the_crop(run_on(depth.expand_dims(time=[0])))


def test_one_of_several_variables_must_be_named(run_on, world):
    both = xr.Dataset({"bed": world, "ice": world + 100})
    assert "name one of its variables: bed, ice" in run_on(both, status=2).stderr
    assert_is_the_crop(run_on(both, keys={"grid.variable": "bed"}))


def test_bad_grids_are_refused(run_on, world):
    assert "cut short" in run_on(world, length=-9, status=2).stderr
    assert "not evenly spaced" in run_on(world.drop_sel(lat=0.5), status=2).stderr


def test_nan_is_land_where_the_file_declares_it(run_on, world):
    holed = world.where((world.lon != -179.5) | (world.lat != 30.5))
    run = run_on(holed)
    assert "1 blank node(s) are taken as land" in run.stderr
    assert np.argwhere(np.isnan(run.field("depth"))).tolist() == [[10, 15]]
    message = run_on(holed, encoding={"elevation": {"_FillValue": None}}, status=2).stderr
    assert "longitude -179.5, latitude 30.5 is NaN" in message
    assert "grid.nan_is_land" in message
