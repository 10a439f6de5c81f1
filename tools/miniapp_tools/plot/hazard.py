"""A set of tsunami scenarios: their envelope, hazard maps and exceedance curves."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from matplotlib.figure import Figure

from ..style import literal, new_figure
from .files import DataFile, Variable
from .inundation import inundation_map
from .nests import largest_first, names_of, prefixes_of
from .tsunami import tsunami_map

MOST_CURVES = 10


def is_scenario_set(file: DataFile) -> bool:
    return "scenario_failed" in file


def hazard_figures(file: DataFile, interval: float | None) -> Iterator[tuple[str, Figure]]:
    """`interval` is the minutes between the contours of the earliest arrival."""
    failed = file["scenario_failed"].read()
    count = f"{(failed == 0).sum()}" + (f" of {len(failed)}" if failed.any() else "")
    yield from _maps(file, "envelope", f"Envelope of {count} scenarios", interval)
    if "ssh_max_hazard" in file:
        for k, period in enumerate(file["ssh_max_hazard"].axes[0].centres):
            title = f"Exceeded once in {period:g} years, from {count} scenarios"
            yield from _maps(_at_return_period(file, k), f"hazard_{period:g}", title, 0)
    if "poi_exceedance_rate" in file:
        yield "hazard_curves", hazard_curves(file["poi_exceedance_rate"], file["poi_ssh_max"])


def _maps(
    file: DataFile, name: str, title: str, interval: float | None
) -> Iterator[tuple[str, Figure]]:
    figures = {prefix + name: inundation_map(file, prefix) for prefix in prefixes_of(file)}
    if "ssh_max" in file and "bed" not in file:
        figures[name] = tsunami_map(file, interval)
    for key, figure in figures.items():
        figure.axes[0].set_title(title)
        yield key, figure


def _at_return_period(file: DataFile, index: int) -> DataFile:
    """The file, with the hazard in place of each envelope that has one."""
    layers = {
        name.removesuffix("_hazard"): variable.layer(0, index)
        for name, variable in file.variables.items()
        if name.endswith("_max_hazard")
    }
    return replace(file, variables=file.variables | layers)


def hazard_curves(rates: Variable, crests: Variable) -> Figure:
    names, table = names_of(crests), rates.read()
    chosen = largest_first(crests)[:MOST_CURVES]
    figure = new_figure(7.5, 4.5)
    axes = figure.subplots()
    for k in chosen:
        shown = np.where(table[:, k] > 0, table[:, k], np.nan)
        axes.plot(rates.axes[0].centres, shown, ".-")
    which = f"the {len(chosen)} of {len(names)} points with the highest waves"
    axes.set_title(f"Hazard curves at {which if len(chosen) < len(names) else 'the points'}")
    axes.set(xscale="log", xlabel="crest (m)", ylabel="annual rate of exceedance")
    if table.any():
        axes.set_yscale("log")
    axes.xaxis.set_major_formatter("{x:g}")
    axes.grid(which="both")
    figure.legend(axes.lines, [literal(names[k]) for k in chosen], loc="outside right upper")
    return figure
