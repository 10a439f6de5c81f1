"""Curves of a solver's convergence, and of any other list that runs in time."""

from collections.abc import Iterator

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ..style import literal, new_figure
from .curves import draw_family, evenly, spans_decades
from .files import DataFile, Variable

MOST_SOLVES = 100
MOST_POINTS = 100
MOST_IN_LEGEND = 10


def histories(file: DataFile) -> Iterator[tuple[str, Figure]]:
    if "residual_step" in file:
        yield "residual", residuals(file)
    for name, variable in file.variables.items():
        if _runs_in_time(variable) and variable.read().any():
            yield name, history(variable)
        elif _is_series_at_points(variable) and not name.startswith(("poi_", "nested_poi_")):
            yield name, series(variable)


def _runs_in_time(variable: Variable) -> bool:
    names = [axis.name for axis in variable.axes]
    return len(names) == 1 and (names[0] in ("step", "iteration") or names[0].endswith("time"))


def _is_series_at_points(variable: Variable) -> bool:
    names = [axis.name for axis in variable.axes]
    return len(names) == 2 and names[0].endswith("time") and variable.read().size > 0


def series(variable: Variable) -> Figure:
    """A curve for each point of a TimeSeries."""
    (times, points), values = variable.axes, variable.read()
    chosen = evenly(len(points.centres), MOST_POINTS)
    figure = new_figure(7.5, 4.5)
    axes = figure.subplots()
    curves = [(times.centres, values[:, k]) for k in chosen]
    scale = draw_family(axes, curves, points.centres[chosen])
    axes.set(title=variable.description, xlabel=times.label, ylabel=variable.label)
    if 0 < len(points.names) <= MOST_IN_LEGEND:
        axes.legend(axes.lines, map(literal, points.names))
    else:
        ticks = MaxNLocator(integer=True, min_n_ticks=1)
        figure.colorbar(scale, ax=axes, label=points.label, ticks=ticks)
    return figure


def residuals(file: DataFile) -> Figure:
    """A curve for each step's solve."""
    errors, steps, passes = (file[f"residual{part}"].read() for part in ("", "_step", "_pass"))
    solves = np.split(np.arange(len(steps)), np.flatnonzero(np.diff(steps)) + 1)
    solves = [solves[k] for k in evenly(len(solves), MOST_SOLVES)]

    figure = new_figure(7.5, 4.5)
    axes = figure.subplots()
    curves = [(passes[tests], errors[tests]) for tests in solves]
    scale = draw_family(axes, curves, steps[[tests[0] for tests in solves]])
    axes.set(title=file["residual"].description, xlabel="iteration", ylabel="residual")
    if spans_decades(errors):
        axes.set_yscale("log", nonpositive="mask")
    axes.locator_params("x", integer=True)
    figure.colorbar(scale, ax=axes, label="step", ticks=MaxNLocator(integer=True, min_n_ticks=1))
    return figure


def history(variable: Variable) -> Figure:
    axis, values = variable.axes[0], variable.read()
    figure = new_figure(7, 4.5)
    axes = figure.subplots()
    axes.plot(axis.centres, values, marker="o" if len(values) <= 50 else "")
    axes.set(title=variable.description, xlabel=axis.label, ylabel=variable.label)
    if spans_decades(values):
        axes.set_yscale("log", nonpositive="mask")
    elif values.min() >= 0:
        axes.set_ylim(0, 1.05 * values.max())
    axes.locator_params("x", integer=axis.units == "1")
    axes.grid()
    return figure
