"""A dam holding 1 m of water breaks onto a dry bed (Ritter, 1892) or a wet one (Stoker, 1957)."""

from collections.abc import Iterator

import numpy as np
from matplotlib.figure import Figure

from .lab import CARTESIAN, GRAVITY, WALLS, Array, Lab, Measure, centres, l1_error

SECONDS = 6


def exact_depth(x: Array, downstream: float) -> Array:
    """A rarefaction leads to a plateau, which ends in a bore."""
    celerity = np.sqrt(GRAVITY)
    fan = np.clip((2 * celerity - x / SECONDS) / (3 * celerity), 0, 1) ** 2
    if downstream == 0:
        return np.array(fan)
    # On the plateau, the flow behind the rarefaction equals that behind the bore.
    depths = np.linspace(downstream, 1, 10_000)
    behind_fan = 2 * (celerity - np.sqrt(GRAVITY * depths))
    behind_bore = (depths - downstream) * np.sqrt(GRAVITY / 2 * (1 / depths + 1 / downstream))
    plateau = np.interp(0, behind_bore - behind_fan, depths)
    bore_speed = plateau * np.interp(plateau, depths, behind_fan) / (plateau - downstream)
    return np.where(x < bore_speed * SECONDS, np.maximum(fan, plateau), downstream)


def ritter_and_stoker(lab: Lab, figure: Figure) -> Iterator[Measure]:
    x, y = centres(-50, 50, 1000), centres(0, 0.3, 3)
    cases = [("Ritter", 0.0), ("Stoker", 0.1)]
    for axes, (name, downstream) in zip(figure.subplots(1, 2), cases, strict=True):
        run = lab.run(
            {
                **CARTESIAN,
                **WALLS,
                "grid.file": lab.grid(x, y, 0),
                "initial.surface": lab.grid(x, y, np.where(x < 0, 1, downstream)),
                "model.manning": 0,
                "model.dry_depth": 1e-4,
                "time.seconds": SECONDS,
            }
        )
        depth, exact = run.depth()[1], exact_depth(x, downstream)
        yield Measure(f"{name}, L1 error of the depth", l1_error(depth, exact), 0.01, ".2%")
        axes.plot(x, depth, label="miniapp")
        axes.plot(x, exact, "k--", label="exact")
        axes.set(title=f"{name}, after {SECONDS} s", xlabel="x (m)", ylabel="depth (m)")
        axes.legend()
