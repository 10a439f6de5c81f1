"""Writes tables as CSV and for a terminal, such as study.csv with its row for every run."""

import csv
import io
from collections.abc import Iterable, Sequence
from pathlib import Path

from ...summary import Summary
from ..files import publish
from ..series import Series

Row = dict[str, str | float | None]


def write_table(path: Path, all_series: list[Series]) -> None:
    rows: list[Row] = []
    for series in all_series:
        for point in series.points:
            for repeat, outcome in enumerate(point.outcomes, 1):
                row: Row = dict(series.variant.keys)
                row |= {"ranks": point.ranks, "repeat": repeat, "status": outcome.state.value}
                if outcome.summary:
                    row |= _figures(outcome.summary, series)
                rows.append(row | {"reason": outcome.reason})
    write_csv(path, rows)


def print_table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    lines = [head, *rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        print("  ".join(map(str.ljust, line, widths)).rstrip())


def write_csv(path: Path, rows: Sequence[Row]) -> None:
    text = io.StringIO()
    writer = csv.DictWriter(text, list(max(rows, key=len).keys()), lineterminator="\n")
    writer.writeheader()
    for row in rows:
        writer.writerow(
            {key: _as_text(cell) if isinstance(cell, str) else cell for key, cell in row.items()}
        )
    publish(path, text.getvalue().encode("utf-8", "replace"))


def _figures(run: Summary, series: Series) -> Row:
    counts: Row = {
        "cells_x": run.cells[0],
        "cells_y": run.cells[1],
        "steps": run.steps,
        "iterations": run.iterations,
        "halo_messages": run.halo_messages,
        "halo_bytes": run.halo_bytes,
        "allreduces": run.loop_allreduces,
    }
    measured = {
        "loop_seconds": run.loop_seconds,
        "seconds_per_iteration": run.seconds_per_unit if run.iterations else None,
        "speed_up": series.speed_up(run),
        "efficiency": series.efficiency(run),
        "compute_seconds": run.compute.mean,
        "halo_seconds": run.halo.mean,
        "allreduce_seconds": run.allreduce.mean,
        "io_seconds": run.io_seconds,
        "setup_seconds": run.setup_seconds,
        "imbalance": run.imbalance,
        "gb_per_s": run.gb_per_s,
        "triad_gb_per_s": series.machine.triad.get(run.ranks),
    }
    # These come last, so that the other columns keep their places.
    more: Row = {
        "nodes": run.nodes,
        "cells_z": run.cells[2] if len(run.cells) > 2 else None,
        "figure_of_merit": run.figure.value if run.figure else None,
        "cpu_joules": run.energy.cpu_joules if run.energy else None,
        "gpu_joules": run.energy.gpu_joules if run.energy else None,
    }
    return counts | {name: value and f"{value:.6g}" for name, value in measured.items()} | more


def _as_text(text: str) -> str:
    """Keeps a spreadsheet from taking text for a formula."""
    try:
        float(text)
    except ValueError:
        return "'" + text if text.startswith(("=", "+", "-", "@")) else text
    return text
