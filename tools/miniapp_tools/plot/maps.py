"""Maps of a field on its mesh."""

import math
from collections.abc import Container, Iterator, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import Colormap, LogNorm, Normalize, SymLogNorm
from matplotlib.figure import Figure
from matplotlib.image import AxesImage

from ..style import new_figure
from .files import Array, DataFile, Variable

Extent = tuple[float, float, float, float]
Colouring = tuple[Colormap | str, Normalize]

# A mesh that is longer or taller than this is not drawn to scale.
GREATEST_ASPECT = 5
NO_VALUE = "#c9c9c9"


def field_maps(file: DataFile, but: Container[str] = ()) -> Iterator[tuple[str, Figure]]:
    for variable in file.variables.values():
        if variable.lies_on_mesh and variable.name not in but:
            values = values_to_show(file, variable.name)
            axes = map_axes(variable, f"{variable.description}\n{moment(file)}")
            paint(axes, variable, values, colouring_for([values], variable.colour_range))
            yield variable.name, figure_of(axes)


def values_to_show(file: DataFile, name: str) -> Array:
    """NaN on the linear model's land. A grid that can flood has its own NaNs."""
    values = file[name].read_thinned()
    if "depth" in file and "bed" not in file and file[name].axes[0].name == "lat":
        values[np.isnan(file["depth"].read_thinned())] = np.nan
    return values


def duration(file: DataFile) -> str:
    return f"{file.time / 60:.0f} minutes" if file.time >= 300 else f"{file.time:.3g} s"


def moment(file: DataFile) -> str:
    if file.physics == "easywave":
        return f"after {duration(file)}"
    return f"step {file.step}" + ("" if file.time == file.step else f", time {file.time:.6g}")


def extent_of(variable: Variable) -> Extent:
    y, x = (axis.ends or (0, 1) for axis in variable.axes)
    return (*x, *y)


def figure_of(axes: Axes) -> Figure:
    assert isinstance(axes.figure, Figure)
    return axes.figure


def map_axes(variable: Variable, title: str) -> Axes:
    (bottom, top), (left, right) = (axis.limits or axis.ends or (0, 1) for axis in variable.axes)
    stretch = 1.0
    if variable.axes[0].units == "degrees_north":
        stretch = 1 / math.cos(math.radians((bottom + top) / 2))
    aspect = min(
        max(stretch * (top - bottom) / (right - left), 1 / GREATEST_ASPECT), GREATEST_ASPECT
    )
    width = min(8, 5.5 / aspect)
    axes = new_figure(max(width + 2, 5), width * aspect + 1.2).subplots()
    axes.set(box_aspect=aspect, facecolor=NO_VALUE, xlim=(left, right), ylim=(bottom, top))
    axes.set(title=title, xlabel=variable.axes[1].label, ylabel=variable.axes[0].label)
    return axes


def paint(
    axes: Axes, variable: Variable, values: Array, colouring: Colouring, **scale: Any
) -> AxesImage:
    extent = extent_of(variable)
    image = axes.imshow(values, *colouring, aspect="auto", origin="lower", extent=extent)
    bar = axes.inset_axes((1.03, 0, 0.035, 1))
    if variable.colour_range:
        scale |= {"extend": "both"}
    figure_of(axes).colorbar(image, bar, label=variable.label, **scale)
    return image


def norm_between(low: float, high: float) -> Normalize:
    """A range that the user gives is logarithmic if it spans a factor of ten or more."""
    return LogNorm(low, high) if 0 < 10 * low <= high else Normalize(low, high)


def colouring_for(fields: Sequence[Array], given: tuple[float, float] | None = None) -> Colouring:
    """Centred on 0 if the values have both signs, and logarithmic if most are far below the top."""
    if given:
        return "RdBu_r" if given[0] == -given[1] else "viridis", norm_between(*given)
    finite = [part for field in fields if (part := field[np.isfinite(field)]).size]
    low = min((part.min() for part in finite), default=0.0)
    high = max((part.max() for part in finite), default=1.0)
    if min(-low, high) > 0.01 * (high - low):
        reach = max(-low, high)
        typical = float(np.median([np.percentile(np.abs(part), 99) for part in finite]))
        # A wave far from its source is much lower than it began.
        if 0 < 5 * typical < reach:
            return "RdBu_r", SymLogNorm(10 ** math.floor(math.log10(typical / 2)), 1, -reach, reach)
        return "RdBu_r", Normalize(-reach, reach)
    if low > 0 and finite and high > 10 * np.median(finite[-1]):
        return "viridis", LogNorm(max(low, 1e-8 * high), high)
    return "viridis", Normalize(low, high)
