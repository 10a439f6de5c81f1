"""The tsunami of 11 March 2011 at offshore gauges, from the example's source, untuned."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from .lab import Array, Lab, Measure, read_table

EXAMPLE = Path(__file__).resolve().parents[2] / "examples" / "tohoku"
MINUTES = 180
NEAR = {
    "gauge_801": (141.684, 38.233),
    "gauge_803": (141.894, 38.858),
    "gauge_804": (142.187, 39.627),
    "gauge_202": (141.424, 40.925),
}
FAR = {
    "21418_notide": (148.69, 38.71),
    "21401_notide": (152.58, 42.62),
    "21413_notide": (152.12, 30.52),
    "21419_notide": (155.74, 44.46),
}
# Until then, in seconds, the gauges record the ground's shaking.
SHAKING = 600
# Each gauge's first crest is its highest. Ours is sought up to so many seconds after it.
FIRST_WAVE = 900


def read_gauge(path: Path) -> tuple[Array, Array]:
    """Some files run backward, and some repeat a time."""
    table = read_table(path, 2)
    times = np.unique(table[(table[:, 0] > SHAKING) & (table[:, 0] <= 60 * MINUTES), 0])
    return times, np.array([table[table[:, 0] == time, 1].mean() for time in times])


def gauges(lab: Lab, figure: Figure) -> Iterator[Measure]:
    figure.set_figheight(5)
    folder = lab.data / "tohoku"
    grids = (folder / "etopo1min139E147E34N41N.asc", NEAR), (EXAMPLE / "etopo5_10min.grd", FAR)
    for row, (relief, points) in zip(figure.subplots(2, 4, sharex=True), grids, strict=True):
        run = lab.run(
            {
                "grid.file": str(relief),
                "source.file": str(EXAMPLE / "ucsb.flt"),
                "model.coriolis": True,
                "pois.file": lab.points(points.values()),
                "pois.interval": 30,
                "time.minutes": MINUTES,
            }
        )
        clock = run["poi_time"]
        for axes, file, ours in zip(row, points, run["poi_ssh"].T, strict=True):
            times, data = read_gauge(folder / f"{file}.txt")
            name = file.replace("gauge_", "gauge ").replace("_notide", "")
            first = ours[clock <= times[data.argmax()] + FIRST_WAVE]
            delay = (clock[first.argmax()] - times[data.argmax()]) / 60
            title = f"{name}: first crest, against {data.max():.2f} m"
            yield Measure(title, first.max() / data.max() - 1, form="+.0%")
            yield Measure(f"{name}: its delay (min)", delay, form="+.1f")
            axes.plot(times / 60, data, "k", linewidth=0.8, label="data")
            axes.plot(clock / 60, ours, label="miniapp")
            axes.set(title=name, xlabel="time (min)")
        row[0].set_ylabel("height (m)")
    figure.axes[0].legend()
