"""What the tests of heat problems share."""

import h5py
import numpy as np

STEADY = {"time": {"steady": True}}


def heat_case(cells, **sections):
    """A steady state on the unit square or cube, unless the sections say otherwise."""
    mesh = {"cells": list(cells)} | sections.pop("mesh", {})
    return {"physics": "heat", "mesh": mesh, "solver": {"tolerance": 1e-12}} | STEADY | sections


def run_case(miniapp, case, *arguments, **options):
    return miniapp(miniapp.write("case.yaml", case), *arguments, **options)


def centres(cells):
    """The x, y and any z of each cell of the unit square or cube, in the order of a field."""
    along = [(np.arange(count) + 0.5) / count for count in reversed(cells)]
    return np.meshgrid(*along, indexing="ij")[::-1]


def save(miniapp, **arrays):
    """Writes the arrays, and returns the section `files` that reads them."""
    with h5py.File(miniapp.folder / "input.h5", "w") as file:
        file.update(arrays)
    return {name: {"path": "input.h5"} for name in arrays}


def by_side(run, figure="heat_flow"):
    return {row["side"]: row[figure] for row in run.results["boundaries"]}
