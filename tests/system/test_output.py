"""Reads the output files with the clients that people use."""

import re
from pathlib import Path
from xml.etree import ElementTree

import h5py
import numpy as np
import pytest
import xarray
import yaml
from harness import EXAMPLES
from restarts import launched_with

CELLS = [37, 53]
KEYS = {"mesh.cells": CELLS, "output.every": 4, "check.problem": 0}


@pytest.fixture
def run(miniapp):
    return miniapp(EXAMPLES / "tea.yaml", ranks=6, keys=KEYS, output="é & 'a' <b>")


def test_h5py_finds_contiguous_fields_and_the_case(run):
    with h5py.File(run.output / "result.h5") as result:
        assert result.attrs["format"] == run.summary["format"]
        assert yaml.safe_load(result.attrs["case"])["mesh"]["cells"] == CELLS
        for name in ("temperature", "density", "energy"):
            assert result[name].shape == (53, 37)
            assert result[name].chunks is None
            assert result[name].attrs["units"]
    assert sorted(path.name for path in run.output.glob("*.h5")) == [
        "result.h5",
        *(f"snapshot_{step}.h5" for step in (0, 4, 8)),
    ]


def test_xarray_finds_the_coordinates(run):
    with xarray.open_dataset(run.output / "result.h5", engine="h5netcdf") as result:
        assert result.temperature.dims == ("y", "x")
        np.testing.assert_allclose(result.x, (np.arange(37) + 0.5) * 10 / 37)
        np.testing.assert_allclose(result.y, (np.arange(53) + 0.5) * 10 / 53)
        mass = float(result.density.sum()) * 100 / (37 * 53)
    assert mass == pytest.approx(run.results["mass"], rel=1e-12)


def test_vtk_reads_the_time_series(run):
    xdmf = pytest.importorskip("vtkmodules.vtkIOXdmf2")
    from vtkmodules.util.numpy_support import vtk_to_numpy
    from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline as Pipeline

    reader = xdmf.vtkXdmfReader()
    reader.SetFileName(str(next(run.output.glob("*.xdmf"))))
    reader.UpdateInformation()
    times = reader.GetOutputInformation(0).Get(Pipeline.TIME_STEPS())
    assert times[:3] == pytest.approx([0, 0.016, 0.032])
    reader.UpdateTimeStep(times[1])
    grid = reader.GetOutputDataObject(0)
    np.testing.assert_allclose(vtk_to_numpy(grid.GetXCoordinates()), np.linspace(0, 10, 38))
    np.testing.assert_allclose(vtk_to_numpy(grid.GetYCoordinates()), np.linspace(0, 10, 54))
    np.testing.assert_array_equal(
        vtk_to_numpy(grid.GetCellData().GetArray("temperature")).reshape(53, 37),
        run.field("temperature", "snapshot_4.h5"),
    )


def test_the_summary_accounts_for_the_run(run):
    summary = run.summary
    assert (summary["physics"], summary["status"]) == ("tealeaf", "done")
    assert (summary["ranks"], summary["steps"]) == (6, 10)
    seconds = summary["seconds"]
    assert 0 < max(seconds["setup"], seconds["loop"], seconds["io"]) < seconds["total"]
    assert all(t["min"] <= t["max"] for t in summary["timers"].values())
    assert any(name.endswith("/halo") for name in summary["timers"])
    assert summary["traffic"]["modelled_bytes"] > 0
    assert [row["rank"] for row in summary["devices"]] == list(range(6))
    assert {"commit", "compiler", "kokkos", "mpi", "hdf5"} <= set(summary["provenance"])


counts_writes = pytest.mark.skipif(
    not Path("/proc/self/io").exists(), reason="this kernel counts no writes"
)


def counted_run(miniapp, keys, ranks=1):
    """The run, and the kernel's counts of its input and output."""
    counted = launched_with(miniapp, before=["sh", "-c", '"$@" && cat /proc/$$/io >&2', "sh"])
    run = counted(EXAMPLES / "jacobi.yaml", keys=keys, ranks=ranks)
    return run, {name: int(count) for name, count in re.findall(r"(\w+): (\d+)", run.stderr)}


@counts_writes
@pytest.mark.parametrize("ranks", [2, 3])
def test_ranks_side_by_side_do_not_write_row_by_row(miniapp, ranks):
    rows = 5000
    keys = {"mesh.cells": [96, rows], "parallel.ranks": [ranks, 1], "solver.max_iterations": 1}
    assert counted_run(miniapp, keys, ranks)[1]["syscw"] < rows


@counts_writes
def test_many_snapshots_write_little_more_than_they_keep(miniapp):
    keys = {"mesh.cells": [4, 4], "solver.max_iterations": 2000, "solver.tolerance": 0}
    run, counts = counted_run(miniapp, keys | {"output.every": 1, "solver.check_every": 10**9})
    assert counts["wchar"] < 2 * sum(path.stat().st_size for path in run.output.iterdir())
    frames = ElementTree.parse(run.output / "snapshots.xdmf").findall(".//Attribute/DataItem")
    assert [item.text for item in frames] == [f"snapshot_{k}.h5:/solution" for k in range(2001)]
