"""On three nested levels, a lake stays at rest, and small waves gain no energy."""

from collections.abc import Iterator

import h5py  # type: ignore[import-untyped]
import numpy as np
from matplotlib.figure import Figure

from .lab import CARTESIAN, GRAVITY, WALLS, Array, Lab, Measure, Run, centres

WIDTH, HEIGHT = 72e3, 60e3
NESTS = [
    {"name": "middle", "x": [20e3, 50e3], "y": [16e3, 44e3]},
    {"name": "inner", "x": [30e3, 40e3], "y": [24e3, 34e3], "parent": "middle"},
]
PREFIXES = ("", "middle_", "inner_")
COUPLINGS = ("one-way", "two-way")
HOURS = 48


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


def energy_history(run: Run, prefix: str) -> tuple[Array, Array]:
    """The hours, and a grid's mean of ½gη² + ½h·|u|² over its sea."""
    history = []
    for path in run.folder.glob("snapshot_*.h5"):
        with h5py.File(path) as file:
            names = ("ssh", "depth", "east_velocity", "north_velocity")
            level, depth, u, v = (file[prefix + name][...] for name in names)
            energy = np.nanmean(GRAVITY * level**2 + depth * (u**2 + v**2)) / 2
            history.append((file.attrs["time"] / 3600, energy))
    hours, energies = np.array(sorted(history)).T
    return hours, energies


def energy(lab: Lab, figure: Figure) -> Iterator[Measure]:
    """A hump of 3 mm sloshes between walls without friction, so nothing hides an instability."""
    x, y = cells_of(1e3)
    hump = 0.003 * np.exp(-((x - 56e3) ** 2 + (y[:, None] - 30e3) ** 2) / 9e3**2)
    keys = archipelago(lab) | WALLS
    keys |= {"initial.surface": lab.grid(x, y, hump), "model.manning": 0, "output.every": 100}
    for axes, coupling in zip(figure.subplots(1, 2, sharey=True), COUPLINGS, strict=True):
        run = lab.run(keys | {"model.nesting": coupling, "time.minutes": 60 * HOURS})
        for prefix in PREFIXES:
            hours, energies = energy_history(run, prefix)
            name = prefix[:-1] or "outermost"
            axes.plot(hours, energies, label=name)
            # Waves come and go in a nest, so only its mean over many hours is steady.
            early, late = energies[hours < HOURS / 2].mean(), energies[hours > HOURS / 2].mean()
            growth = max(late / early - 1, 0)
            yield Measure(
                f"{coupling}, {name}: gain from the first day to the second", growth, 0.01
            )
        axes.set(title=coupling, xlabel="time (h)", ylim=(0, None))
    figure.axes[0].set_ylabel("energy for unit density (m³/s²)")
    figure.axes[0].legend()
