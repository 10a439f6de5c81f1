"""Water oscillates in the bowl z = h₀(r² − 1): W. C. Thacker (1981), J. Fluid Mech. 107."""

from collections.abc import Iterator

import numpy as np
from matplotlib.figure import Figure

from .lab import CARTESIAN, GRAVITY, WALLS, Lab, Measure, centres, l1_error

CENTRAL_DEPTH = 0.1
PERIODS = 3


def bowl(lab: Lab, figure: Figure) -> Iterator[Measure]:
    """After whole periods, the exact solution is the initial state."""
    x = centres(-2, 2, 200)
    squared_radius = x**2 + x[:, None] ** 2
    bed = CENTRAL_DEPTH * (squared_radius - 1)
    # The radial case starts at rest, with the usual parameter r₀ = 0.8 m.
    ratio = 1 / 0.8
    radial = CENTRAL_DEPTH * (ratio - 1 - squared_radius * (ratio**2 - 1))
    # In the planar case, a disc of water circles the centre at this distance.
    offset = 0.5
    planar = offset * CENTRAL_DEPTH * (2 * x - offset)
    frequency = np.sqrt(2 * GRAVITY * CENTRAL_DEPTH)
    cases = [
        ("radial", radial, 0, 2 * frequency, 0.04),
        ("planar", planar, offset * frequency, frequency, 0.12),
    ]
    for axes, (name, surface, speed, omega, limit) in zip(
        figure.subplots(1, 2), cases, strict=True
    ):
        run = lab.run(
            {
                **CARTESIAN,
                **WALLS,
                "grid.file": lab.grid(x, x, bed),
                "initial.surface": lab.grid(x, x, surface),
                "initial.north_velocity": lab.grid(x, x, speed),
                "model.manning": 0,
                "model.dry_depth": 1e-5,
                "time.seconds": PERIODS * 2 * np.pi / omega,
            }
        )
        exact = np.maximum(surface - bed, 0)
        yield Measure(f"{name}, L1 error of the depth", l1_error(run.depth(), exact), limit, ".1%")
        row = len(x) // 2
        axes.fill_between(x, -0.11, bed[row], color="0.85")
        axes.plot(x, np.where(exact > 0, surface, np.nan)[row], "k--", label="exact")
        axes.plot(x, np.where(run.depth() > 1e-4, run["ssh"], np.nan)[row], label="miniapp")
        axes.set(title=f"{name}, after three periods", xlabel="x (m)", ylabel="height (m)")
        axes.set(xlim=(-1.7, 1.7), ylim=(-0.11, 0.15))
        axes.legend()
