"""The sections of a scaling report on the use of the hardware: kernels, roofline and energy."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter

from ...style import colour, literal, new_figure
from ...summary import Summary
from ..series import Point, Series
from . import charts
from .page import Html, duration, heading, percent, picture, table, tag

MOST_KERNELS = 10
ROOFLINE = (
    "The whole loop on the most ranks, under the roofs that the probes measured there: the triad's"
    " bandwidth, and fused multiply-adds in registers. Operations are those of the plain algorithm,"
    " and bytes count each field once in a pass. Temporal blocking thus moves a point to the right,"
    " and a subdomain that fits in cache can lift it above the slanting roof."
)


def kernels(all_series: list[Series]) -> Iterator[Html]:
    yield tag("h2", "Kernels")
    profiled = [series for series in all_series if _warmups(series)]
    if not profiled:
        yield tag("p", "None were timed: that is done in the warm-up.")
        return
    yield tag(
        "p",
        "Each kernel's time in the warm-up, as a mean over the ranks, and its share of that"
        " loop. The warm-up waits for the device around every kernel, so on"
        " a GPU each includes its launch.",
    )
    for series in profiled:
        yield from heading(series.variant.label)
        yield _kernel_table(_warmups(series), series.axis)


def _warmups(series: Series) -> dict[int, Summary]:
    return {
        point.position: point.warmup
        for point in series.points
        if point.warmup and point.warmup.kernels
    }


def _kernel_table(runs: dict[int, Summary], axis: str) -> Html:
    seconds = {at: {each.name: each.seconds for each in run.kernels} for at, run in runs.items()}
    shares: Counter[str] = Counter()
    for at, run in runs.items():
        shares.update({name: time / run.loop_seconds for name, time in seconds[at].items()})
    names = [name for name, _ in shares.most_common(MOST_KERNELS)]

    def cell(at: int, name: str) -> str:
        time = seconds[at].get(name)
        return f"{duration(time)} ({percent(time / runs[at].loop_seconds)})" if time else "–"

    rows = ([name, *(cell(at, name) for at in runs)] for name in names)
    return table([f"kernel, by {axis}", *map(str, runs)], rows)


def roofline(all_series: list[Series]) -> Iterator[Html]:
    yield tag("h2", "Roofline")
    first = all_series[0]
    roofed = [
        point
        for point in first.measured
        if first.machine.gflop_per_s.get(point.ranks) and point.ranks in first.machine.triad
    ]
    if not (first.measured[0].median.flops and first.measured[0].median.gb_per_s):
        yield tag("p", "None: this case does not count both its operations and its memory traffic.")
    elif not roofed:
        yield tag("p", "None: it needs the probes triad and flops.")
    else:
        yield tag("p", ROOFLINE)
        yield picture(_roofline_chart(all_series, roofed[-1]), "GFLOP/s against intensity")


def _roofline_chart(all_series: list[Series], last: Point) -> Figure:
    figure = new_figure(charts.WIDTH, 4)
    axes = figure.subplots()
    machine = all_series[0].machine
    triad, peaks = machine.triad[last.ranks], machine.gflop_per_s[last.ranks]
    intensities = [peak / triad for peak in peaks.values()]
    for index, series in enumerate(all_series):
        for run in (point.median for point in series.measured if point.position == last.position):
            if run.flops and run.gb_per_s:
                rate = run.flops / run.loop_seconds / 1e9
                intensities.append(rate / run.gb_per_s)
                label = f"{literal(series.variant.label) or 'measured'}: {rate:.3g} GFLOP/s"
                axes.plot(intensities[-1], rate, "o", color=colour(index), label=label, zorder=3)
    for (precision, peak), style in zip(peaks.items(), ("-", "--"), strict=False):
        corners = np.array([min(intensities) / 4, peak / triad, 4 * max(intensities)])
        label = f"roof, {precision}: {triad:.0f} GB/s, {peak:.0f} GFLOP/s"
        axes.plot(
            corners, np.minimum(corners * triad, peak), style, color=charts.GUIDE, label=label
        )
    axes.set(title=f"On {last.ranks} ranks", xscale="log", yscale="log")
    axes.set(xlabel="operations a byte", ylabel="GFLOP/s")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(LogLocator(subs=(1, 3)))
        axis.set_major_formatter("{x:,g}")
        axis.set_minor_formatter(NullFormatter())
    axes.grid()
    charts.legend_below(figure, axes)
    return figure


def energy(all_series: list[Series]) -> Iterator[Html]:
    yield tag("h2", "Energy to solution")
    runs = [point.median for series in all_series for point in series.measured]
    if not any(run.energy and run.energy.joules for run in runs):
        yield tag(
            "p",
            "It could not be read: neither RAPL's counters under /sys/class/powercap, which"
            " Linux usually keeps for root, nor a GPU's through NVML.",
        )
        return
    yield tag(
        "p", "Of the steps. The meters count whole sockets and GPUs, with any other job on them."
    )
    for series in all_series:
        yield from heading(series.variant.label)
        head = [series.axis, "CPUs and memory (RAPL)", "GPUs (NVML)", "mean power of those"]
        yield table(head, map(_energy_row, series.measured))


def _energy_row(point: Point) -> list[str]:
    if not (used := point.median.energy):
        return [str(point.position), "not measured"]
    parts = [
        "could not be read" if joules is None else f"{joules:,.1f} J"
        for joules in (used.cpu_joules, used.gpu_joules)
    ]
    return [
        str(point.position),
        *parts,
        f"{used.joules / used.seconds:,.0f} W" if used.joules else "–",
    ]
