"""miniapp-study compare: one report on several machines, builds or commits."""

import difflib
import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import geometric_mean, median

from matplotlib.figure import Figure

from ..errors import CHECK_FAILED
from ..style import colour, literal, new_figure
from .ratios import Pair, Side, pairs_of, read_side
from .report import charts
from .report.page import Html, duration, percent, picture, table, tag, write_page
from .report.provenance import facts_of
from .report.table import Row, print_table, write_csv

METHOD = (
    "A ratio is that of the median speeds: of the figures of merit if there are any, and otherwise"
    " of the loops. Above 1 is faster than {}. Its noise reaches from the least to the greatest"
    " ratio of any two runs."
)
# These differ between any two sets of runs.
INCIDENTAL = ("date", "job_id")


def report(folders: Sequence[Path], threshold: float | None, output: Path) -> int:
    base, *others = sides = list(map(read_side, folders, _names(folders)))
    compared = [(other, pairs_of(base, other)) for other in others]
    body = [tag("p", METHOD.format(base.name)), picture(_chart(base, compared), "Ratios of speed")]
    for other, pairs in compared:
        head = ["case", "ranks", base.name, other.name, "ratio", "noise", "verdict"]
        rows = [_shown_row(pair, threshold) for pair in pairs]
        if len(ratios := [pair.ratio for pair in pairs if not pair.obstacle]) > 1:
            rows.append(["geometric mean", "", "", "", f"{geometric_mean(ratios):.3f}", "", ""])
        body += [tag("h2", f"{other.name} against {base.name}"), table(head, rows)]
        print_table(head, rows)
        print()
    head, facts = ["differs", *(side.name for side in sides)], _differing_facts(sides)
    body += [
        tag("h2", "What differs"),
        table(head, facts, "words") if facts else tag("p", "The provenance is the same."),
    ]
    body += _differing_cases(base, others)
    if facts:
        print_table(
            head, ([text if len(text) <= 48 else text[:47] + "…" for text in row] for row in facts)
        )
    write_csv(
        output / "compare.csv",
        [_csv_row(other, pair, threshold) for other, pairs in compared for pair in pairs],
    )
    write_page(
        output / "report.html", "Comparison of " + ", ".join(side.name for side in sides), body
    )
    print(output / "compare.csv", output / "report.html", sep="\n")
    count = sum(
        threshold is not None and pair.regresses(threshold)
        for _, pairs in compared
        for pair in pairs
    )
    if count:
        print(f"error: {count} regression(s) against {base.name}", file=sys.stderr)
    return CHECK_FAILED if count else 0


def _names(folders: Sequence[Path]) -> list[str]:
    """The parts of the paths that tell them apart."""
    paths = [os.path.abspath(folder) for folder in folders]
    common = os.path.commonpath([os.path.dirname(path) for path in paths])
    return [os.path.relpath(path, common) for path in paths]


def _verdict(pair: Pair, threshold: float | None) -> str:
    if pair.obstacle:
        found = pair.obstacle
    elif pair.is_within_noise:
        found = "within the noise"
    else:
        found = f"{percent(abs(pair.ratio - 1))} {'faster' if pair.ratio >= 1 else 'slower'}"
    return f"REGRESSION: {found}" if threshold is not None and pair.regresses(threshold) else found


def _shown_row(pair: Pair, threshold: float | None) -> list[str]:
    values = []
    for runs in (pair.base, pair.other):
        speed = median(pair.speeds(runs)) if runs else 0
        figure = runs[0].figure if runs and pair.has_figures else None
        values.append(
            f"{speed:.4g} {figure.unit}" if figure else duration(1 / speed) if runs else "–"
        )
    ratio = noise = "–"
    if not pair.obstacle:
        ratio = f"{pair.ratio:.3f}"
        noise = "{:.3f} to {:.3f}".format(*pair.noise) if pair.noise else "unknown"
    return [_case_of(pair), pair.ranks, *values, ratio, noise, _verdict(pair, threshold)]


def _case_of(pair: Pair) -> str:
    return pair.case or next((run.physics for run in pair.base + pair.other), "")


def _csv_row(other: Side, pair: Pair, threshold: float | None) -> Row:
    least, greatest = (not pair.obstacle and pair.noise) or (None, None)
    return {
        "compared": other.name,
        "case": _case_of(pair),
        "ranks": pair.ranks,
        "ratio": None if pair.obstacle else pair.ratio,
        "least_ratio": least,
        "greatest_ratio": greatest,
        "verdict": _verdict(pair, threshold),
    }


def _differing_facts(sides: Sequence[Side]) -> list[list[str]]:
    facts = [facts_of(side.runs) for side in sides]
    names = dict.fromkeys(name for each in facts for name in each if name not in INCIDENTAL)
    rows = [[name, *(each.get(name, "not set") for each in facts)] for name in names]
    return [row for row in rows if len(set(row[1:])) > 1]


def _differing_cases(base: Side, others: Sequence[Side]) -> Iterator[Html]:
    for other in others:
        for case, text in base.cases.items():
            theirs = other.cases.get(case, text).splitlines()
            if lines := list(
                difflib.unified_diff(text.splitlines(), theirs, base.name, other.name, lineterm="")
            ):
                yield tag("h3", f"The case {case}".strip())
                yield tag("pre", "\n".join(lines))


def _chart(base: Side, compared: Sequence[tuple[Side, list[Pair]]]) -> Figure:
    # Every side has a pair for each of the base's points, in the same order.
    first = compared[0][1]
    figure = new_figure(charts.WIDTH, 1.1 + 0.16 * len(first) * (1 + len(compared)))
    axes = figure.subplots()
    axes.axvline(1, linestyle="--", color=charts.GUIDE, label=literal(base.name))
    for index, (other, pairs) in enumerate(compared):
        shift = 0.6 * ((index + 0.5) / len(compared) - 0.5)
        shown = {row + shift: pair for row, pair in enumerate(pairs) if not pair.obstacle}
        ratios = [pair.ratio for pair in shown.values()]
        axes.plot(ratios, list(shown), "o", color=colour(index), label=literal(other.name))
        for height, pair in shown.items():
            axes.plot(pair.noise or [], [height] * len(pair.noise or []), "|-", color=colour(index))
    names = [literal(f"{_case_of(pair)}, {pair.ranks} rank(s)") for pair in first]
    axes.set_yticks(range(len(first)), names)
    axes.set(xlabel=literal(f"speed, over that of {base.name}"), ylim=(len(first) - 0.5, -0.5))
    axes.set_xlim(0, 1.05 * axes.get_xlim()[1])
    axes.grid()
    charts.legend_below(figure, axes)
    return figure
