"""Writes the nested cases that the tests run. Lengths are in metres unless they are in degrees."""

import numpy as np
from easywave_files import Grid

WALLS = dict.fromkeys(("west", "east", "south", "north"), "wall")


def cell_grid(function, width, height, cell):
    """The function at the centres of square cells that fill a box from the origin."""
    limits = (cell / 2, width - cell / 2, cell / 2, height - cell / 2)
    return Grid.of(function, limits, (round(width / cell), round(height / cell)))


def nest(name, x, y, **keys):
    return {"name": name, "x": list(x), "y": list(y), **keys}


def write_nested(
    miniapp, bed, size, cell, nests, *, surface=None, seconds, name="case", **sections
):
    """Every nest reads one relief that is nine times as fine as the outermost grid's."""

    def file(part, function, spacing):
        return cell_grid(function, *size, spacing).write(miniapp.folder / f"{name}_{part}.grd").name

    fine = file("fine", bed, cell / 9) if nests else None
    case = {
        "physics": "easywave",
        "grid": {"file": file("bed", bed, cell), "coordinates": "cartesian"},
        "time": {"seconds": seconds},
        **sections,
        "model": {"equations": "nonlinear", **sections.get("model", {})},
    }
    if nests:
        case["nests"] = [{"file": fine, **each} for each in nests]
    if surface:
        case["initial"] = {"surface": file("surface", surface, cell / 3)}
    return miniapp.write(f"{name}.yaml", case)


def hump(x0, y0, radius, height):
    return lambda x, y: height * np.exp(-((x - x0) ** 2 + (y - y0) ** 2) / radius**2)


def rough(depth, relief, wavelength):
    """A seeded sum of ripples, of which the shortest are finer than any test's cells."""
    random = np.random.default_rng(17)
    ripples = [(random.normal(size=2), random.uniform(0, 7), 1.35**k) for k in range(14)]

    def bed(x, y):
        waves = (
            np.sin(2 * np.pi * scale * (a * x + b * y) / wavelength + phase) / scale**0.6
            for (a, b), phase, scale in ripples
        )
        return -depth + relief * sum(waves)

    return bed


def rows_of(run):
    return {row["name"]: row for row in run.results["nests"]}
