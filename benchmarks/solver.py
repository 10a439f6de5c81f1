"""Counts multigrid's iterations on steady problems in 3-D, as the mesh is refined.

Each is −∇·k∇u = 1 with u = 0 on the boundary, solved to a relative residual of 1e-10.
"""

import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import h5py  # type: ignore[import-untyped]
import numpy as np
import yaml
from common import Bench, options, print_header, print_row
from numpy.typing import NDArray

Values = NDArray[np.float32]
LOW = np.float32(1e-6)
HIGH = np.float32(1)


def centres(side: int) -> NDArray[np.float64]:
    return (np.arange(side, dtype=np.float64) + 0.5) / side


def gaussian_field(side: int) -> Values:
    """A random field of unit variance, the same on any mesh, with 3 to 9 waves along a side."""
    waves = 64
    random = np.random.default_rng(1)
    directions = random.normal(size=(3, waves))
    numbers = directions / np.linalg.norm(directions, axis=0) * random.uniform(3, 9, waves)
    x, y, z = np.exp(2j * np.pi * numbers[:, None, :] * centres(side)[:, None])
    x *= np.sqrt(2 / waves) * np.exp(2j * np.pi * random.random(waves))
    return np.array([((y * plane) @ x.T).real.astype(np.float32) for plane in z])


def sphere(side: int) -> Values:
    x, y, z = ((centres(side).astype(np.float32) - at) ** 2 for at in (0.5, 0.4, 0.55))
    return np.where(x + y[:, None] + z[:, None, None] < 0.25**2, HIGH, LOW)


def porous(threshold: float) -> Callable[[int], Values]:
    return lambda side: np.where(gaussian_field(side) > threshold, HIGH, LOW)


def voxels(side: int) -> Values:
    is_pore = np.random.default_rng(1).integers(2, size=[side] * 3, dtype=np.bool_)
    return np.where(is_pore, HIGH, LOW)


def log_normal(side: int) -> Values:
    return np.asarray(10 ** gaussian_field(side).clip(-3, 3), dtype=np.float32)


@dataclass
class Medium:
    title: str
    conductivity: Callable[[int], Values] | None = None
    height: float = 1


MEDIA = {
    "uniform": Medium("uniform"),
    "flat": Medium("cells ten times as flat", height=0.1),
    "tall": Medium("cells ten times as tall", height=10),
    "sphere": Medium("a sphere that conducts 10⁶ times better", sphere),
    "log-normal": Medium("log-normal, from 10⁻³ to 10³", log_normal),
    "porous": Medium("porous, 50 % pores, contrast 10⁶", porous(0)),
    "tight": Medium("porous, 20 % pores, many of them closed", porous(0.84)),
    "voxels": Medium("each cell a pore or not, at random", voxels),
}


def write_case(folder: Path, medium: Medium, side: int) -> Path:
    case: dict[str, object] = {
        "physics": "heat",
        "mesh": {"cells": [side] * 3, "z": [0, medium.height]},
        "states": [{"source": 1}],
        "boundaries": {
            f"{axis}{end}": {"temperature": 0} for axis in "xyz" for end in ("min", "max")
        },
        "time": {"steady": True},
    }
    if medium.conductivity:
        with h5py.File(folder / "medium.h5", "w") as file:
            file["conductivity"] = medium.conductivity(side)
        case["files"] = {"conductivity": {"path": "medium.h5"}}
    (folder / "case.yaml").write_text(yaml.safe_dump(case))
    return folder / "case.yaml"


def measure(bench: Bench, medium: Medium, side: int) -> str:
    with tempfile.TemporaryDirectory() as folder:
        run = bench.median_run(write_case(Path(folder), medium, side))
    return f"{run['results']['iterations']} in {run['seconds']['loop']:.3g} s"


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--sides", type=int, nargs="+", default=[32, 64, 128, 256, 512])
    parser.add_argument("--media", choices=MEDIA, nargs="+", default=list(MEDIA))
    parser.set_defaults(repeats=1)
    parsed = parser.parse_args()
    bench = Bench.of(parsed)
    print_header("medium", *(f"{side}³" for side in parsed.sides))
    for medium in (MEDIA[name] for name in parsed.media):
        print_row(medium.title, *(measure(bench, medium, side) for side in parsed.sides))


if __name__ == "__main__":
    main()
