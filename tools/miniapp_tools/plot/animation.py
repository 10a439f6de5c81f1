"""An animation of the snapshots, as a GIF, which needs no video encoder."""

import io
from collections.abc import Iterator, Sequence
from pathlib import Path

from matplotlib.figure import Figure
from PIL import Image

from .curves import evenly
from .files import DataFile, Variable, read_file
from .maps import colouring_for, figure_of, map_axes, moment, paint, values_to_show
from .slices import Plane, draw_slices, values_in
from .view import View

MOST_FRAMES = 150
FRAMES_FOR_COLOURS = 8
MILLISECONDS_A_FRAME = 120


def animate(
    variable: Variable, snapshots: Sequence[Path], target: Path, planes: Sequence[Plane], view: View
) -> None:
    chosen = [view.of(read_file(snapshots[k])) for k in evenly(len(snapshots), MOST_FRAMES)]
    first, *others = (
        _sliced_frames(variable, chosen, planes)
        if variable.is_volume
        else _frames(variable, chosen)
    )
    first.save(target, save_all=True, append_images=others, duration=MILLISECONDS_A_FRAME, loop=0)


def _frames(variable: Variable, snapshots: Sequence[DataFile]) -> Iterator[Image.Image]:
    """All share one colour scale."""
    samples = [
        values_to_show(snapshots[k], variable.name)
        for k in evenly(len(snapshots), FRAMES_FOR_COLOURS)
    ]
    axes = map_axes(variable, variable.description)
    image = paint(axes, variable, samples[0], colouring_for(samples, variable.colour_range))
    for file in snapshots:
        image.set_data(values_to_show(file, variable.name))
        axes.set_title(f"{variable.description}\n{moment(file)}")
        yield _picture(figure_of(axes))


def _sliced_frames(
    volume: Variable, snapshots: Sequence[DataFile], planes: Sequence[Plane]
) -> Iterator[Image.Image]:
    samples = [
        values_in(snapshots[k][volume.name], planes)
        for k in evenly(len(snapshots), FRAMES_FOR_COLOURS)
    ]
    colouring = colouring_for(
        [values for sample in samples for values in sample], volume.colour_range
    )
    figure, images = draw_slices(volume, planes, samples[0], colouring)
    for file in snapshots:
        for image, values in zip(images, values_in(file[volume.name], planes), strict=True):
            image.set_data(values)
        figure.suptitle(f"{volume.description}\n{moment(file)}")
        yield _picture(figure)


def _picture(figure: Figure) -> Image.Image:
    pixels = io.BytesIO()
    figure.savefig(pixels, format="tiff")
    # The first frame's layout stays, so that the map does not jump.
    figure.set_layout_engine("none")
    return Image.open(pixels).convert("RGB").quantize(method=Image.Quantize.MAXCOVERAGE)
