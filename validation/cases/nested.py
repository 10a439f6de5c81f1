"""On three nested levels, a lake stays at rest, and small waves gain no energy."""

from collections.abc import Iterator, Sequence

import h5py  # type: ignore[import-untyped]
import numpy as np
from matplotlib.figure import Figure

from .lab import CARTESIAN, GRAVITY, WALLS, Array, Lab, Measure, Run, centres

WIDTH, HEIGHT = 72e3, 60e3
NESTS: list[dict[str, object]] = [
    {"name": "middle", "x": [20e3, 50e3], "y": [16e3, 44e3]},
    {"name": "inner", "x": [30e3, 40e3], "y": [24e3, 34e3], "parent": "middle"},
]
PREFIXES = ("", "middle_", "inner_")
COUPLINGS = ("one-way", "two-way")
METRES_IN_DEGREE = 111_200


def cells_of(size: float) -> tuple[Array, Array]:
    return centres(0, WIDTH, round(WIDTH / size)), centres(0, HEIGHT, round(HEIGHT / size))


def rough_bed(x: Array, y: Array) -> Array:
    """A seeded sum of ripples, from the width of the basin down to that of the finest cells."""
    random = np.random.default_rng(17)
    bed = np.full((len(y), len(x)), -30.0)
    for scale in 1.35 ** np.arange(14):
        a, b, phase = random.normal(size=3)
        bed += (
            25 * np.sin(2 * np.pi * (scale * (a * x + b * y[:, None]) / 60e3 + phase)) / scale**0.6
        )
    return bed


def archipelago(lab: Lab) -> dict[str, object]:
    coarse, fine = (lab.grid(x, y, rough_bed(x, y)) for x, y in map(cells_of, (2e3, 2e3 / 9)))
    return {**CARTESIAN, "grid.file": coarse, "nests": [nest | {"file": fine} for nest in NESTS]}


def lake_at_rest(lab: Lab, _: Figure) -> Iterator[Measure]:
    """Every cell is computed, with friction, a tide and open sides."""
    keys = archipelago(lab) | {
        "model.sea_level": 0.75,
        "results.maps": ["speed_max"],
        "sweep.skip_still": False,
        "time.seconds": 30_000,
    }
    for coupling in COUPLINGS:
        run = lab.run(keys | {"model.nesting": coupling})
        speed = max(np.nanmax(run[f"{prefix}speed_max"]) for prefix in PREFIXES)
        change = max(np.nanmax(np.abs(run[f"{prefix}ssh"] - 0.75)) for prefix in PREFIXES)
        yield Measure(f"{coupling}: greatest speed on any level (m/s)", speed, 0, "g")
        yield Measure(f"{coupling}: change of level (m)", change, 0, "g")


def energy_in(file: h5py.File, prefixes: Sequence[str]) -> list[float]:
    """Each grid's sum of (½gη² + ½h·|u|²)·A, over the sea that the next grid does not cover."""
    in_degrees = "lon" in file
    x_name, y_name = ("lon_edge", "lat_edge") if in_degrees else ("x_edge", "y_edge")
    energies = []
    for prefix, finer in zip(prefixes, [*prefixes[1:], None], strict=True):
        names = (x_name, y_name, "ssh", "depth", "east_velocity", "north_velocity")
        x, y, level, depth, u, v = (file[prefix + name][...] for name in names)
        areas = np.outer(np.diff(y), np.diff(x))
        x, y = (x[1:] + x[:-1]) / 2, (y[1:] + y[:-1]) / 2
        if in_degrees:
            areas *= METRES_IN_DEGREE**2 * np.cos(np.radians(y))[:, None]
        if finer:
            columns, rows = (file[finer + name][...][[0, -1]] for name in (x_name, y_name))
            areas[np.ix_(np.digitize(y, rows) == 1, np.digitize(x, columns) == 1)] = 0
        energies.append(np.nansum(areas * (GRAVITY * level**2 + depth * (u**2 + v**2))) / 2)
    return energies


def energy_history(run: Run) -> tuple[Array, Array]:
    history = []
    for path in run.folder.glob("snapshot_*.h5"):
        with h5py.File(path) as file:
            history.append([file.attrs["time"] / 3600, *energy_in(file, PREFIXES)])
    table = np.array(sorted(history))
    return table[:, 0], table[:, 1:]


def growth(lab: Lab, figure: Figure, keys: dict[str, object], days: int) -> Iterator[Measure]:
    """Between walls and without friction, nothing hides an instability of small waves."""
    keys = keys | WALLS | {"model.manning": 0, "time.minutes": 24 * 60 * days}
    for axes, coupling in zip(figure.subplots(1, 2, sharey=True), COUPLINGS, strict=True):
        hours, energies = energy_history(lab.run(keys | {"model.nesting": coupling}))
        # The surface and the velocities are half a step apart, so single samples scatter.
        early, late = np.array_split(energies.sum(axis=1), 2)
        name = f"{coupling}: energy in the last {12 * days} hours against the first"
        yield Measure(name, late.mean() / early.mean() - 1)
        yield Measure(f"{coupling}: growth", max(late.mean() / early.mean() - 1, 0), 0)
        eighths = [part.mean() for part in np.array_split(energies.sum(axis=1), 8)]
        yield Measure(
            f"{coupling}: the last eighth against the lowest", eighths[-1] / min(eighths) - 1
        )
        axes.stackplot(hours, energies.T[::-1], labels=["inner", "middle", "outermost"])
        axes.set(title=coupling, xlabel="time (h)", xlim=(0, 24 * days))
    figure.axes[0].set_ylabel("energy for unit density (m⁵/s²)")
    figure.axes[1].legend(ncols=3)


def energy(lab: Lab, figure: Figure) -> Iterator[Measure]:
    """The basin's modes beat over more than a day, so this compares 48 hours with the next 48."""
    x, y = cells_of(1e3)
    hump = 0.003 * np.exp(-((x - 56e3) ** 2 + (y[:, None] - 30e3) ** 2) / 9e3**2)
    keys = archipelago(lab) | {"initial.surface": lab.grid(x, y, hump), "output.every": 97}
    yield from growth(lab, figure, keys, days=4)
