"""miniapp-study nodes: probes every rank and pairs of nodes, and names the slow ones."""

import time
from argparse import Namespace
from pathlib import Path

from ..errors import CHECK_FAILED, FAILED, InputError
from . import scaling
from .conduct import Checked, conduct, define, probe_case
from .definition import Study
from .launch import Launcher
from .machine import Given
from .outliers import LINK_FACTOR, UNITS, Outlier, Survey
from .report.heat_maps import heat_maps
from .report.page import Html, percent, picture, table, tag, write_page
from .report.provenance import missing_runs, provenance
from .report.table import Row, print_table, write_csv
from .series import read_series

KEYS = ["probes=[triad, flops, pairs]", "by_rank=true", "repeats=20"]
HEAD = ["slow part", "probe", "measured", "median", "slower by"]
MOST_PRINTED = 20


def run(wanted: Namespace) -> Path | None:
    """Returns the study's folder, once its runs are over."""
    if max(map(len, (wanted.ranks, wanted.nodes, wanted.ranks_per_node, wanted.threads))) > 1:
        raise InputError(
            "give one number each for ranks, nodes and threads: all are probed at once"
        )
    # A study that is continued makes no run again, and yesterday's nodes are of no interest.
    folder = wanted.output or Path("out") / time.strftime("nodes-%Y%m%d-%H%M%S")
    study, launcher = define(wanted, "nodes", "nodes", folder), Launcher.of(wanted)
    case = probe_case(launcher.program, [*KEYS, *wanted.set, *KEYS[:2]])
    checked = Checked(study, {study.case_file(study.variants[0]): case})
    return study.folder if conduct([checked], launcher, wanted) else None


def report(study: Study, tolerance: float) -> int:
    (series,) = read_series(study, Given())
    runs = series.points[0].runs
    body = list(missing_runs(study.folder, series.outcomes))
    outliers = []
    if runs:
        survey = Survey.of(runs)
        outliers = survey.outliers(tolerance)
        body += _findings(survey, outliers, tolerance)
        write_csv(study.folder / "nodes.csv", _csv_rows(survey))
        print(*_verdict(survey, outliers), sep="\n")
        if outliers:
            print_table(HEAD, map(_shown_row, outliers[:MOST_PRINTED]))
        print(study.folder / "nodes.csv")
    write_page(
        study.folder / "report.html",
        "Ranks, nodes and links",
        [*body, *provenance(study.command, runs)],
    )
    print(study.folder / "report.html")
    return FAILED if scaling.status_of([series]) else CHECK_FAILED if outliers else 0


def _verdict(survey: Survey, outliers: list[Outlier]) -> list[str]:
    probes = list(UNITS)[: 4 if survey.links else 2]
    medians = ", ".join(f"{probe} {survey.median(probe):.3g} {UNITS[probe]}" for probe in probes)
    slow = len({outlier.where for outlier in outliers})
    parts = f"{len(survey.ranks)} rank(s) and {len(survey.links)} link(s)"
    lines = [
        f"The medians are: {medians}.",
        f"Of {parts}, {slow or 'none'} {'are' if slow > 1 else 'is'} slow.",
    ]
    if len(survey.links) == 1:
        lines.append("A single link has no other to be compared with.")
    return lines + [f"All links of {end} are slow." for end in survey.badly_connected()]


def _findings(survey: Survey, outliers: list[Outlier], tolerance: float) -> list[Html]:
    method = (
        "Every rank ran the triad and a kernel of multiply-adds at the same time. Each figure is"
        f" the best of all runs. A rank is slow at {percent(tolerance)} below the median, and a"
        f" link at {LINK_FACTOR} times the median's time."
    )
    return [
        tag("h2", "Outliers"),
        tag("p", " ".join(_verdict(survey, outliers))),
        *([table(HEAD, map(_shown_row, outliers), "words")] if outliers else []),
        tag("h2", "All ranks and links"),
        tag("p", method),
        picture(heat_maps(survey), "The speed of each rank and link, over the median"),
    ]


def _shown_row(outlier: Outlier) -> list[str]:
    values = [
        f"{float(f'{value:.3g}'):g} {UNITS[outlier.probe]}"
        for value in (outlier.value, outlier.median)
    ]
    return [outlier.where, outlier.probe, *values, f"{outlier.slowdown:.1f} ×"]


def _csv_rows(survey: Survey) -> list[Row]:
    rows: list[Row] = [
        {"host": rank.host, "rank": rank.number, "partner": None, **_reading(probe, rate)}
        for rank in survey.ranks
        for probe, rate in rank.rates.items()
    ]
    for link in survey.links:
        ends: Row = {"host": link.ends[0], "partner": link.ends[1]}
        rows += [
            ends | _reading("latency", 1e6 * link.latency),
            ends | _reading("bandwidth", link.gb_per_s),
        ]
    return rows


def _reading(probe: str, value: float) -> Row:
    return {"probe": probe, "value": value, "unit": UNITS[probe]}
