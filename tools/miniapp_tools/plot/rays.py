"""Profiles and spectra of radiances, and their Jacobian."""

from collections.abc import Iterator

import numpy as np
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from numpy.typing import NDArray

from ..style import new_figure
from .curves import draw_family, evenly, spans_decades
from .files import Array, DataFile, Variable

QUANTITIES = ("radiance", "brightness_temperature", "transmittance")
MOST_CURVES = 64
MOST_RAYS = 2000
LOWEST_LIMB_KM = 0.5


def ray_figures(file: DataFile) -> Iterator[tuple[str, Figure]]:
    if "radiance" not in file:
        return
    rays, channels = (len(axis.centres) for axis in file["radiance"].axes)
    if rays > 1:
        yield "profiles", profiles(file)
    if channels > 1 or rays == 1:
        yield "spectra", spectra(file)
    if "jacobian" in file:
        yield "jacobian", jacobian(file["jacobian"])


def _quantities(file: DataFile) -> list[Variable]:
    return [file[name] for name in QUANTITIES if name in file]


def _positions(file: DataFile) -> tuple[Array, str, bool]:
    """What tells the rays apart, its label, and whether they scan the limb."""
    tangent = file["tangent_altitude"]
    heights = tangent.read()
    if np.ptp(heights) > LOWEST_LIMB_KM and np.median(heights) > LOWEST_LIMB_KM:
        return heights, tangent.label, True
    return tangent.axes[0].centres, "ray", False


def scans_in(heights: Array) -> list[NDArray[np.intp]]:
    """A limb scan ends where the next ray goes back."""
    steps = np.diff(heights)
    direction = np.sign(np.median(steps))
    return np.split(np.arange(len(heights)), np.flatnonzero(steps * direction < 0) + 1)


def profiles(file: DataFile) -> Figure:
    positions, label, is_limb = _positions(file)
    channel = file["radiance"].axes[1]
    channels = evenly(len(channel.centres), MOST_CURVES)
    scans = scans_in(positions) if is_limb else [np.arange(len(positions))]
    shown = [scans[k] for k in evenly(len(scans), max(1, 16 // len(channels)))]
    shown = [scan[evenly(len(scan), MOST_RAYS)] for scan in shown]

    quantities = _quantities(file)
    figure = new_figure(1.5 + 4 * len(quantities), 5)
    panels = figure.subplots(1, len(quantities), sharey=is_limb)
    for axes, quantity in zip(panels, quantities, strict=True):
        values = [quantity.read(scan)[:, channels] for scan in shown]
        curves = [
            (column, positions[scan]) if is_limb else (positions[scan], column)
            for scan, block in zip(shown, values, strict=True)
            for column in block.T
        ]
        scale = draw_family(axes, curves, np.tile(channel.centres[channels], len(shown)))
        value_axis, position_axis = ("x", "y") if is_limb else ("y", "x")
        axes.set(**{f"{value_axis}label": quantity.label, f"{position_axis}label": label})
        axes.locator_params(position_axis, integer=not is_limb)
        if quantity.name == "radiance" and spans_decades(np.concatenate(values)):
            axes.set(**{f"{value_axis}scale": "log"})
        if is_limb:
            axes.label_outer()
    figure.suptitle(f"{len(shown)} of {len(scans)} limb scan(s)" if is_limb else "Each ray")
    figure.colorbar(scale, ax=panels, label=channel.label)
    return figure


def spectra(file: DataFile) -> Figure:
    positions, label, _ = _positions(file)
    rays = np.sort(np.argsort(positions, kind="stable")[evenly(len(positions), 16)])
    channel = file["radiance"].axes[1]
    order = np.argsort(channel.centres)

    quantities = _quantities(file)
    figure = new_figure(1.5 + 4 * len(quantities), 4.5)
    panels = figure.subplots(1, len(quantities))
    for axes, quantity in zip(panels, quantities, strict=True):
        values = quantity.read(rays)[:, order]
        scale = draw_family(
            axes, [(channel.centres[order], row) for row in values], positions[rays]
        )
        axes.set(xlabel=channel.label, ylabel=quantity.label)
        if quantity.name == "radiance" and spans_decades(values):
            axes.set_yscale("log", nonpositive="mask")
    figure.suptitle(f"Spectra of {len(rays)} of {len(positions)} ray(s)")
    figure.colorbar(scale, ax=panels, label=label)
    return figure


def jacobian(variable: Variable) -> Figure:
    """The elements have different units, so each column is scaled by itself."""
    values = np.nan_to_num(variable.read_thinned())
    scaled = values / np.maximum(np.abs(values).max(axis=0), np.finfo(float).tiny)
    rows, columns = variable.axes
    extent = (-0.5, len(columns.centres) - 0.5, -0.5, len(rows.centres) - 0.5)
    figure = new_figure(7.5, 5.5)
    axes = figure.subplots()
    colours = Normalize(-1, 1)
    image = axes.imshow(scaled, "RdBu_r", colours, aspect="auto", origin="lower", extent=extent)
    axes.set(title=variable.description, xlabel=columns.label, ylabel=rows.label)
    figure.colorbar(image, label="derivative, over the largest of its column")
    return figure
