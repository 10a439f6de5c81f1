"""NTHMP benchmark 6: a solitary wave wraps around a cone.

The experiment is that of M. J. Briggs and others (1995), Pure Appl. Geophys. 144.
"""

from collections.abc import Iterator

import numpy as np
from matplotlib.figure import Figure

from .lab import CARTESIAN, GRAVITY, Array, Lab, Measure, Run, read_table

DEPTH = 0.32
SPACING = 0.05
CENTRE = 12.96, 13.80
GAUGES = {6: (9.36, 13.80), 9: (10.36, 13.80), 16: (12.96, 11.22), 22: (15.56, 13.80)}
# Each case has its H/d, the place of gauges 1 to 4, where its crest starts, and its files.
CASES = {
    "B": (0.096, 6.82, "run2b.txt", "ts2b.txt"),
    "C": (0.181, 7.56, "run2c.txt", "ts2cnew1.txt"),
}
BEHIND = 90


def run_tank(lab: Lab, height: float, crest: float) -> Run:
    x, y = np.linspace(-5, 25, 601), np.linspace(0, 27.6, 553)
    radius = np.hypot(x - CENTRE[0], y[:, None] - CENTRE[1])
    wave = height * DEPTH / np.cosh(np.sqrt(3 * height / 4) * (x - crest) / DEPTH) ** 2
    speed = 2 * (np.sqrt(GRAVITY * (DEPTH + wave)) - np.sqrt(GRAVITY * DEPTH))
    return lab.run(
        {
            **CARTESIAN,
            "grid.file": lab.grid(x, y, np.clip((3.6 - radius) / 4, 0, 0.625) - DEPTH),
            "initial.surface": lab.grid(x, y, wave),
            "initial.east_velocity": lab.grid(x, y, speed),
            "model.manning": 0.01,
            "model.dry_depth": 1e-4,
            "results.wet_depth": 1e-4,
            "pois.file": lab.points(GAUGES.values()),
            "pois.interval": 0.04,
            "time.seconds": 12,
        }
    )


def run_up_along(run: Run, degrees: Array) -> Array:
    """The highest flooded land along each ray from the centre. The wave comes from 270°."""
    angle, radius = np.radians(degrees)[:, None], np.arange(0, 3.6, SPACING / 4)
    columns = np.rint((CENTRE[0] + radius * np.sin(angle) - run["x"][0]) / SPACING).astype(int)
    rows = np.rint((CENTRE[1] - radius * np.cos(angle)) / SPACING).astype(int)
    return np.array(np.nan_to_num(run.flood()[rows, columns]).max(axis=1))


def run_up(lab: Lab, figure: Figure) -> Iterator[Measure]:
    figure.set_figheight(5)
    panels = figure.subplots(2, 5, width_ratios=[2, 1, 1, 1, 1])
    for (around, *row), (name, case) in zip(panels, CASES.items(), strict=True):
        height, crest, run_up_file, gauge_file = case
        run = run_tank(lab, height, crest)
        _, degrees, measured, _ = read_table(lab.data / "bp6" / run_up_file, 4).T
        errors = 100 * run_up_along(run, degrees) / measured - 1
        behind = np.abs(degrees - BEHIND).argmin()
        yield Measure(f"{name}: run-up behind, against {measured[behind]} cm", errors[behind], 0.2)
        yield Measure(f"{name}: mean error all round", np.abs(errors).mean(), form=".1%")
        circle = np.arange(0, 360, 2.5)
        around.plot(degrees, measured, "k.", label="data")
        around.plot(circle, 100 * run_up_along(run, circle), label="miniapp")
        around.set(title=f"case {name}", xlabel="direction (°)", ylabel="run-up (cm)")
        # The run starts when the crest passes gauges 1 to 4. The gauges have offsets.
        table = read_table(lab.data / "bp6" / gauge_file, 9)
        times = table[:, 0] - table[table[:, 1:5].mean(axis=1).argmax(), 0]
        heights = table[:, 5:] - table[:50, 5:].mean(axis=0)
        for axes, gauge, data, ours in zip(row, GAUGES, heights.T, run["poi_ssh"].T, strict=True):
            axes.plot(times, 100 * data, "k", linewidth=0.8)
            axes.plot(run["poi_time"], 100 * ours)
            axes.set(title=f"gauge {gauge} (cm)", xlabel="time (s)", xlim=(0, 12), ylim=(-6, 11))
    figure.axes[0].legend()
