"""3-D cases from the command line to the pictures, with a plug-in whose answer is known exactly."""

import numpy as np
import pytest
import xarray
from harness import OCTANTS, ROOT
from miniapp_tools.plot import files
from miniapp_tools.plot.slices import Plane, slice_maps
from PIL import Image, ImageSequence
from tool_runs import run_tool

DRIFT = ROOT / "tests" / "kit" / "drift.yaml"
SHAPE = (9, 11, 13)


@pytest.fixture
def drift(miniapp):
    miniapp.program = miniapp.program.parent / "tests" / "test-plugins"
    return lambda *options, **arguments: miniapp(DRIFT, *options, **arguments)


def after(steps, shape=SHAPE):
    start = sum(100**axis * index for axis, index in enumerate(np.indices(shape)[::-1]))
    return np.roll(start, steps, axis=tuple(range(len(shape))))


@pytest.mark.parametrize(("ranks", "keys"), [(1, {}), (7, {}), (8, OCTANTS)])
def test_xarray_finds_each_value_at_its_coordinates(drift, ranks, keys):
    run = drift(ranks=ranks, keys=keys)
    with xarray.open_dataset(run.output / "result.h5", engine="h5netcdf") as result:
        assert result.u.dims == ("z", "y", "x")
        np.testing.assert_array_equal(result.u, after(6))
        assert result.u.sel(x=1.25, y=6.5, z=4.75) == after(6)[4, 7, 2]
        np.testing.assert_array_equal(result.probe[:, 0], [after(k)[0, 0, 0] for k in range(1, 7)])
    assert run.results["total"] == after(0).sum()


def test_vtk_reads_a_series_of_volumes(drift):
    xdmf = pytest.importorskip("vtkmodules.vtkIOXdmf2")
    from vtkmodules.util.numpy_support import vtk_to_numpy

    run = drift(ranks=3, keys={"output.every": 2})
    reader = xdmf.vtkXdmfReader()
    reader.SetFileName(str(run.output / "snapshots.xdmf"))
    reader.UpdateTimeStep(4)
    grid = reader.GetOutputDataObject(0)
    assert grid.GetBounds() == (0, 6.5, -1, 10, -2, 11.5)
    values = vtk_to_numpy(grid.GetCellData().GetArray("u"))
    np.testing.assert_array_equal(values.reshape(SHAPE), after(4))
    assert values[grid.ComputeCellId([2, 7, 4])] == after(4)[4, 7, 2]


def test_two_numbers_keep_the_case_2d(drift):
    run = drift(ranks=4, keys={"mesh.cells": [13, 11]})
    np.testing.assert_array_equal(run.field("u"), after(6, (11, 13)))
    assert (run.summary["cells"], run.summary["parallel"]["split"]) == ([13, 11], [4, 1])


def test_the_summary_has_the_chosen_split_and_the_enlarged_mesh(drift):
    summary = drift("--enlarge", 4, ranks=3, keys={"parallel.ranks": [1, 3, 1]}).summary
    assert (summary["cells"], summary["periodic"]) == ([13, 22, 18], [True] * 3)
    assert summary["parallel"]["split"] == [1, 3, 1]


def test_a_dry_run_plans_for_a_large_machine(drift, miniapp):
    run = drift("--dry-run", "--ranks", 4096, keys={"mesh.cells": [4000] * 3}, output=False)
    assert "4000 × 4000 × 4000" in run.stdout
    if miniapp.on_gpu:
        assert "16 × 16 × 16 ranks, each with at most 250 × 250 × 250" in run.stdout
    else:
        assert "8 × 16 × 32 ranks, each with at most 500 × 250 × 125" in run.stdout


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"mesh.cells": [4, 4, 4, 4]}, "takes 2 or 3 values, not 4"),
        ({"mesh.cells": [10**8] * 3}, "comes to 1e+24 in all"),
        ({"mesh.cells": [10**5] * 3}, "does not fit in memory"),
        ({"parallel.ranks": [1, 1]}, "takes 3 values in a 3-D case, not 2"),
        ({"parallel.ranks": [1, 1, 2]}, "asks for 1 × 1 × 2 = 2 ranks"),
        ({"mesh.cells": [4, 4], "parallel.ranks": [1, 1, 1]}, "takes 2 values in a 2-D case"),
    ],
)
def test_sizes_that_cannot_be_are_refused(drift, keys, message):
    assert message in drift(keys=keys, status=2).stderr


def test_slices_show_the_layers_that_they_name(drift):
    run = drift(keys={"output.every": 3})
    final = files.read_run(run.output).final
    panels = dict(slice_maps(final))["u"].axes[:3]
    for panel, layer in zip(panels, (after(6)[4], after(6)[:, 5], after(6)[:, :, 6]), strict=True):
        np.testing.assert_array_equal(panel.images[0].get_array(), layer)
    panel = dict(slice_maps(final, [Plane("y", 6.4)]))["u"].axes[0]
    np.testing.assert_array_equal(panel.images[0].get_array(), after(6)[:, 7])
    assert (panel.get_title(), panel.get_ylabel()) == ("y = 6.5 (m)", "z (m)")
    assert list(panel.images[0].get_extent()) == [0, 6.5, -2, 11.5]

    def plot(*options, status=0):
        return run_tool("miniapp-plot", run.output, *options, cwd=run.output, status=status)

    assert "spans -2 to 11.5" in plot("--slice", "z=12", status=2).stderr
    assert "no axis 'w'" in plot("--slice", "w=1", status=2).stderr
    plot("--slice", "z=0", "--slice", "x=6.5")
    assert (run.output / "plots/u.png").exists()
    with Image.open(run.output / "plots/u.gif") as animation:
        assert len({frame.tobytes() for frame in ImageSequence.Iterator(animation)}) == 3
