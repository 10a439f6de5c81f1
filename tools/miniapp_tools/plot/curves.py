"""Many curves in one panel, told apart by a colour scale."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from numpy.typing import NDArray

from .files import Array


def evenly(count: int, most: int) -> NDArray[np.intp]:
    """Indices of a sample that includes the first and the last."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(np.intp)


def draw_family(axes: Axes, curves: Sequence[tuple[Array, Array]], keys: Array) -> ScalarMappable:
    """Each curve is (x, y), and gets the colour of its key."""
    margin = 0.5 if keys.min() == keys.max() else 0
    scale = ScalarMappable(Normalize(keys.min() - margin, keys.max() + margin), "viridis")
    for (x, y), colour in zip(curves, scale.to_rgba(keys), strict=True):
        axes.plot(x, y, color=colour, linewidth=1.1, marker="." if len(x) <= 20 else "")
    axes.grid()
    return scale


def spans_decades(values: Array) -> bool:
    positive = values[values > 0]
    return positive.size > 0 and not (values < 0).any() and positive.max() > 20 * positive.min()
