"""Slices through a 3-D field, side by side and on one colour scale."""

import argparse
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.figure import Figure
from matplotlib.image import AxesImage

from ..errors import InputError
from ..style import new_figure
from .files import Array, DataFile, Variable, label_of
from .maps import GREATEST_ASPECT, NO_VALUE, Colouring, colouring_for, extent_of, moment

PANEL_INCHES = 4.2


@dataclass(frozen=True)
class Plane:
    """Where an axis has a given coordinate."""

    axis: str
    position: float

    @classmethod
    def parse(cls, text: str) -> "Plane":
        axis, _, position = text.partition("=")
        try:
            return cls(axis.strip(), float(position))
        except ValueError:
            raise argparse.ArgumentTypeError(f"'{text}' is not of the form z=1.5") from None


@dataclass(frozen=True)
class Slice:
    title: str
    variable: Variable


def slices_of(volume: Variable, planes: Sequence[Plane]) -> list[Slice]:
    """The layers of cells nearest to the planes or, without any, the three middle ones."""
    if planes:
        return [_layer(volume, *_locate(volume, plane)) for plane in planes]
    return [_layer(volume, k, len(axis.centres) // 2) for k, axis in enumerate(volume.axes)]


def require_planes(file: DataFile, planes: Sequence[Plane]) -> None:
    """Refuses planes that miss a field, before anything is drawn."""
    volumes = [variable for variable in file.variables.values() if variable.is_volume]
    if planes and not volumes:
        raise InputError("--slice needs a 3-D field, and the run has none")
    for volume in volumes:
        slices_of(volume, planes)


def slice_maps(file: DataFile, planes: Sequence[Plane] = ()) -> Iterator[tuple[str, Figure]]:
    for variable in file.variables.values():
        if variable.is_volume:
            values = values_in(variable, planes)
            figure, _ = draw_slices(
                variable, planes, values, colouring_for(values, variable.colour_range)
            )
            figure.suptitle(f"{variable.description}\n{moment(file)}")
            yield variable.name, figure


def values_in(volume: Variable, planes: Sequence[Plane]) -> list[Array]:
    return [each.variable.read_thinned() for each in slices_of(volume, planes)]


def draw_slices(
    volume: Variable, planes: Sequence[Plane], values: Sequence[Array], colouring: Colouring
) -> tuple[Figure, list[AxesImage]]:
    slices = slices_of(volume, planes)
    extents = [extent_of(each.variable) for each in slices]
    sides = np.array([(abs(right - left), abs(top - low)) for left, right, low, top in extents])
    # All panels have one scale, unless a side would then be too short to read.
    inches = PANEL_INCHES * np.maximum(sides / sides.max(), 1 / GREATEST_ASPECT)
    figure = new_figure(inches[:, 0].sum() + 0.8 * len(slices) + 1.4, inches[:, 1].max() + 1.6)
    panels = figure.subplots(ncols=len(slices), squeeze=False, width_ratios=inches[:, 0])[0]
    images = []
    for k, axes in enumerate(panels):
        up, across = slices[k].variable.axes
        axes.set(box_aspect=inches[k, 1] / inches[k, 0], facecolor=NO_VALUE)
        axes.set(title=slices[k].title, xlabel=across.label, ylabel=up.label)
        images.append(
            axes.imshow(values[k], *colouring, aspect="auto", origin="lower", extent=extents[k])
        )
    figure.colorbar(images[0], ax=panels, label=volume.label)
    return figure, images


def _locate(volume: Variable, plane: Plane) -> tuple[int, int]:
    names = [axis.name for axis in volume.axes]
    if plane.axis not in names:
        raise InputError(f"{volume.name} has no axis '{plane.axis}', only {', '.join(names)}")
    axis = volume.axes[names.index(plane.axis)]
    low, high = sorted(axis.ends or (-math.inf, math.inf))
    slack = 1e-9 * (high - low)
    if not low - slack <= plane.position <= high + slack:
        raise InputError(
            f"{plane.axis} = {plane.position:g} is beyond the mesh, which spans {low:g} to {high:g}"
        )
    return names.index(plane.axis), int(np.abs(axis.centres - plane.position).argmin())


def _layer(volume: Variable, dimension: int, index: int) -> Slice:
    axis = volume.axes[dimension]
    title = label_of(f"{axis.name} = {axis.centres[index]:.6g}", axis.units)
    return Slice(title, volume.layer(dimension, index))
