"""NTHMP benchmark 9: the tsunami of 1993 on Okushiri, against the survey by Y. Tsuji's team."""

import csv
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from .lab import Array, Lab, Measure, Run
from .nested import METRES_IN_DEGREE, growth

# A nest has a parent, a file, longitudes and latitudes.
Nests = dict[str, tuple[str | None, str, list[float], list[float]]]

# Each has a third of its parent's spacing, from 8″ down to 0.1″, which is 2.3 by 3.1 m.
NESTS: Nests = {
    "region": (None, "OK03.nc", [139.26, 139.72], [41.9, 42.34]),
    "island": ("region", "OK03.nc", [139.38, 139.58], [42.009, 42.258]),
    "aonae": ("island", "AO15.nc", [139.436, 139.499], [42.032, 42.076]),
    "monai": ("island", "MO01.nc", [139.404, 139.432], [42.085, 42.119]),
    "beach": ("monai", "MB05.nc", [139.415, 139.427], [42.095, 42.103]),
    "valley": ("beach", "MB05.nc", [139.4215, 139.4258], [42.0982, 42.1008]),
}
COARSE_NESTS: Nests = {
    "middle": (None, "OK24.nc", [139.1, 139.9], [41.8, 42.5]),
    "inner": ("middle", "OK03.nc", [139.36, 139.62], [41.98, 42.3]),
}
# Geoscience Australia found that the survey's positions fit the relief after this shift in degrees.
SHIFT = np.array([0.00515, -0.01318])
TO_METRES = METRES_IN_DEGREE * np.array([np.cos(np.radians(42.15)), 1])
# Monai must exceed 22 m of its 30.6.
LIMITS = {
    "Hind cliff": ("Aonae's cliff", 0.2),
    "Aonae": ("Aonae's town", 0.2),
    "Monai Camping": ("Monai", 0.28),
}


def case_keys(folder: Path, nests: Nests) -> dict[str, object]:
    records = [
        {"name": name, "file": str(folder / file), "longitudes": lons, "latitudes": lats}
        | ({"parent": parent} if parent else {})
        for name, (parent, file, lons, lats) in nests.items()
    ]
    return {
        "grid.file": str(folder / "OK24.nc"),
        "grid.longitudes": [138.5, 140.54],
        "grid.latitudes": [41.2, 43.3],
        "nests": records,
    }


def source_keys(folder: Path) -> dict[str, object]:
    return {"source.file": str(folder / "HNO1993.nc"), "source.cutoff_fraction": 0}


def read_survey(path: Path) -> dict[str, tuple[Array, float]]:
    """The position and the greatest height of each site that has both."""
    sites = {}
    for name, _, heights, *place in list(csv.reader(path.read_text("latin-1").splitlines()))[1:]:
        if all(place[:6]):
            lat, lon = np.reshape(list(map(float, place[:6])), (2, 3)) @ [1, 1 / 60, 1 / 3600]
            sites[name] = np.array([lon, lat]) + SHIFT, max(map(float, heights.split("-")))
    return sites


def flooded_land(run: Run) -> Array:
    """The longitude, latitude and highest level of each flooded cell that no finer grid covers."""
    parts = []
    for name in NESTS:
        lon, lat = np.meshgrid(run[f"{name}_lon"], run[f"{name}_lat"])
        level = run[f"{name}_ssh_max"]
        is_kept = np.isnan(run[f"{name}_depth"]) & np.isfinite(level)
        for row in run.results["nests"]:
            if row["parent"] == name:
                west, east, south, north = row["limits"]
                is_kept &= (lon < west) | (lon > east) | (lat < south) | (lat > north)
        parts.append(np.column_stack([lon[is_kept], lat[is_kept], level[is_kept]]))
    return np.concatenate(parts)


def run_up_near(position: Array, flooded: Array) -> float:
    """The highest flooded land that is at most 300 m farther away than the nearest."""
    distances = np.linalg.norm((flooded[:, :2] - position) * TO_METRES, axis=1)
    return float(flooded[distances <= distances.min() + 300, 2].max())


def survey(lab: Lab, figure: Figure) -> Iterator[Measure]:
    folder = lab.data / "bp9"
    keys = case_keys(folder, NESTS) | source_keys(folder)
    flooded = flooded_land(lab.run(keys | {"model.manning": 0.02, "time.minutes": 20}))
    sites = read_survey(folder / "FieldData_Tsuji.csv")
    surveyed = np.array([height for _, height in sites.values()])
    ours = np.array([run_up_near(position, flooded) for position, _ in sites.values()])
    for start, (label, limit) in LIMITS.items():
        k = next(k for k, name in enumerate(sites) if name.startswith(start))
        name = f"run-up at {label}, {ours[k]:.1f} m against {surveyed[k]} m"
        yield Measure(name, ours[k] / surveyed[k] - 1, limit)
    # Aida's K and κ are the geometric mean and deviation of surveyed over computed heights.
    logarithms = np.log(surveyed / ours)
    yield Measure(f"Aida's K − 1 at {len(sites)} sites", np.exp(logarithms.mean()) - 1, 0.2, "+.2f")
    yield Measure("Aida's κ", np.exp(logarithms.std()), 1.7, ".2f")

    axes = figure.subplots()
    names = [" ".join(name.replace(",", " ").split()[:2]).split("(")[0] for name in sites]
    axes.bar(range(len(sites)), ours, label="miniapp")
    axes.plot(surveyed, "ko", label="survey")
    axes.set_xticks(range(len(sites)), names, rotation=30, ha="right", fontsize="small")
    axes.set(ylabel="run-up (m)", title="Okushiri, anticlockwise from its northern cape")
    axes.legend()


def energy(lab: Lab, figure: Figure) -> Iterator[Measure]:
    """A thousandth of the source, for 48 hours on three levels from 72″ down."""
    folder = lab.data / "bp9"
    start = lab.run(case_keys(folder, {}) | source_keys(folder) | {"time.minutes": 0})
    uplift = np.where(np.isnan(start["depth"]), 0, np.nan_to_num(start["ssh"]))
    surface = lab.grid(start["lon"], start["lat"], uplift / 1000)
    keys = {"grid.thin": 3, "initial.surface": surface, "output.every": 397}
    yield from growth(lab, figure, case_keys(folder, COARSE_NESTS) | keys, days=2)
