"""Writes report.html, which needs no other file."""

import os
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from . import charts
from .definition import Study
from .files import publish
from .machine import Machine
from .model import Model, model_of
from .outcome import Outcome, State
from .page import Content, Html, document, duration, per, percent, picture, table, tag
from .series import Point, Series

STRONG = "The same problem on every rank count. Speed-up is that of the time in the loop."
WEAK = (
    "The problem grows with the ranks. Scaled speed-up counts the cells updated in a second, so"
    " a larger problem is not blamed for needing more iterations or steps."
)
SPLIT = (
    "Shares of the loop and the output, averaged over the ranks. Halo and all-reduce include"
    " waiting for slower ranks. Imbalance is by how much the busiest rank computes longer than the"
    " mean. Memory traffic counts each field of a kernel once; it can pass the triad when the"
    " subdomains fit in cache."
)
MODEL = (
    "This is a model, not a measurement. It takes the kernels' rate and the counts of messages"
    " from the largest run, and adds the cost of halo messages and of all-reduces over a binary"
    " tree. It assumes square subdomains, and knows nothing of caches, shared memory buses,"
    " overlap, the redundant work in deep halos, network contention or noise."
)


def write_report(path: Path, study: Study, all_series: list[Series], machine: Machine) -> None:
    body = list(_missing_runs(study, all_series, machine))
    if measured := [series for series in all_series if series.measured]:
        body += [*_scaling(study, measured), *_where_time_goes(measured, machine)]
        body += _projections(measured, machine)
    body += _provenance(study, all_series)
    text = document(f"{study.kind.capitalize()} scaling of {study.name}", body)
    publish(path, text.encode("utf-8", "replace"))


def _missing_runs(study: Study, all_series: list[Series], machine: Machine) -> Iterator[Html]:
    def row(outcome: Outcome) -> list[Content]:
        state = tag("span", outcome.state.value, style="failed")
        return [os.path.relpath(outcome.folder, study.folder), state, outcome.reason]

    outcomes = [run for series in all_series for point in series.points for run in point.outcomes]
    if rows := [row(run) for run in outcomes + machine.probes if run.state is not State.DONE]:
        yield tag("h2", "Runs without a result")
        yield tag("p", "These are left out of every figure below.")
        yield table(["folder", "state", "reason"], rows, "words")


def _heading(series: Series) -> Iterator[Html]:
    if series.variant.label:
        yield tag("h3", series.variant.label)


def _scaling(study: Study, all_series: list[Series]) -> Iterator[Html]:
    yield tag("h2", "Speed-up and efficiency")
    yield tag(
        "p",
        WEAK if study.kind == "weak" else STRONG,
        f" Each point is the median of {study.repeats} run(s) after {study.warmups} warm-up(s);"
        " bars reach from the slowest run to the fastest.",
    )
    yield picture(charts.scaling(all_series), "Time, speed-up and efficiency against ranks")
    for series in all_series:
        yield from _heading(series)
        rows = [_scaling_row(series, point, all_series[0]) for point in series.points]
        head = list(max(rows, key=len).keys())
        yield table(head, ([row.get(name, "") for name in head] for row in rows))


def _scaling_row(series: Series, point: Point, first: Series) -> dict[str, Content]:
    count = f"{len(point.runs)} of {len(point.outcomes)}"
    is_whole = len(point.runs) == len(point.outcomes)
    row: dict[str, Content] = {
        "ranks": str(point.ranks),
        "runs": count if is_whole else tag("span", count, style="failed"),
    }
    if not point.runs:
        return row
    run = point.median
    row["size"] = f"{run.cells[0]} × {run.cells[1]}"
    row["loop"] = duration(run.loop_seconds)
    row["spread"] = percent(
        (point.runs[-1].loop_seconds - point.runs[0].loop_seconds) / run.loop_seconds
    )
    if run.unit != "run":
        row[f"{run.unit}s"] = f"{run.units:,}"
        row[f"time {per(run.unit)}"] = duration(run.seconds_per_unit)
    row["speed-up"] = f"{series.speed_up(run):.2f}"
    row["efficiency"] = percent(series.efficiency(run))
    for other in first.measured if series is not first else []:
        if other.ranks == point.ranks:
            row["gain on the first"] = f"{other.median.loop_seconds / run.loop_seconds:.2f} ×"
    return row


def _where_time_goes(all_series: list[Series], machine: Machine) -> Iterator[Html]:
    yield tag("h2", "Where the time goes")
    yield tag("p", SPLIT)
    yield picture(charts.time_split(all_series), "Shares of compute, halo, all-reduce and I/O")
    yield picture(charts.balance_and_bandwidth(all_series, machine), "Imbalance and GB/s")
    for series in all_series:
        yield from _heading(series)
        rows = []
        for run in (point.median for point in series.measured):
            triad = machine.triad.get(run.ranks)
            rows.append(
                [
                    str(run.ranks),
                    *(duration(phase(run)) for phase in charts.PHASES.values()),
                    percent(run.imbalance),
                    f"{run.gb_per_s:.1f}" if run.gb_per_s else "–",
                    percent(run.gb_per_s / triad) if triad and run.gb_per_s else "–",
                ]
            )
        yield table(["ranks", *charts.PHASES, "imbalance", "GB/s", "of the triad"], rows)


def _projections(all_series: list[Series], machine: Machine) -> Iterator[Html]:
    yield tag("h2", "Projection to 10,000 ranks: a model")
    if not (network := machine.network):
        yield tag(
            "p",
            "None: it needs a run of the bandwidth plug-in on several ranks, or --latency and"
            " --bandwidth.",
        )
        return
    yield tag("p", MODEL, style="model")
    yield tag(
        "p",
        f"The network ({network.source}): {duration(network.latency)} a message,"
        f" {network.gb_per_s:.3g} GB/s a rank, and {duration(network.allreduce_latency)} of"
        " all-reduce for each doubling of the ranks.",
    )
    for series in all_series:
        yield from _heading(series)
        if model := model_of(series.measured[-1].median, network):
            yield picture(charts.projection(series, model), "Modelled and measured time")
            yield _model_table(series, model)
        else:
            yield tag("p", "None: it needs a run on several ranks.")


def _model_table(series: Series, model: Model) -> Html:
    runs = {point.ranks: point.median for point in series.measured}
    base = series.measured[0].median
    ideal_seconds_per_cell = base.seconds_per_unit * base.ranks / base.cell_count
    rows = []
    for each in [*map(model.for_run, runs.values()), *model.projection(series.is_weak)]:
        run = runs.get(each.ranks)
        rows.append(
            [
                f"{each.ranks:,}",
                f"{each.cells_per_rank:,.0f}",
                duration(each.seconds),
                percent(1 - each.compute / each.seconds),
                percent(ideal_seconds_per_cell * each.cells_per_rank / each.seconds),
                duration(run.seconds_per_unit) if run else "",
                percent(model.error(run), "+") if run else "",
            ]
        )
    modelled = [f"model: time {per(base.unit)}", "communication", "efficiency"]
    return table(["ranks", "cells a rank", *modelled, "measured", "model's error"], rows)


def _provenance(study: Study, all_series: list[Series]) -> Iterator[Html]:
    yield tag("h2", "Provenance")
    yield tag("pre", study.command)
    facts: dict[str, set[str]] = defaultdict(set)
    for run in (run for series in all_series for point in series.points for run in point.runs):
        for name, value in run.provenance.items():
            facts[name].add(value)
    if dates := facts.get("date"):
        facts["date"] = {f"{min(dates)} to {max(dates)}"}
    yield table([], ([name, "; ".join(sorted(facts[name]))] for name in facts), "words")
    for series in all_series:
        case = study.case_file(series.variant).read_text("utf-8", "replace")
        title = ": ".join(filter(None, ["The complete case", series.variant.label]))
        yield tag("details", tag("summary", title), tag("pre", case))
