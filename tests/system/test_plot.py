"""miniapp-plot: which pictures it writes, and that they show the run's values."""

import shutil
from pathlib import Path

import h5py
import numpy as np
import pytest
import yaml
from harness import EXAMPLES
from matplotlib.colors import LogNorm
from miniapp_tools.plot import files
from miniapp_tools.plot.histories import histories, residuals
from miniapp_tools.plot.maps import colouring_for, field_maps
from miniapp_tools.plot.rays import profiles
from miniapp_tools.plot.tsunami import tsunami_figures
from PIL import Image, ImageSequence
from restarts import SMALL, STOPPED
from tool_runs import run_tool

FORMATS = Path(__file__).parent / "formats"
TEA = {"mesh.cells": [30, 20], "mesh.x": [-5, 10], "time.max_steps": 3, "check.problem": 0}


def plot(folder, *options, status=0):
    return run_tool("miniapp-plot", folder, *options, cwd=folder.parent, status=status)


def pictures_in(folder):
    return {path.name for path in folder.iterdir()}


def final_file(run):
    return files.read_run(run.output).final


def test_heat_conduction_gets_maps_residuals_and_an_animation(miniapp):
    run = miniapp(EXAMPLES / "tea.yaml", keys=TEA | {"output.every": 1}, output="R&D's $é$")
    plot(run.output)
    stills = {"temperature", "density", "energy", "residual", "iterations"}
    assert pictures_in(run.output / "plots") >= {f"{name}.png" for name in stills}
    with Image.open(run.output / "plots/temperature.gif") as animation:
        assert len({frame.tobytes() for frame in ImageSequence.Iterator(animation)}) == 4

    image = dict(field_maps(final_file(run)))["temperature"].axes[0].images[0]
    assert (image.origin, list(image.get_extent())) == ("lower", [-5, 10, 0, 10])
    np.testing.assert_array_equal(image.get_array(), run.field("temperature"))
    curves = residuals(final_file(run)).axes[0].lines
    assert len(curves) == 3
    drawn = np.concatenate([curve.get_ydata() for curve in curves])
    np.testing.assert_array_equal(drawn, run.field("residual"))


def test_a_tsunami_gets_a_map_and_the_series_of_its_points(miniapp):
    run = miniapp(EXAMPLES / "tohoku.yaml", keys={"time.minutes": 70})
    plot(run.output)
    assert pictures_in(run.output / "plots") == {
        "tsunami.png",
        "series.png",
        "ssh.png",
        "depth.png",
    }

    figures = dict(tsunami_figures(final_file(run)))
    chart, names = figures["tsunami"].axes[0], [poi["name"] for poi in run.results["pois"]]
    assert (chart.get_xlabel(), chart.get_ylabel()) == ("longitude (°E)", "latitude (°N)")
    np.testing.assert_array_equal(chart.images[0].get_array().mask, np.isnan(run.field("depth")))
    assert {text.get_text() for text in chart.texts} >= {"30 min", "60 min", *names}
    panels = figures["series"].axes
    assert [panel.get_title("left") for panel in panels] == names
    np.testing.assert_array_equal(panels[1].lines[0].get_ydata(), run.field("poi_ssh")[:, 1])


def test_a_limb_scan_gets_a_profile_for_each_channel_and_atmosphere(miniapp):
    run = miniapp(EXAMPLES / "radiance.yaml", keys={"scan.rays": 9})
    plot(run.output)
    assert pictures_in(run.output / "plots") == {"profiles.png", "spectra.png"}
    curves = profiles(final_file(run)).axes[0].lines
    assert len(curves) == 4 * 4
    np.testing.assert_array_equal(curves[6].get_xdata(), run.field("radiance")[9:18, 2])
    np.testing.assert_array_equal(curves[6].get_ydata(), run.field("tangent_altitude")[9:18])


def test_a_single_nadir_ray_gets_its_spectrum_and_jacobian(miniapp):
    case = yaml.safe_load((EXAMPLES / "radiance.yaml").read_text()) | {
        "atmosphere": {"synthetic_profiles": 1},
        "scan": {"nadir": [0, 0], "rays": 1},
        "jacobian": [{"quantity": "temperature", "altitudes": [0, 5]}],
    }
    run = miniapp(miniapp.write("nadir.yaml", case))
    plot(run.output)
    assert pictures_in(run.output / "plots") == {"spectra.png", "jacobian.png"}


def test_an_unfinished_run_is_drawn_from_its_last_snapshot(miniapp):
    keys = {"output.every": 9, "run.stop_after": 20}
    run = miniapp(miniapp.write("small.yaml", SMALL), keys=keys, status=STOPPED)
    plot(run.output, "--format=svg", "--output=pictures", "--no-animation")
    assert pictures_in(miniapp.folder / "pictures") == {"solution.svg"}
    assert "step 18" in (miniapp.folder / "pictures/solution.svg").read_text()
    assert "only solution" in plot(run.output, "--animate=heat", status=2).stderr


@pytest.mark.parametrize("version", sorted(FORMATS.iterdir()), ids=lambda path: path.name)
def test_a_result_of_every_format_can_be_drawn(version, tmp_path):
    plot(version, "--output", tmp_path)
    assert pictures_in(tmp_path) == {"solution.png", "norm.png"}


def test_a_large_field_is_thinned(monkeypatch):
    monkeypatch.setattr(files, "MOST_PIXELS", 20)
    solution = files.read_file(FORMATS / "1/result.h5")["solution"]
    np.testing.assert_array_equal(solution.read_thinned(), solution.read()[1::3, 1::2])


def test_the_colours_fit_the_values():
    def scale(*values):
        return colouring_for([np.array(values)])[1]

    assert isinstance(scale(1e-4, 0.1, np.nan, 25), LogNorm)
    assert not isinstance(scale(1e-4, 20, 25), LogNorm)
    assert (scale(-1, 0, 3).vmin, scale(-1, 0, 3).vmax) == (-3, 3)
    assert scale(0, 0.5, 2)(1) == 0.5
    assert scale(np.nan).scaled()


def test_what_is_not_a_run_is_refused(tmp_path):
    assert "not a folder" in plot(tmp_path / "missing", status=2).stderr
    assert "neither result.h5 nor a snapshot" in plot(tmp_path, status=2).stderr
    (result := tmp_path / "result.h5").write_text("text")
    assert "cannot read" in plot(tmp_path, status=2).stderr
    shutil.copy(FORMATS / "1/result.h5", result)
    with h5py.File(result, "r+") as file:
        file.attrs["format"] = 99
    assert "format 99" in plot(tmp_path, status=2).stderr


def test_a_heat_transient_gets_its_flows_and_its_probes_by_name(miniapp):
    probes = [{"name": name, "at": [0.1, 0.5]} for name in ("wärme", "x")]
    case = {"physics": "heat", "mesh": {"cells": [8, 8]}, "probes": probes}
    keys = {"boundaries.xmin.flux": 3, "time.step": 0.1, "time.max_steps": 4}
    run = miniapp(miniapp.write("case.yaml", case), keys=keys)
    figures = dict(histories(files.read_run(run.output).final))
    np.testing.assert_allclose(figures["heat_flow_xmin"].axes[0].lines[0].get_ydata(), [3] * 5)
    legend = figures["probe_temperature"].axes[0].get_legend()
    assert [text.get_text() for text in legend.get_texts()] == ["wärme", "x"]
