"""The report's pictures. Every series here has at least one measured point."""

from collections.abc import Callable, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, LogLocator, NullFormatter, PercentFormatter

from ..style import colour, literal, new_figure
from ..summary import Summary
from .machine import Machine
from .model import Model
from .page import per
from .series import Series

WIDTH = 11
GUIDE = "#777777"
PHASES: dict[str, Callable[[Summary], float]] = {
    "compute": lambda run: run.compute.mean,
    "halo": lambda run: run.halo.mean,
    "all-reduce": lambda run: run.allreduce.mean,
    "I/O": lambda run: run.io_seconds,
}


def scaling(all_series: Sequence[Series]) -> Figure:
    figure = new_figure(WIDTH, 3.8)
    time, speed_up, efficiency = figure.subplots(1, 3)
    first, ranks = all_series[0], _rank_counts(all_series)
    if first.is_weak:
        _curves(time, all_series, lambda _, run: run.seconds_per_unit)
        time.set(title=f"Time {per(first.measured[0].median.unit)}", ylim=(0, None))
        time.yaxis.set_major_formatter(EngFormatter("s"))
    else:
        _curves(time, all_series, lambda _, run: run.loop_seconds)
        time.set_title("Time in the loop")
        _log_scale(time, "s")

    _curves(speed_up, all_series, Series.speed_up)
    speed_up.plot(ranks, [first.ideal_speed_up(n) for n in ranks], "--", color=GUIDE, label="ideal")
    speed_up.set_title("Scaled speed-up" if first.is_weak else "Speed-up")
    speed_up.set_yscale("log", base=2)
    speed_up.yaxis.set_major_formatter("{x:g}")

    _curves(efficiency, all_series, Series.efficiency)
    efficiency.axhline(1, linestyle="--", color=GUIDE)
    efficiency.set(title="Efficiency", ylim=(0, 1.05 * efficiency.get_ylim()[1]))
    efficiency.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    _legend_below(figure, speed_up)
    return figure


def time_split(all_series: Sequence[Series]) -> Figure:
    columns = min(len(all_series), 3)
    rows = -(-len(all_series) // columns)
    figure = new_figure(WIDTH, 0.6 + 2.6 * rows)
    for number, series in enumerate(all_series, 1):
        axes = figure.add_subplot(rows, columns, number)
        runs = [point.median for point in series.measured]
        seconds = np.array([[phase(run) for run in runs] for phase in PHASES.values()])
        shares = seconds / seconds.sum(axis=0)
        names = [str(run.ranks) for run in runs]
        for name, share, top in zip(PHASES, shares, shares.cumsum(axis=0), strict=True):
            axes.bar(names, share, 0.6, bottom=top - share, label=name)
        axes.set(title=literal(series.variant.label.replace(", ", "\n")), xlabel="ranks")
        axes.set_ylim(0, 1)
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    _legend_below(figure, figure.axes[0])
    return figure


def balance_and_bandwidth(all_series: Sequence[Series], machine: Machine) -> Figure:
    figure = new_figure(WIDTH, 3.6)
    has_traffic = any(series.measured[0].median.gb_per_s for series in all_series)
    axes = figure.add_subplot(1, 2 if has_traffic else 1, 1)
    _curves(axes, all_series, lambda _, run: run.imbalance)
    axes.set(title="Imbalance", ylim=(0, max(axes.get_ylim()[1], 0.1)))
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.locator_params("y", steps=[1, 2, 5, 10])
    if has_traffic:
        axes = figure.add_subplot(1, 2, 2)
        _curves(axes, all_series, lambda _, run: run.gb_per_s)
        if triad := machine.triad:
            axes.plot(list(triad), list(triad.values()), "s--", color=GUIDE, label="triad")
        axes.set(title="Memory traffic", ylabel="GB/s", ylim=(0, None))
    _legend_below(figure, axes)
    return figure


def projection(series: Series, model: Model) -> Figure:
    figure = new_figure(WIDTH, 3.8)
    axes = figure.subplots()
    runs = [point.median for point in series.measured]
    predictions = [*map(model.for_run, runs), *model.projection(series.is_weak)]
    ranks = [prediction.ranks for prediction in predictions]
    totals = [prediction.seconds for prediction in predictions]
    parts = np.array([[each.compute, each.halo, each.allreduce] for each in predictions])
    axes.axvspan(runs[-1].ranks, ranks[-1], color="#fff6dd", label="not measured", zorder=0)
    for index, (name, seconds) in enumerate(zip(PHASES, parts.T, strict=False)):
        if seconds.any():
            shown = np.where(seconds > 0, seconds, np.nan)
            axes.plot(ranks, shown, "--", color=colour(index), label=f"model: {name}")
    axes.plot(ranks, totals, color="#c0c0c0", linewidth=4, zorder=1, label="model: sum")
    axes.plot(ranks[: len(runs)], [run.seconds_per_unit for run in runs], "ko", label="measured")
    axes.set(title=f"Time {per(runs[0].unit)}")
    _rank_axis(axes, ranks)
    _log_scale(axes, "s")
    axes.set_ylim(bottom=max(axes.get_ylim()[0], 1e-3 * min(totals)))
    _legend_below(figure, axes, columns=6)
    return figure


def _curves(
    axes: Axes, all_series: Sequence[Series], value: Callable[[Series, Summary], float]
) -> None:
    """The median run, with bars to the least and the greatest value."""
    for index, series in enumerate(all_series):
        ranks = [point.ranks for point in series.measured]
        spreads = [[value(series, run) for run in point.runs] for point in series.measured]
        medians = [value(series, point.median) for point in series.measured]
        label = literal(series.variant.label) or "measured"
        axes.plot(ranks, medians, "o-", markersize=4, color=colour(index), label=label)
        for count, spread in zip(ranks, spreads, strict=True):
            axes.plot([count] * 2, [min(spread), max(spread)], "_-", color=colour(index))
    _rank_axis(axes, _rank_counts(all_series))


def _rank_counts(all_series: Sequence[Series]) -> list[int]:
    return sorted({point.ranks for series in all_series for point in series.measured})


def _rank_axis(axes: Axes, ranks: Sequence[int]) -> None:
    axes.set_xscale("log", base=2)
    axes.set_xticks(ranks, [f"{count:,}" for count in ranks])
    axes.set_xticks([], minor=True)
    axes.set_xlabel("ranks")
    axes.grid()


def _log_scale(axes: Axes, unit: str) -> None:
    axes.set_yscale("log")
    low, high = axes.get_ylim()
    if high < 4 * low:
        axes.set_ylim(low / 2, high * 2)
    axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 300 * low else (1,)))
    axes.yaxis.set_major_formatter(EngFormatter(unit))
    axes.yaxis.set_minor_formatter(NullFormatter())


def _legend_below(figure: Figure, axes: Axes, columns: int = 4) -> None:
    handles, labels = axes.get_legend_handles_labels()
    columns = min(columns, max(1, 140 // (max(map(len, labels)) + 6)))
    inches = 0.1 + 0.2 * -(-len(labels) // columns)
    figure.set_figheight(figure.get_figheight() + inches)
    share = inches / figure.get_figheight()
    figure.set_layout_engine("constrained", rect=(0, share, 1, 1 - share))
    figure.legend(handles, labels, loc="lower center", ncols=columns)
