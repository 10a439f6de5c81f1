"""The projection in a study's report. The runs are real, but their times are replaced."""

import json
import re

import pytest
from restarts import SMALL
from tool_runs import launch_options, run_tool

NETWORK = ["--latency=1e-9", "--bandwidth=1000"]


def make_study(miniapp, repeats):
    case = miniapp.write("small.yaml", SMALL | {"mesh": {"cells": [802, 802]}})
    how = launch_options(miniapp.program, miniapp.launcher)
    runs = ["--ranks=2,4", "--project=16", f"--repeats={repeats}", "--warmups=0", "--no-probes"]
    run_tool(
        "miniapp-study", "strong", case, *how, *runs, *NETWORK, "--output=.", cwd=miniapp.folder
    )


def report(miniapp, *options, slowdown, phase_of_two="compute", cores=4):
    """The times scale perfectly, but for the factor `slowdown(ranks, repeat)`."""
    for path in miniapp.folder.rglob("summary.json"):
        summary = json.loads(path.read_text())
        seconds = summary["cells"][0] * summary["cells"][1] / summary["ranks"] * 60e-9
        seconds *= slowdown(summary["ranks"], int(path.parent.name))
        summary["seconds"]["loop"] = seconds
        busy = phase_of_two if summary["ranks"] == 2 else "compute"
        for phase, spread in summary["loop"].items():
            spread.update(dict.fromkeys(spread, seconds if phase == busy else 0))
        summary["provenance"]["cores"] = str(cores * summary["parallel"]["threads"])
        summary["devices"][0]["device"] = "CPU"
        path.write_text(json.dumps(summary))
    arguments = ["report", ".", "--fit-up-to=2", *NETWORK, *options]
    run_tool("miniapp-study", *arguments, cwd=miniapp.folder)
    return (miniapp.folder / "report.html").read_text()


def on_four(factor):
    return lambda ranks, _: factor if ranks == 4 else 1


def row_of(page, ranks):
    projection = page[page.index("Projection to more ranks") :]
    return re.findall(
        r"<td>(.*?)</td>", re.search(f"<tr><td>{ranks}</td>(.*?)</tr>", projection)[1]
    )


def test_a_projection_is_shown_only_while_it_meets_the_measured_points(miniapp):
    make_study(miniapp, repeats=1)
    page = report(miniapp, slowdown=on_four(1.2))
    cells, messages, _, time, *_ = row_of(page, 16)
    assert (cells, time) == ("40,000", "40.0 µs")
    four = json.loads((miniapp.folder / "runs/case/4_ranks/1/summary.json").read_text())
    # Each of four ranks has three neighbours, and the middle one of sixteen has eight.
    assert float(messages) == pytest.approx(
        four["traffic"]["halo_messages"] / 4 / 60 * 8 / 3, rel=0.1
    )
    assert "No run has filled a node" not in page
    assert "No run has filled a node" in report(miniapp, slowdown=on_four(1.2), cores=16)
    withheld = report(miniapp, slowdown=on_four(2))
    assert "withheld: on 4 ranks the model is off by -50 %" in withheld
    assert "Most of that is computing" in withheld and "<tr><td>16</td>" not in withheld
    idle = report(miniapp, slowdown=on_four(1), phase_of_two="halo")
    assert "that does more than communicate" in idle


def test_the_fastest_repeats_give_the_projection_of_an_undisturbed_machine(miniapp):
    def disturbed(ranks, repeat):
        return 1 if repeat == 2 else {1: 1.1, 2: 1.1, 4: 2.2}[ranks]

    make_study(miniapp, repeats=3)
    by_medians = report(miniapp, slowdown=disturbed)
    assert "withheld: on 4 ranks the model is off by -50 %" in by_medians
    assert "takes the fastest" not in by_medians
    page = report(miniapp, "--fastest", slowdown=disturbed)
    assert "The median run took up to 120 % longer, on 4 rank(s)." in page
    assert "time by +0 %" in page
    assert row_of(page, 4)[-2:] == ["160 µs", "+0 %"]
    assert row_of(page, 16)[3] == "40.0 µs"
