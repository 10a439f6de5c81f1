"""A tsunami's map, and its waves at the points of interest."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator

from ..errors import InputError
from ..style import literal, new_figure
from .files import DataFile, Variable
from .maps import NO_VALUE, duration, extent_of, figure_of, map_axes, norm_between, paint
from .nests import HALO, POINT_PREFIXES, largest_first, mark_points, names_of, outline_nests
from .observed import Record

ON_THE_MAP = ("ssh_max", "arrival_time")
MOST_SERIES = 12
MOST_CONTOURS = 200


def tsunami_figures(
    file: DataFile, interval: float | None = None, records: Mapping[str, Record] | None = None
) -> Iterator[tuple[str, Figure]]:
    """`interval` is the minutes between contours, and `records` go by the names of points."""
    if "ssh_max" in file and "arrival_time" in file:
        yield "tsunami", tsunami_map(file, interval)
    for prefix in POINT_PREFIXES:
        if f"{prefix}poi_ssh" in file:
            yield f"{prefix}series", poi_series(file[f"{prefix}poi_ssh"], records or {})


def tsunami_map(file: DataFile, interval: float | None) -> Figure:
    crest = file["ssh_max"]
    title = f"Highest crest in {duration(file)}" + ("" if interval == 0 else ", and arrival times")
    axes = map_axes(crest, title)
    is_land = np.isnan(file["depth"].read_thinned())
    heights = np.nan_to_num(crest.read_thinned())
    # The few nodes at the source would take most of the colours.
    top = float(np.percentile(heights[heights > 0], 99.7)) if (heights > 0).any() else 1.0
    colours = colormaps["magma_r"].with_extremes(bad=NO_VALUE, under="#e8f1f8")
    shown = np.where(is_land, np.nan, np.maximum(heights, top * 1e-6))
    norm = norm_between(*crest.colour_range or (top / 100, top))
    ticks = LogLocator(subs=(1, 2, 5)) if isinstance(norm, LogNorm) else None
    paint(axes, crest, shown, (colours, norm), extend="both", ticks=ticks, format="%g")
    if is_land.any() and min(is_land.shape) > 1:
        axes.contour(is_land, [0.5], colors="#333", linewidths=0.4, **_placing(crest))
    _arrival_contours(axes, file["arrival_time"], interval)
    outline_nests(axes, file, crest)
    mark_points(axes, file)
    return figure_of(axes)


def _placing(variable: Variable) -> dict[str, Any]:
    return {"origin": "lower", "extent": extent_of(variable)}


def _arrival_contours(axes: Axes, arrival: Variable, interval: float | None) -> None:
    minutes = np.ma.masked_invalid(arrival.read_thinned() / 60)
    if interval == 0 or min(minutes.shape) < 2 or not minutes.count() or minutes.max() <= 0:
        return
    is_hourly = interval % 60 == 0 if interval else minutes.max() > 150
    unit, name = (60, "h") if is_hourly else (1, "min")
    first, last = minutes.min() / unit, minutes.max() / unit
    if interval:
        if minutes.max() > MOST_CONTOURS * interval:
            raise InputError(f"--contours {interval:g} would draw more than {MOST_CONTOURS} lines")
        times = np.arange(0, last, interval / unit)
    else:
        times = np.array(MaxNLocator(12, steps=[1, 2, 5, 10]).tick_values(first, last))
    levels = [t for t in times if first < t < last]
    if not levels:
        return
    lines = axes.contour(
        minutes / unit, levels, colors="#00424f", linewidths=0.6, **_placing(arrival)
    )
    for label in axes.clabel(lines, fmt=f"%g {name}", fontsize=7):
        label.set(path_effects=HALO)


def poi_series(series: Variable, records: Mapping[str, Record]) -> Figure:
    heights, names = series.read(), names_of(series)
    observed = [k for k, name in enumerate(names) if name in records]
    others = [k for k in largest_first(series) if k not in observed]
    chosen = sorted(observed + others[: max(MOST_SERIES - len(observed), 0)])
    minutes = series.axes[0].centres / 60
    figure = new_figure(8, 1.2 + 1.2 * len(chosen))
    panels = figure.subplots(len(chosen), sharex=True, squeeze=False)[:, 0]
    for axes, k in zip(panels, chosen, strict=True):
        axes.plot(minutes, heights[:, k], linewidth=1.1, label="model")
        if k in observed:
            _draw_record(axes, records[names[k]], minutes[-1])
        axes.set_title(literal(names[k]), loc="left", fontsize="small")
        axes.margins(x=0)
        axes.grid()
    which = "the points of interest"
    if len(chosen) < len(names):
        reason = "records or the highest waves" if observed else "the highest waves"
        which = f"the {len(chosen)} of {len(names)} points with {reason}"
    if observed:
        first = panels[chosen.index(observed[0])]
        first.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=2, borderaxespad=0)
    figure.suptitle(f"Sea surface at {which}", fontsize="medium")
    figure.supylabel(f"height ({series.units})", fontsize="medium")
    panels[-1].set_xlabel("minutes since the earthquake")
    return figure


def _draw_record(axes: Axes, record: Record, end: float) -> None:
    minutes = record.seconds / 60
    shown = (minutes >= 0) & (minutes <= end)
    if not shown.any():
        raise InputError(
            f"{record.path} has no time within the run's {end:g} minutes; count its times from "
            "the earthquake"
        )
    look = {"color": "black", "linewidth": 0.8, "marker": "." if shown.sum() < 50 else ""}
    axes.plot(minutes[shown], record.metres[shown], label="observed", zorder=1.9)[0].set(**look)
