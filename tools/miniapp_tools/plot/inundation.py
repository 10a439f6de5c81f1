"""Maps of the flooded land, one for each grid of the nonlinear model."""

from collections.abc import Iterator, Sequence

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LightSource, ListedColormap, Normalize
from matplotlib.figure import Figure

from .files import Array, DataFile, Variable
from .maps import extent_of, figure_of, map_axes, moment
from .nests import mark_points, nests_within, outline_nests, prefixes_of

SEA = ListedColormap(colormaps["Blues"](np.linspace(0.12, 1, 256)))
FLOOD = ListedColormap(colormaps["YlOrRd"](np.linspace(0.15, 1, 256)))
# These are on the inundation maps, or show the last moment only.
MAPPED = ("ssh", "ssh_max", "arrival_time", "bed", "depth", "flow_depth_max")
VELOCITIES = ("east_velocity", "north_velocity")


def mapped_variables(file: DataFile) -> set[str]:
    """The variables that need no map of their own."""
    return {prefix + name for prefix in prefixes_of(file) for name in (*MAPPED, *VELOCITIES)}


def inundation_figures(file: DataFile) -> Iterator[tuple[str, Figure]]:
    for prefix in prefixes_of(file):
        yield f"{prefix}inundation", inundation_map(file, prefix)


def inundation_map(file: DataFile, prefix: str) -> Figure:
    """Each place is drawn from the finest grid that has it."""
    bed = file[f"{prefix}bed"]
    where = f" in the nest {prefix[:-1]}" if prefix else ""
    axes = map_axes(bed, f"Highest water and flooded land{where}\n{moment(file)}")
    layers = {each: _layers(file, each) for each in [prefix, *nests_within(file, bed)]}
    _, crests, depths = zip(*layers.values(), strict=True)
    sea = ScalarMappable(_scale(crests, file[f"{prefix}ssh_max"]), SEA)
    flood = ScalarMappable(_scale(depths, file[f"{prefix}flow_depth_max"]), FLOOD)
    for each, (ground, crest, depth) in layers.items():
        picture = _shaded(ground)
        for values, colours in ((crest, sea), (depth, flood)):
            picture[np.isfinite(values)] = colours.to_rgba(values[np.isfinite(values)])
        extent = extent_of(file[f"{each}bed"])
        axes.imshow(picture, aspect="auto", origin="lower", extent=extent, interpolation="nearest")
    # The coordinates of a small nest have many digits.
    figure_of(axes).set_figwidth(figure_of(axes).get_figwidth() + 0.7)
    axes.ticklabel_format(useOffset=False)
    axes.locator_params(nbins=6)
    _add_scale(axes, flood, 0.53, "flow depth on land (m)")
    _add_scale(axes, sea, 0, "highest level at sea (m)")
    outline_nests(axes, file, bed)
    mark_points(axes, file)
    return figure_of(axes)


def _layers(file: DataFile, prefix: str) -> tuple[Array, Array, Array]:
    """The ground, the highest level at sea, and the greatest flow depth on land."""
    ground, depth, crest, flow_depth = (
        file[prefix + name].read_thinned() for name in ("bed", "depth", "ssh_max", "flow_depth_max")
    )
    is_land = np.isnan(depth)
    return ground, np.where(is_land, np.nan, crest), np.where(is_land, flow_depth, np.nan)


def _scale(fields: Sequence[Array], variable: Variable) -> Normalize:
    if variable.colour_range:
        return Normalize(*variable.colour_range)
    finite = np.concatenate([field[np.isfinite(field)] for field in fields])
    low, high = np.percentile(finite, [0, 99.8]) if finite.size else (0, 1)
    return Normalize(low, high if high > low else low + 1)


def _shaded(ground: Array) -> Array:
    """Grey relief, lit from the north-west. Rows run from the south, so the light is mirrored."""
    light = np.full(ground.shape, 0.7)
    if min(ground.shape) > 1:
        slope = np.percentile(np.hypot(*np.gradient(ground)), 90)
        light = LightSource(225, 45).hillshade(ground, vert_exag=0.5 / slope if slope else 1)
    picture: Array = colormaps["gray"](0.55 + 0.4 * light)
    return picture


def _add_scale(axes: Axes, colours: ScalarMappable, bottom: float, label: str) -> None:
    bar = axes.inset_axes((1.03, bottom, 0.035, 0.47))
    figure_of(axes).colorbar(colours, bar, extend="max").set_label(label, fontsize="small")
