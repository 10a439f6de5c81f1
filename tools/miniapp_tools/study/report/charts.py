"""The pictures of a scaling report. Every series here has at least one measured point."""

from collections.abc import Callable, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, LogLocator, NullFormatter, PercentFormatter

from ...style import colour, literal, new_figure
from ...summary import Summary
from ..series import Series
from .page import per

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
    first, counts = all_series[0], _positions(all_series)
    if first.is_weak:
        _curves(time, all_series, lambda _, run: run.seconds_per_unit)
        time.set(title=f"Time {per(first.measured[0].median.unit)}", ylim=(0, None))
        time.yaxis.set_major_formatter(EngFormatter("s"))
    else:
        _curves(time, all_series, lambda _, run: run.loop_seconds)
        time.set_title("Time in the loop")
        log_scale(time, "s")

    _curves(speed_up, all_series, Series.speed_up)
    ideal = [count / first.measured[0].position for count in counts]
    speed_up.plot(counts, ideal, "--", color=GUIDE, label="ideal")
    speed_up.set_title("Scaled speed-up" if first.is_weak else "Speed-up")
    speed_up.set_yscale("log", base=2)
    speed_up.yaxis.set_major_formatter("{x:g}")

    _curves(efficiency, all_series, Series.efficiency)
    efficiency.axhline(1, linestyle="--", color=GUIDE)
    efficiency.set(title="Efficiency", ylim=(0, 1.05 * efficiency.get_ylim()[1]))
    efficiency.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    legend_below(figure, speed_up)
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
        names = [str(point.position) for point in series.measured]
        for name, share, top in zip(PHASES, shares, shares.cumsum(axis=0), strict=True):
            axes.bar(names, share, 0.6, bottom=top - share, label=name)
        axes.set(title=literal(series.variant.label.replace(", ", "\n")), xlabel=series.axis)
        axes.set_ylim(0, 1)
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    legend_below(figure, figure.axes[0])
    return figure


def balance_and_bandwidth(all_series: Sequence[Series]) -> Figure:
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
        first = all_series[0]
        rates = first.machine.triad
        if triad := {
            each.position: rates[each.ranks] for each in first.points if each.ranks in rates
        }:
            axes.plot(list(triad), list(triad.values()), "s--", color=GUIDE, label="triad")
        axes.set(title="Memory traffic", ylabel="GB/s", ylim=(0, None))
    legend_below(figure, axes)
    return figure


def _curves(
    axes: Axes, all_series: Sequence[Series], value: Callable[[Series, Summary], float]
) -> None:
    """The median run, with bars to the least and the greatest value."""
    for index, series in enumerate(all_series):
        counts = [point.position for point in series.measured]
        spreads = [[value(series, run) for run in point.runs] for point in series.measured]
        medians = [value(series, point.median) for point in series.measured]
        label = literal(series.variant.label) or "measured"
        axes.plot(counts, medians, "o-", markersize=4, color=colour(index), label=label)
        for count, spread in zip(counts, spreads, strict=True):
            axes.plot([count] * 2, [min(spread), max(spread)], "_-", color=colour(index))
    count_axis(axes, _positions(all_series), all_series[0].axis)


def _positions(all_series: Sequence[Series]) -> list[int]:
    return sorted({point.position for series in all_series for point in series.measured})


def count_axis(axes: Axes, counts: Sequence[int], name: str) -> None:
    axes.set_xscale("log", base=2)
    axes.set_xticks(counts, [f"{count:,}" for count in counts])
    axes.set_xticks([], minor=True)
    axes.set_xlabel(name)
    axes.grid()


def log_scale(axes: Axes, unit: str) -> None:
    axes.set_yscale("log")
    low, high = axes.get_ylim()
    if high < 4 * low:
        axes.set_ylim(low / 2, high * 2)
    axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 300 * low else (1,)))
    axes.yaxis.set_major_formatter(EngFormatter(unit))
    axes.yaxis.set_minor_formatter(NullFormatter())


def legend_below(figure: Figure, axes: Axes, columns: int = 4) -> None:
    handles, labels = axes.get_legend_handles_labels()
    columns = min(columns, max(1, 140 // (max(map(len, labels)) + 6)))
    inches = 0.1 + 0.2 * -(-len(labels) // columns)
    figure.set_figheight(figure.get_figheight() + inches)
    share = inches / figure.get_figheight()
    figure.set_layout_engine("constrained", rect=(0, share, 1, 1 - share))
    figure.legend(handles, labels, loc="lower center", ncols=columns)
