"""The section of a scaling report that projects the time to more ranks."""

from collections import Counter
from collections.abc import Iterator, Mapping

import numpy as np
from matplotlib.figure import Figure

from ...style import colour, new_figure
from ...summary import Summary
from ..definition import Study
from ..machine import Given, Network
from ..model import GREATEST_MISS, GREATEST_SCATTER, Model, computes, read_ranks_alone
from ..series import Series
from . import charts
from .page import Html, duration, heading, per, percent, picture, table, tag

MODEL = (
    "This is a model, not a measurement. One rank in loopback ran each subdomain of the real"
    " partition, which gave the kernels' time and the messages and bytes on the real halo routes."
    " The network's figures give their cost, and that of all-reduces over a binary tree. The wait"
    " for the slowest rank, and the slowing of kernels on a fuller node, are fitted to the measured"
    " runs. The model knows nothing of a memory bus or a network that saturates beyond those."
)
UNTESTED = (
    "The model is untested: it can meet any single point. Measure a second count of several ranks."
)
NO_FULL_NODE = (
    "No run has filled a node. Its memory or its cores may saturate, which can put the time far"
    " above the range. Measure a full node too."
)
Measured = Mapping[int, Summary]
"""The run that stands for each rank count."""


def projections(study: Study, all_series: list[Series], given: Given) -> Iterator[Html]:
    yield tag("h2", "Projection to more ranks: a model")
    if any(series.machine.network for series in all_series):
        yield tag("p", MODEL, style="model")
    for series in all_series:
        yield from heading(series.variant.label)
        yield from _projection(study, series, given)


def _projection(study: Study, series: Series, given: Given) -> Iterator[Html]:
    alone = read_ranks_alone(study.case_file(series.variant), study.repeats, given)
    network = series.machine.network
    measured = {point.ranks: given.run_to_model(point.runs) for point in series.measured}
    runs = [run for run in measured.values() if run.ranks in alone]
    fitted = [run for run in runs if run.ranks <= (given.fit_up_to or run.ranks) and computes(run)]
    if not network:
        yield tag(
            "p",
            "None: it needs a run of the bandwidth plug-in on several ranks, or"
            " --latency and --bandwidth.",
        )
    elif not alone:
        yield tag(
            "p",
            "None: no loopback run has a result. A study makes them if it has probes, or"
            " --latency and --bandwidth.",
        )
    elif not fitted:
        yield tag("p", "None: it needs a run on several ranks that does more than communicate.")
    else:
        model = Model.fit(
            alone, network, fitted, study.ranks_on_node(series.variant) or _full_node(fitted[-1])
        )
        yield tag("p", _inputs(model, network))
        if given.fastest:
            yield tag("p", _disturbance(series), style="model")
        if reason := _reason_to_withhold(model, runs):
            yield tag("p", f"The projection is withheld: {reason}", style="failed")
            yield _table(series, measured, model, [run.ranks for run in runs])
        else:
            if len(runs) == 1:
                yield tag("p", UNTESTED, style="model")
            if runs[-1].ranks < model.full_node:
                yield tag("p", NO_FULL_NODE, style="model")
            yield picture(_chart(series, measured, model), "Modelled and measured time")
            yield _table(series, measured, model, list(alone))


def _full_node(run: Summary) -> int:
    """A run within one CPU node leaves room for a rank on each of its cores."""
    present = max(Counter(run.hosts).values())
    if run.nodes > 1 or run.provenance["device"] != "CPU":
        return present
    return max(present, int(run.provenance["cores"]) // run.threads)


def _inputs(model: Model, network: Network) -> str:
    return (
        f"The network ({network.source}): {duration(network.latency)} a message,"
        f" {network.gb_per_s:.3g} GB/s a rank, and {duration(network.allreduce_latency)} of"
        f" all-reduce for each doubling of the ranks. Fitted on up to {model.largest.ranks}"
        f" ranks: each doubling of the ranks on a node, up to {model.full_node}, changes the"
        f" kernels' time by {percent(model.slowdown, '+')}, and the ranks' times scatter by"
        f" {percent(model.scatter)}."
    )


def _disturbance(series: Series) -> str:
    delay, ranks = max(
        (point.median.loop_seconds / point.runs[0].loop_seconds - 1, point.ranks)
        for point in series.measured
    )
    return (
        "This section takes the fastest of each point's repeats, and so describes the machine with"
        f" no other work on it. The median run took up to {percent(delay)} longer, on {ranks}"
        " rank(s)."
    )


def _reason_to_withhold(model: Model, runs: list[Summary]) -> str:
    if model.scatter > GREATEST_SCATTER:
        return (
            "the ranks wait longer than their messages and any scatter of their kernels explain."
            " They may have shared cores, or the network may be slower than the model's."
        )
    if not (run := model.worst_miss(runs)):
        return ""
    modelled, computed = model.predict(run.ranks), run.compute.mean / run.units
    parts = {
        "computing": (computed, modelled.compute),
        "communicating and waiting": (
            run.seconds_per_unit - computed,
            modelled.seconds - modelled.compute,
        ),
    }
    part = max(parts, key=lambda name: abs(parts[name][0] - parts[name][1]))
    return (
        f"on {run.ranks} ranks the model is off by"
        f" {percent(model.error(run), '+')}, which is more than {percent(GREATEST_MISS)}. Most of"
        f" that is {part}, which took {duration(parts[part][0])} {per(run.unit)} where the model"
        f" has {duration(parts[part][1])}."
    )


def _uncertainty(series: Series, measured: Measured, model: Model) -> float:
    known = [
        each
        for each in series.measured
        if each.ranks in model.alone and each.ranks <= model.largest.ranks
    ]
    misfit = max(abs(model.error(measured[each.ranks])) for each in known)
    return max(misfit, *(each.spread / 2 for each in known))


def _table(series: Series, measured: Measured, model: Model, rank_counts: list[int]) -> Html:
    base = measured[min(measured)]
    ideal_seconds_per_cell = base.seconds_per_unit * base.ranks / base.cell_count
    uncertainty = _uncertainty(series, measured, model)
    rows = []
    for each in map(model.predict, rank_counts):
        run, (least, most) = measured.get(each.ranks), model.range(each.ranks, uncertainty)
        ideal = ideal_seconds_per_cell * (
            each.alone.cells if series.is_weak else base.cell_count / each.ranks
        )
        rows.append(
            [
                f"{each.ranks:,}",
                f"{each.alone.cells:,}",
                f"{each.alone.messages:.3g}",
                f"{each.alone.bytes:,.0f}",
                duration(each.seconds),
                f"{duration(least)} to {duration(most)}",
                f"{percent(ideal / most)} to {percent(ideal / least)}",
                duration(run.seconds_per_unit) if run else "",
                percent(model.error(run), "+") if run else "",
            ]
        )
    modelled = ["messages", "bytes", f"time {per(base.unit)}", "range", "efficiency"]
    return table(["ranks", "cells a rank", *modelled, "measured", "model's error"], rows)


def _chart(series: Series, measured: Measured, model: Model) -> Figure:
    figure = new_figure(charts.WIDTH, 3.8)
    axes = figure.subplots()
    runs = list(measured.values())
    ranks = list(model.alone)
    predictions = list(map(model.predict, ranks))
    totals = [each.seconds for each in predictions]
    parts = np.array(
        [[each.compute, each.halo, each.allreduce, each.waiting] for each in predictions]
    )
    uncertainty = _uncertainty(series, measured, model)
    least, most = zip(*(model.range(count, uncertainty) for count in ranks), strict=True)
    axes.axvspan(model.largest.ranks, ranks[-1], color="#fff6dd", label="not fitted", zorder=0)
    for index, name in enumerate(("compute", "halo", "all-reduce", "waiting")):
        if (seconds := parts[:, index]).any():
            axes.plot(
                ranks, np.where(seconds > 0, seconds, np.nan), "--", color=colour(index), label=name
            )
    axes.fill_between(ranks, least, most, color="#d4d4d4", linewidth=0, zorder=1, label="range")
    axes.plot(ranks, totals, color=charts.GUIDE, label="model")
    axes.plot(
        [run.ranks for run in runs], [run.seconds_per_unit for run in runs], "ko", label="measured"
    )
    axes.set(title=f"Time {per(runs[0].unit)}")
    charts.count_axis(axes, sorted({runs[0].ranks, *ranks}), "ranks")
    charts.log_scale(axes, "s")
    axes.set_ylim(bottom=max(axes.get_ylim()[0], 1e-2 * min(totals)))
    charts.legend_below(figure, axes, columns=8)
    return figure
