"""Keeps the labels on a map from overprinting each other."""

from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Annotation, Text
from matplotlib.transforms import Bbox

# The sides of a point on which its name may stand, in the order of preference.
SIDES = [(1, 1), (1, -1), (-1, 1), (-1, -1), (1, 0), (-1, 0), (0, 1), (0, -1)]
ACROSS = {1: "left", 0: "center", -1: "right"}
UP = {1: "bottom", 0: "center", -1: "top"}
# These are in typographic points. A name at any but the first distance gets a leader line.
DISTANCES = (4, 14, 26)
MARKER_RADIUS = 3


def separate_labels(figure: Figure) -> None:
    """Moves each name to a free side of its point, and hides any label that finds no room. Names
    go first, in the order in which they were added, and then the labels of contours."""
    panels = [axes for axes in figure.axes if axes.texts]
    if not panels:
        return
    FigureCanvasAgg(figure)
    figure.draw_without_rendering()
    for axes in panels:
        names = [text for text in axes.texts if isinstance(text, Annotation)]
        radius = MARKER_RADIUS * figure.dpi / 72
        places = [axes.transData.transform(name.xy) for name in names]
        taken = [Bbox([place - radius, place + radius]) for place in places]
        for label in [*names, *(text for text in axes.texts if text not in names)]:
            if isinstance(label, Annotation):
                label.set_visible(_place(label, axes, taken))
            else:
                label.set_visible(_is_free(label, axes, taken))
            if label.get_visible():
                taken.append(_box(label).padded(1))


def _box(label: Text) -> Bbox:
    """An annotation's own extent would include its leader line."""
    return Text.get_window_extent(label)


def _is_free(label: Text, axes: Axes, taken: list[Bbox]) -> bool:
    box = _box(label)
    return all(axes.bbox.contains(x, y) for x, y in box.corners()) and not box.count_overlaps(taken)


def _place(name: Annotation, axes: Axes, taken: list[Bbox]) -> bool:
    if not axes.bbox.contains(*axes.transData.transform(name.xy)):
        return False
    for distance in DISTANCES:
        for x, y in SIDES:
            name.set(position=(x * distance, y * distance), ha=ACROSS[x], va=UP[y])
            if not _is_free(name, axes, taken):
                continue
            if distance > DISTANCES[0]:
                line = {"arrowstyle": "-", "linewidth": 0.5, "shrinkA": 0, "shrinkB": MARKER_RADIUS}
                leader = axes.annotate(
                    "", name.xy, name.xyann, textcoords="offset points", arrowprops=line
                )
                leader.set_in_layout(False)
            return True
    return False
