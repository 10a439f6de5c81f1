"""NTHMP benchmarks 1 and 4: a solitary wave runs up a plane beach.

The solution and the experiments are those of C. E. Synolakis (1987), J. Fluid Mech. 185. Lengths
are in units of the offshore depth d, and times in √(d/g). The sea lies at positive x.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .lab import CARTESIAN, GRAVITY, WALLS, Array, Lab, Measure, centres, read_table

TOE = 19.85
PROFILE_INTERVAL = 5
# This n is fitted to the two laboratory run-ups.
FITTED_MANNING = 0.008


@dataclass
class Beach:
    run_up: float
    x: Array
    profiles: Array

    def draw(self, axes: Axes, time: int, data: Array, style: str) -> None:
        axes.fill_between(self.x, -1, -self.x / TOE, color="0.85")
        axes.plot(*data.T, style, markersize=2, label="data")
        axes.plot(self.x, self.profiles[time // PROFILE_INTERVAL], label="miniapp")
        axes.set(title=f"t = {time} √(d/g)", xlabel="x/d")


def run_beach(lab: Lab, height: float, depth: float, spacing: float, manning: float) -> Beach:
    x, y = centres(-15, 100, round(115 / spacing)), centres(0, 3 * spacing, 3)
    steepness = np.sqrt(3 * height / 4)
    crest = TOE + np.arccosh(np.sqrt(20)) / steepness
    wave = height / np.cosh(steepness * (x - crest)) ** 2
    unit_time = np.sqrt(depth / GRAVITY)
    gauges = x[x < 20]

    def grid(values: Array) -> str:
        return lab.grid(depth * x, depth * y, values)

    run = lab.run(
        {
            **CARTESIAN,
            **WALLS,
            "boundary.east": "open",
            "grid.file": grid(-depth * np.minimum(x / TOE, 1)),
            "initial.surface": grid(depth * wave),
            "initial.east_velocity": grid(-wave * depth / unit_time),
            "model.manning": manning,
            "model.dry_depth": 1e-4,
            "results.wet_depth": 1e-4,
            "pois.file": lab.points((depth * place, depth * y[1]) for place in gauges),
            "pois.interval": PROFILE_INTERVAL * unit_time,
            "time.seconds": 80 * unit_time,
        }
    )
    return Beach(run.results["run_up"] / depth, gauges, run["poi_ssh"] / depth)


def analytic(lab: Lab, figure: Figure) -> Iterator[Measure]:
    beach = run_beach(lab, height=0.019, depth=1, spacing=0.025, manning=0)
    yield Measure("run-up, against 0.0909 d", beach.run_up / 0.0909 - 1, 0.05)
    table = read_table(lab.data / "bp1" / "canonical_profiles.txt", 9)
    exact = dict(zip(range(35, 75, 5), table.T[1:], strict=True))
    errors = []
    for time, profile in exact.items():
        ours = np.interp(table[:, 0], beach.x, beach.profiles[time // PROFILE_INTERVAL])
        span = np.nanmax(profile) - np.nanmin(profile)
        errors.append(np.sqrt(np.nanmean((ours - profile) ** 2)) / span)
    yield Measure("worst of eight profiles, RMS error over its range", max(errors), form=".1%")
    for axes, time in zip(figure.subplots(1, 4, sharey=True), (40, 50, 60, 70), strict=True):
        beach.draw(axes, time, np.column_stack([table[:, 0], exact[time]]), "k--")
        axes.set(xlim=(-3, 20), ylim=(-0.04, 0.1))
    figure.axes[0].set_ylabel("η/d")
    figure.axes[0].legend()


def laboratory(lab: Lab, figure: Figure) -> Iterator[Measure]:
    figure.set_figheight(5.5)
    cases = [
        ("unbroken", 0.0185, 0.30, 0.0758, 0.05, (30, 40, 50, 60), (-3, -0.03, 0.09)),
        ("broken", 0.3, 0.15, 0.551, 0.10, (15, 20, 25, 30), (-12, -0.1, 0.55)),
    ]
    for row, case in zip(figure.subplots(2, 4, sharey="row"), cases, strict=True):
        name, height, depth, measured, limit, times, (left, bottom, top) = case
        beach = run_beach(lab, height, depth, 0.05, FITTED_MANNING)
        yield Measure(f"{name}: run-up, against {measured} d", beach.run_up / measured - 1, limit)
        frictionless = run_beach(lab, height, depth, 0.05, 0)
        yield Measure(f"{name}: the same without friction", frictionless.run_up / measured - 1)
        for axes, time in zip(row, times, strict=True):
            file = lab.data / "bp4" / f"Case{str(height).replace('.', '_')}.t={time}"
            beach.draw(axes, time, read_table(file, 2), "k.")
            axes.set(xlim=(left, 20), ylim=(bottom, top))
        row[0].set_ylabel(f"η/d, {name}")
    figure.axes[0].legend()
