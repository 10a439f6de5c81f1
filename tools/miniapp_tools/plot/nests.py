"""Finds a run's nested grids, and draws them and the points of interest on a map."""

import numpy as np
from matplotlib import patheffects
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from ..style import literal
from .files import DataFile, Variable
from .maps import extent_of

MOST_NAMES = 30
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
    """The prefixes of the finer grids within a field's grid, the coarser ones first."""
    left, right, bottom, top = extent_of(field)
    spacings = {}
    for prefix in prefixes_of(file):
        bed = file[f"{prefix}bed"]
        west, east, south, north = extent_of(bed)
        is_inside = left < (west + east) / 2 < right and bottom < (south + north) / 2 < top
        if is_inside and _spacing(bed) < 0.99 * _spacing(field):
            spacings[prefix] = _spacing(bed)
    return sorted(spacings, key=lambda prefix: -spacings[prefix])


def _spacing(field: Variable) -> float:
    left, right, *_ = extent_of(field)
    return (right - left) / len(field.axes[1].centres)


def outline_nests(axes: Axes, file: DataFile, field: Variable) -> None:
    left, right, *_ = extent_of(field)
    for prefix in nests_within(file, field):
        west, east, south, north = extent_of(file[f"{prefix}bed"])
        axes.add_patch(Rectangle((west, south), east - west, north - south, fill=False, lw=0.8))
        if east - west > LEAST_NAMED * (right - left):
            label = axes.annotate(prefix[:-1], (west, north), (1, 2), textcoords="offset points")
            label.set(fontsize=8, style="italic", path_effects=HALO, in_layout=False)


def largest_first(series: Variable) -> list[int]:
    heights = np.nan_to_num(np.abs(series.read())).max(axis=0)
    return [int(k) for k in np.argsort(-heights)]


def names_of(series: Variable) -> list[str]:
    return series.axes[1].attributes["names"].split(" ")


def point_names(file: DataFile) -> list[str]:
    series = (f"{prefix}poi_ssh" for prefix in POINT_PREFIXES)
    return [name for each in series if each in file for name in names_of(file[each])]


def mark_points(axes: Axes, file: DataFile) -> None:
    axis_names = ("x", "y") if "poi_x" in file else ("lon", "lat")
    for prefix in POINT_PREFIXES:
        # A set of scenarios has their crests in place of a series.
        series = file.variables.get(f"{prefix}poi_ssh", file.variables.get(f"{prefix}poi_ssh_max"))
        if not series or len(series.axes) < 2:
            continue
        xs, ys = (file[f"{prefix}poi_{name}"].read() for name in axis_names)
        look = (
            {"markersize": 6, "markerfacecolor": "white"} if len(xs) < 50 else {"markersize": 1.5}
        )
        axes.plot(xs, ys, "k^", scalex=False, scaley=False)[0].set(**look)
        names = names_of(series)
        (left, right), (bottom, top) = axes.get_xlim(), axes.get_ylim()
        is_shown = (left <= xs) & (xs <= right) & (bottom <= ys) & (ys <= top)
        for k in [k for k in largest_first(series) if is_shown[k]][:MOST_NAMES]:
            label = axes.annotate(
                literal(names[k]), (xs[k], ys[k]), (4, 3), textcoords="offset points"
            )
            label.set(fontsize=8, path_effects=HALO, in_layout=False)
