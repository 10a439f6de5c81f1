"""Writes study.csv: a row for every run, failed ones too."""

import csv
import io
from pathlib import Path

from ..summary import Summary
from .files import publish
from .machine import Machine
from .series import Series

Row = dict[str, str | float | None]


def write_table(path: Path, all_series: list[Series], machine: Machine) -> None:
    rows: list[Row] = []
    for series in all_series:
        for point in series.points:
            for repeat, outcome in enumerate(point.outcomes, 1):
                row: Row = {key: _as_text(value) for key, value in series.variant.keys}
                row |= {"ranks": point.ranks, "repeat": repeat, "status": outcome.state.value}
                if outcome.summary:
                    row |= _figures(outcome.summary, series, machine)
                rows.append(row | {"reason": _as_text(outcome.reason)})
    text = io.StringIO()
    writer = csv.DictWriter(text, list(max(rows, key=len).keys()), lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    publish(path, text.getvalue().encode("utf-8", "replace"))


def _figures(run: Summary, series: Series, machine: Machine) -> Row:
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
        "triad_gb_per_s": machine.triad.get(run.ranks),
    }
    return counts | {name: value and f"{value:.6g}" for name, value in measured.items()}


def _as_text(text: str) -> str:
    """Keeps a spreadsheet from taking text for a formula."""
    try:
        float(text)
    except ValueError:
        return "'" + text if text.startswith(("=", "+", "-", "@")) else text
    return text
