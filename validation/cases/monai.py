"""NTHMP benchmark 7: the Monai valley at 1:400, by M. Matsuyama and H. Tanaka (2001)."""

from collections.abc import Iterator

import numpy as np
from matplotlib.figure import Figure

from .lab import CARTESIAN, WALLS, Lab, Measure, read_table

GAUGES = {5: (4.521, 1.196), 7: (4.521, 1.696), 9: (4.521, 2.196)}
VALLEY_Y = 1.88
# This is the mean of six runs, in metres.
RUN_UP = 0.0896
SECONDS = 25


def valley(lab: Lab, figure: Figure) -> Iterator[Measure]:
    folder = lab.data / "bp7"
    run = lab.run(
        {
            **CARTESIAN,
            **WALLS,
            "boundary.west": "level",
            "boundary.west_series": str(folder / "Benchmark_2_input.txt"),
            "grid.file": str(folder / "monai.nc"),
            "grid.nodes": [785, 487],
            "model.manning": 0.01,
            "model.dry_depth": 1e-4,
            "results.wet_depth": 1e-4,
            "pois.file": lab.points(GAUGES.values()),
            "pois.interval": 0.05,
            "time.seconds": SECONDS,
        }
    )
    highest = np.nanmax(run.flood()[np.abs(run["y"] - VALLEY_Y) <= 0.06])
    yield Measure(f"run-up in the valley, against {RUN_UP} m", highest / RUN_UP - 1, 0.1)
    yield Measure("change of volume, with the inflow", run.results["volume_error"], 1e-6, ".0e")
    table = read_table(folder / "output_ch5-7-9.csv", 4)
    times, *series = table[table[:, 0] <= SECONDS].T
    panels = figure.subplots(1, 3, sharey=True)
    for axes, gauge, data, ours in zip(panels, GAUGES, series, run["poi_ssh"].T, strict=True):
        yield Measure(f"crest at gauge {gauge}", 100 * np.nanmax(ours) / data.max() - 1)
        axes.plot(times, data, "k", linewidth=0.8, label="data")
        axes.plot(run["poi_time"], 100 * ours, label="miniapp")
        axes.set(title=f"gauge {gauge}", xlabel="time (s)", xlim=(10, SECONDS))
    panels[0].set_ylabel("height (cm)")
    panels[0].legend()
