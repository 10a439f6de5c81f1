"""A tsunami's map, and its waves at the points of interest."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator

from ..style import new_figure
from .files import DataFile, Variable
from .maps import NO_VALUE, duration, extent_of, figure_of, map_axes, paint
from .nests import HALO, POINT_PREFIXES, largest_first, mark_points, names_of, outline_nests

ON_THE_MAP = ("ssh_max", "arrival_time")


def tsunami_figures(file: DataFile) -> Iterator[tuple[str, Figure]]:
    if "ssh_max" in file and "arrival_time" in file:
        yield "tsunami", tsunami_map(file)
    for prefix in POINT_PREFIXES:
        if f"{prefix}poi_ssh" in file:
            yield f"{prefix}series", poi_series(file[f"{prefix}poi_ssh"])


def tsunami_map(file: DataFile) -> Figure:
    crest = file["ssh_max"]
    title = f"Highest crest in {duration(file)}, and arrival times"
    axes = map_axes(crest, title)
    is_land = np.isnan(file["depth"].read_thinned())
    heights = np.nan_to_num(crest.read_thinned())
    # The few nodes at the source would take most of the colours.
    top = float(np.percentile(heights[heights > 0], 99.7)) if (heights > 0).any() else 1.0
    colours = colormaps["magma_r"].with_extremes(bad=NO_VALUE, under="#e8f1f8")
    shown = np.where(is_land, np.nan, np.maximum(heights, top * 1e-6))
    scale = {"extend": "both", "ticks": LogLocator(subs=(1, 2, 5)), "format": "%g"}
    paint(axes, crest, shown, (colours, LogNorm(top / 100, top)), **scale)
    if is_land.any() and min(is_land.shape) > 1:
        axes.contour(is_land, [0.5], colors="#333", linewidths=0.4, **_placing(crest))
    _arrival_contours(axes, file["arrival_time"])
    outline_nests(axes, file, crest)
    mark_points(axes, file)
    return figure_of(axes)


def _placing(variable: Variable) -> dict[str, Any]:
    return {"origin": "lower", "extent": extent_of(variable)}


def _arrival_contours(axes: Axes, arrival: Variable) -> None:
    minutes = np.ma.masked_invalid(arrival.read_thinned() / 60)
    if min(minutes.shape) < 2 or not minutes.count() or minutes.max() <= 0:
        return
    unit, name = (60, "h") if minutes.max() > 150 else (1, "min")
    last = minutes.max() / unit
    levels = [t for t in MaxNLocator(12, steps=[1, 2, 5, 10]).tick_values(0, last) if 0 < t < last]
    lines = axes.contour(
        minutes / unit, levels, colors="#00424f", linewidths=0.6, **_placing(arrival)
    )
    for label in axes.clabel(lines, fmt=f"%g {name}", fontsize=7):
        label.set(path_effects=HALO)


def poi_series(series: Variable) -> Figure:
    heights, names, chosen = series.read(), names_of(series), sorted(largest_first(series))
    minutes = series.axes[0].centres / 60
    figure = new_figure(8, 1.2 + 1.2 * len(chosen))
    panels = figure.subplots(len(chosen), sharex=True, squeeze=False)[:, 0]
    for axes, k in zip(panels, chosen, strict=True):
        axes.plot(minutes, heights[:, k], linewidth=1.1)
        axes.set_title(names[k], loc="left", fontsize="small")
        axes.margins(x=0)
        axes.grid()
    which = "the points of interest"
    if len(chosen) < len(names):
        which = f"the {len(chosen)} of {len(names)} points with the highest waves"
    figure.suptitle(f"Sea surface at {which}", fontsize="medium")
    figure.supylabel(f"height ({series.units})", fontsize="medium")
    panels[-1].set_xlabel("minutes since the earthquake")
    return figure
