"""Finds a run's nested grids, and draws them and the points of interest on a map."""

import numpy as np
from matplotlib import patheffects
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from ..style import literal
from .files import DataFile, Variable
from .maps import extent_of

MOST_SERIES = 12
HALO = [patheffects.withStroke(linewidth=2, foreground="white")]
# A linear ocean keeps the points in its nests apart from its own.
POINT_PREFIXES = ("", "nested_")
# A nest that is narrower than this part of a map is outlined, but not named.
LEAST_NAMED = 0.05


def prefixes_of(file: DataFile) -> list[str]:
    """What the variables of each nonlinear grid start with; it is empty for the outermost."""
    last = "flow_depth_max"
    return [name.removesuffix(last) for name in file.variables if name.endswith(last)]


def nests_within(file: DataFile, field: Variable) -> list[str]:
    """The prefixes of the nests within a field's grid, the larger ones first."""
    left, right, bottom, top = extent_of(field)
    widths = {}
    for prefix in prefixes_of(file):
        west, east, south, north = extent_of(file[f"{prefix}bed"])
        if left < west and east < right and bottom < south and north < top:
            widths[prefix] = east - west
    return sorted(widths, key=lambda prefix: -widths[prefix])


def outline_nests(axes: Axes, file: DataFile, field: Variable) -> None:
    left, right, *_ = extent_of(field)
    for prefix in nests_within(file, field):
        west, east, south, north = extent_of(file[f"{prefix}bed"])
        axes.add_patch(Rectangle((west, south), east - west, north - south, fill=False, lw=0.8))
        if east - west > LEAST_NAMED * (right - left):
            label = axes.annotate(prefix[:-1], (west, north), (1, 2), textcoords="offset points")
            label.set(fontsize=8, style="italic", path_effects=HALO, in_layout=False)


def largest_first(series: Variable) -> list[int]:
    """The points that are drawn: those with the highest waves."""
    heights = np.nan_to_num(np.abs(series.read())).max(axis=0)
    return [int(k) for k in np.argsort(-heights)[:MOST_SERIES]]


def names_of(series: Variable) -> list[str]:
    return literal(series.axes[1].attributes["names"]).split(" ")


def mark_points(axes: Axes, file: DataFile) -> None:
    axis_names = ("x", "y") if "poi_x" in file else ("lon", "lat")
    for prefix in POINT_PREFIXES:
        if f"{prefix}poi_ssh" not in file:
            continue
        series = file[f"{prefix}poi_ssh"]
        xs, ys = (file[f"{prefix}poi_{name}"].read() for name in axis_names)
        look = (
            {"markersize": 6, "markerfacecolor": "white"} if len(xs) < 50 else {"markersize": 1.5}
        )
        axes.plot(xs, ys, "k^", scalex=False, scaley=False)[0].set(**look)
        names = names_of(series)
        for k in largest_first(series):
            label = axes.annotate(names[k], (xs[k], ys[k]), (4, 3), textcoords="offset points")
            label.set(fontsize=8, path_effects=HALO, in_layout=False)
