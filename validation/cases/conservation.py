"""A lake stays at rest, and a closed basin keeps its water."""

from collections.abc import Iterator

import numpy as np
from matplotlib.figure import Figure

from .lab import WALLS, Array, Lab, Measure

LON, LAT = np.linspace(140, 140.09, 91), np.linspace(38, 38.07, 71)


def rough_islands() -> Array:
    shape = np.cos(200 * LON) * np.sin(230 * LAT[:, None])
    return np.array(30 * shape - 10 + np.random.default_rng(1).uniform(-5, 5, shape.shape))


def lake_at_rest(lab: Lab, _: Figure) -> Iterator[Measure]:
    """Every cell is computed, with rotation, friction, a tide and open sides."""
    run = lab.run(
        {
            "grid.file": lab.grid(LON, LAT, rough_islands()),
            "model.coriolis": True,
            "model.sea_level": 0.75,
            "results.maps": ["speed_max"],
            "sweep.skip_still": False,
            "time.step": 1,
            "time.seconds": 5000,
        }
    )
    yield Measure("greatest speed in 5000 steps (m/s)", np.nanmax(run["speed_max"]), 0, "g")
    yield Measure("change of level (m)", np.nanmax(np.abs(run["ssh"] - 0.75)), 0, "g")


def volume(lab: Lab, _: Figure) -> Iterator[Measure]:
    """A hump of 5 m floods the islands."""
    hump = 5 * np.exp(-((LON - 140.04) ** 2 + (LAT[:, None] - 38.03) ** 2) / 0.015**2)
    keys = {
        "grid.file": lab.grid(LON, LAT, rough_islands()),
        "initial.surface": lab.grid(LON, LAT, hump),
        "model.coriolis": True,
        "time.seconds": 3000,
    }
    for name, sides in ("between walls", WALLS), ("with the outflow through open sides", {}):
        error = lab.run(keys | sides).results["volume_error"]
        yield Measure(f"change of volume {name}", error, 1e-6, ".0e")
