"""miniapp-plot's options for a report: region, colours, contours, records and labels."""

import itertools

import numpy as np
import pytest
from easywave_cases import THRUST, flat_sea, write_case
from matplotlib.colors import LogNorm
from matplotlib.text import Text
from miniapp_tools.errors import InputError
from miniapp_tools.plot.files import read_run
from miniapp_tools.plot.labels import separate_labels
from miniapp_tools.plot.observed import read_record, read_records
from miniapp_tools.plot.tsunami import tsunami_figures
from miniapp_tools.plot.view import View
from tool_runs import run_tool

HARBOUR = [(184 + k % 4 / 8, 1 + k // 4 / 8) for k in range(12)]


@pytest.fixture
def run(miniapp):
    relief = flat_sea((172, 192, -6, 6), (161, 97))
    fault = THRUST | {"location": [180, 0, 30]}
    case = write_case(miniapp, relief, faults=[fault], pois=[*HARBOUR, (191, 5)], minutes=60)
    return miniapp(case, keys={"output.every": 120})


def test_a_map_takes_a_region_a_range_and_an_interval(run):
    view = View([178, -174, -2, 3], {"ssh_max": (0.01, 2)})
    figures = dict(tsunami_figures(view.of(read_run(run.output).final), interval=7))
    chart = figures["tsunami"].axes[0]
    image = chart.images[0]
    assert list(image.get_extent()) == [177.9375, 186.0625, -2.0625, 3.0625]
    np.testing.assert_allclose(image.get_array(), run.field("ssh_max")[32:73, 48:113], atol=1e-5)
    assert [*chart.get_xlim(), *chart.get_ylim()] == [178, 186, -2, 3]
    assert isinstance(image.norm, LogNorm) and (image.norm.vmin, image.norm.vmax) == (0.01, 2)
    labels = {text.get_text() for text in chart.texts}
    minutes = {int(label.removesuffix(" min")) for label in labels if label.endswith(" min")}
    assert {7, 14} <= minutes and all(time % 7 == 0 for time in minutes)
    assert "p0" in labels and "p12" not in labels


def test_labels_do_not_overprint(run):
    figure = dict(tsunami_figures(read_run(run.output).final, interval=2))["tsunami"]

    def overlaps():
        figure.draw_without_rendering()
        shown = [text for text in figure.axes[0].texts if text.get_visible() and text.get_text()]
        boxes = map(Text.get_window_extent, shown)
        return sum(a.overlaps(b) for a, b in itertools.combinations(boxes, 2)), shown

    assert overlaps()[0] > 10
    separate_labels(figure)
    count, shown = overlaps()
    assert count == 0
    assert sum(text.get_text().startswith("p") for text in shown) >= 9


def test_a_record_is_laid_over_its_points_series(miniapp, run):
    file = miniapp.write("buoy.txt", "-60 1\n600 0.25\n0 0\n7200 1\n")
    records = read_records([f"p12={file}"], ["p1", "p12"])
    panels = dict(tsunami_figures(read_run(run.output).final, records=records))["series"].axes
    # Its point has the lowest wave, and would not be drawn otherwise.
    assert (len(panels), panels[-1].get_title("left")) == (12, "p12")
    assert panels[-1].lines[1].get_xydata().tolist() == [[0, 0], [10, 0.25]]

    def plot(options, status=2):
        arguments = [run.output, *options.split()]
        return run_tool("miniapp-plot", *arguments, cwd=miniapp.folder, status=status)

    options = "--observed p3=buoy.txt --region -179 -170 -2 3 --range ssh -0.1 0.1 --contours 0"
    assert "ssh.gif" in plot(options, status=0).stdout
    assert "the run's points are p0, p1" in plot("--observed q=buoy.txt").stderr
    assert "which has lon 171.938 to 192.062" in plot("--region 0 10 0 5").stderr
    assert "no field 'height'" in plot("--range height 0 1").stderr


@pytest.mark.parametrize(
    "text",
    [
        "60 0.5\n120 -9999\n1.8e2 -.25\n",
        "\ufeff2011 Tohoku\r\nTime (min);Sea level [cm]\r\n1;50,0\r\n2;\r\n\r\n3;\u221225\r\n",
        "# seconds after 2011-03-11 05:46 UTC, sea level in m\n180\t-0.25\n120\tNaN\n60\t0.5 # top",
        'station,height_mm,time\n"a, b",500,60\na,n/a,120\na,-250,180\n,,\n',
    ],
)
def test_every_form_of_a_record_gives_the_same_samples(tmp_path, text):
    (file := tmp_path / "record").write_bytes(text.encode())
    record = read_record(file)
    np.testing.assert_array_equal(record.seconds, [60, 120, 180])
    np.testing.assert_array_equal(record.metres, [0.5, np.nan, -0.25])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("2010 02 27 06 30 00 1 4325.1\n", "record:1: expected the time since the earthquake"),
        ("0 4325.1\n60 4325.2\n", "subtract the depth"),
        ("time (days), height\n0, 1\n", "the unit of 'time \\(days\\)'"),
        ('60,0.5\n"1,200",0.25\n', "both points and commas"),
        ("time,height\n", "no line with a time and a height"),
    ],
)
def test_an_unfit_record_is_refused(tmp_path, text, message):
    (file := tmp_path / "record").write_text(text)
    with pytest.raises(InputError, match=message):
        read_record(file)
