"""Writes the three relief files of bay.yaml. The coast is made up, and lies in the open Pacific."""

import struct
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

# The west, east, south and north limits in degrees, and the nodes along each axis.
FILES = {
    "ocean.grd": ((169, 173.5, 29.5, 33), (181, 141)),
    "coast.grd": ((170.25, 170.95, 30.95, 31.55), (169, 145)),
    "town.grd": ((170.405, 170.475, 31.225, 31.275), (169, 121)),
}


def bump(distance: Array) -> Array:
    return np.exp(-(distance**2))


def height(lon: Array, lat: Array) -> Array:
    """A shelf and a trench, a funnel-shaped bay, and a plain at its head with a river."""
    x, y = (lon - 170.45) * 95, (lat - 31.25) * 111  # Kilometres from the head of the bay.
    shore = 12 * (1 - bump(y / 6)) + 3 * np.sin(y / 7) ** 2 + 1.2 * np.sin(y / 2.3) ** 2
    offshore = x - shore
    sea = -np.interp(offshore, [0, 1, 10, 35, 90, 130, 190], [0, 9, 55, 180, 3200, 6000, 4800])
    plain = bump(y / 1.7)
    ridges = 1 + 0.3 * np.sin(0.6 * y + 2 * np.sin(0.4 * x)) + 0.1 * np.sin(1.1 * x - 1.7 * y)
    hills = np.interp(-offshore, [0, 2, 10, 60], [0, 45, 300, 900]) * ridges
    land = plain * np.interp(-offshore, [0, 0.15, 2.5, 5, 60], [0, 2, 6, 30, 900])
    land += (1 - plain) ** 3 * hills + 16 * bump(np.hypot(x + 1.1, y - 0.55) / 0.28)
    river = 5 * bump((y + 0.35 + 0.25 * np.sin(2.2 * x)) / 0.07) * bump(x / 4)
    relief: Array = np.where(offshore > 0, sea, land) - river
    return relief


def main() -> None:
    for name, (limits, nodes) in FILES.items():
        lons, lats = np.linspace(*limits[:2], nodes[0]), np.linspace(*limits[2:], nodes[1])
        values = height(*np.meshgrid(lons, lats)).round(1).astype("<f4")
        header = struct.pack("<4s2h6d", b"DSBB", *nodes, *limits, values.min(), values.max())
        (Path(__file__).parent / name).write_bytes(header + values.tobytes())


if __name__ == "__main__":
    main()
