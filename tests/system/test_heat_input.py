"""The states and files of heat problems, and their mistakes."""

import h5py
import numpy as np
import pytest
import xarray
from heat_cases import centres, heat_case, run_case, save

CELLS = [7, 5, 6]
MAP = np.random.default_rng(1).integers(1, 200, CELLS[::-1]).astype(float)
COLD_SIDE = {"xmin": {"temperature": 0}}


def conductivity_from(miniapp, file, ranks=3, cells=CELLS, **options):
    return run_case(miniapp, heat_case(cells, files={"conductivity": file}), ranks=ranks, **options)


@pytest.mark.parametrize(
    "storage", [{"dtype": ">f4"}, {"dtype": "u1", "chunks": (2, 2, 2), "compression": "gzip"}]
)
def test_hdf5_arrays_are_read_in_any_type_and_group(miniapp, storage):
    with h5py.File(miniapp.folder / "map.h5", "w") as file:
        file.create_dataset("rock/k", data=MAP, **storage)
    run = conductivity_from(miniapp, {"path": "map.h5", "variable": "rock/k"})
    assert np.array_equal(run.field("conductivity"), MAP)


@pytest.mark.parametrize("flat", [False, True])
@pytest.mark.parametrize("order", ["zyx", "xzy"])
def test_netcdf_arrays_are_turned_and_unpacked_as_their_file_says(miniapp, order, flat):
    axes = {axis: np.arange(size) for axis, size in zip("zyx", MAP.shape, strict=True)}
    array = xarray.DataArray(MAP, axes, name="conductivity").transpose(*order)
    array = array.isel(y=slice(None, None, -1), z=0 if flat else slice(None)).expand_dims("time")
    packing = {"dtype": "i2", "scale_factor": 0.5, "add_offset": 10, "_FillValue": -999}
    array.to_netcdf(miniapp.folder / "map.nc", encoding={"conductivity": packing})
    run = conductivity_from(miniapp, {"path": "map.nc"}, cells=CELLS[:2] if flat else CELLS)
    assert np.array_equal(run.field("conductivity"), MAP[0] if flat else MAP)


def test_named_dimensions_count_in_a_group_too(miniapp):
    array = xarray.DataArray(MAP, dims=("depth", "lat", "lon"), name="k").transpose()
    array.to_netcdf(miniapp.folder / "map.nc", group="model/rock")
    run = conductivity_from(miniapp, {"path": "map.nc", "variable": "/model/rock/k"})
    assert np.array_equal(run.field("conductivity"), MAP)


@pytest.mark.parametrize(
    ("attribute", "compression", "message"),
    [("_FillValue", None, "missing"), ("missing_value", None, "missing"), ("a", "lzf", "lzf")],
)
def test_values_that_cannot_be_had_are_refused(miniapp, attribute, compression, message):
    with h5py.File(miniapp.folder / "map.h5", "w") as file:
        array = file.create_dataset("conductivity", data=MAP, compression=compression)
        array.attrs[attribute] = MAP[1, 2, 3]
    assert message in conductivity_from(miniapp, {"path": "map.h5"}, ranks=1, status=2).stderr


def test_a_result_can_start_another_run(miniapp):
    case = heat_case(CELLS, states=[{"source": 1}], boundaries=COLD_SIDE)
    steady = run_case(miniapp, case)
    case["files"] = {"temperature": {"path": str(steady.output / "result.h5")}}
    later = run_case(miniapp, case | {"time": {"step": 1e-3, "max_steps": 1}}, ranks=2)
    np.testing.assert_allclose(later.field("temperature"), steady.field("temperature"), rtol=1e-9)


def test_states_paint_the_cells_whose_centres_they_hold(miniapp):
    states = [
        {"conductivity": 301, "x": [0.3, 0.7], "z": [-1, 0.5]},
        {"conductivity": 302, "centre": [0.8, 0.7, 0.9], "radius": 0.4},
        {"conductivity": 303, "centre": [0.2, 0.7], "radius": 0.25, "axis": "y", "y": [0, 0.6]},
        {"conductivity": 304, "centre": [0, 0, 0], "radius": 0.14},
    ]
    case = heat_case(CELLS, files=save(miniapp, conductivity=MAP), states=states)
    run = run_case(miniapp, case, ranks=4)
    x, y, z = centres(CELLS)
    expected = MAP.copy()
    expected[(x > 0.3) & (x < 0.7) & (z < 0.5)] = 301
    expected[(x - 0.8) ** 2 + (y - 0.7) ** 2 + (z - 0.9) ** 2 < 0.4**2] = 302
    expected[(np.hypot(x - 0.2, z - 0.7) < 0.25) & (y < 0.6)] = 303
    assert np.array_equal(run.field("conductivity"), expected)
    assert run.stderr.count("paints nothing") == 1


@pytest.mark.parametrize(
    ("value", "message", "arguments"),
    [(-1, "at least 0", []), (np.nan, "NaN", []), (np.inf, "finite", ["--dry-run"])],
)
def test_a_bad_conductivity_is_refused_with_its_cell(miniapp, value, message, arguments):
    spoilt = MAP.copy()
    spoilt[5, 3, 6] = value
    case = heat_case(CELLS, files=save(miniapp, conductivity=spoilt))
    errors = run_case(miniapp, case, *arguments, ranks=3, status=2).stderr
    assert message in errors and "input.h5" in errors and "x = 6, y = 3, z = 5" in errors


@pytest.mark.parametrize(
    ("array", "message"),
    [
        (MAP.T, "has 6 × 5 × 7 values, but the mesh has 7 × 5 × 6"),
        (MAP[0], "has 7 × 5 × 1 values"),
        (MAP.ravel(), "1 dimension"),
        (np.stack([MAP, MAP]), "more than three"),
        (MAP.astype("S"), "does not hold numbers"),
    ],
)
def test_an_array_of_the_wrong_shape_is_refused(miniapp, array, message):
    file = save(miniapp, conductivity=array)["conductivity"]
    assert message in conductivity_from(miniapp, file, ranks=1, status=2).stderr


@pytest.mark.parametrize(
    ("file", "message"),
    [
        ({"path": "input.h5", "variable": "k"}, "no variable 'k'; it holds conductivity"),
        ({"path": "case.yaml"}, "cannot be read as HDF5 or netCDF"),
        ({"path": "half.h5"}, "cannot be read as HDF5 or netCDF"),
        ({"path": "absent.h5"}, "No such file"),
    ],
)
def test_a_file_without_the_array_is_refused(miniapp, file, message):
    save(miniapp, conductivity=MAP)
    (miniapp.folder / "half.h5").write_bytes((miniapp.folder / "input.h5").read_bytes()[:-900])
    assert message in conductivity_from(miniapp, file, ranks=2, status=2).stderr


@pytest.mark.parametrize(
    ("sections", "message"),
    [
        ({"states": [{"conductivity": -1}]}, "at least 0"),
        ({"states": [{"source": 1, "radius": 1}]}, "centre is missing"),
        ({"states": [{"source": 1, "z": [0, 1]}]}, "three numbers"),
        ({"states": [{"source": 1}]}, "no steady state"),
        (
            {
                "states": [{"x": [0.4, 0.6], "source": 1, "conductivity": 0}],
                "boundaries": COLD_SIDE,
            },
            "no steady state",
        ),
        ({"boundaries": {"xmin": {"temperature": 0, "flux": 1}}}, "one condition"),
        ({"boundaries": COLD_SIDE | {"periodic": ["x"]}}, "one condition"),
        ({"boundaries": {"xmin": {"ambient": 1}}}, "needs boundaries.xmin.transfer"),
        ({"probes": [{"name": "far", "at": [0.5, 1.01]}]}, "outside the domain"),
        ({"time": {"end": 1}}, "time.step is missing"),
        ({"time": {"step": 1}}, "time.end is missing"),
    ],
)
def test_contradictions_are_refused(miniapp, sections, message):
    assert message in run_case(miniapp, heat_case([8, 8], **sections), status=2).stderr


def test_a_solve_that_does_not_converge_ends_the_run(miniapp):
    case = heat_case([30, 30], states=[{"source": 1}], boundaries=COLD_SIDE)
    keys = {"solver.max_iterations": 2}
    assert "has not converged" in run_case(miniapp, case, keys=keys, status=1).stderr
