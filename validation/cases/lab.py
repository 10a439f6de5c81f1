"""Writes a case's inputs, runs it, and reads what it leaves."""

import json
import struct
import subprocess
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import h5py  # type: ignore[import-untyped]
import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]

GRAVITY = 9.81
WALLS = {f"boundary.{side}": "wall" for side in ("west", "east", "south", "north")}
CARTESIAN = {"grid.coordinates": "cartesian"}


@dataclass
class Measure:
    """It passes if its size is within the limit. Without a limit it is only reported."""

    name: str
    value: float
    limit: float | None = None
    form: str = "+.1%"

    @property
    def passes(self) -> bool:
        return self.limit is None or abs(self.value) <= self.limit

    def __str__(self) -> str:
        limit = "" if self.limit is None else format(self.limit, self.form.lstrip("+"))
        verdict = "" if self.limit is None else "ok" if self.passes else "FAILED"
        return f"{self.name} | {self.value:{self.form}} | {limit} | {verdict}"


@dataclass
class Run:
    folder: Path

    @property
    def results(self) -> dict[str, Any]:
        return dict(json.loads((self.folder / "summary.json").read_text())["results"])

    def __getitem__(self, name: str) -> Array:
        with h5py.File(self.folder / "result.h5") as file:
            return np.array(file[name], dtype=float)

    def depth(self) -> Array:
        """The depth of the water at the end."""
        return np.nan_to_num(self["ssh"] - self["bed"])

    def flood(self) -> Array:
        """The highest water level on land, and NaN elsewhere."""
        return np.where(np.isnan(self["depth"]), self["ssh_max"], np.nan)


@dataclass
class Lab:
    command: list[str]
    folder: Path
    data: Path
    environment: Mapping[str, str] | None = None
    files: int = 0

    def new_path(self, ending: str = "") -> Path:
        self.files += 1
        return self.folder / f"{self.files}{ending}"

    def grid(self, x: Array, y: Array, values: ArrayLike) -> str:
        """Saves values over (y, x) as a Surfer grid."""
        table = np.broadcast_to(values, (len(y), len(x))).astype("<f4")
        limits = x[0], x[-1], y[0], y[-1], table.min(), table.max()
        path = self.new_path(".grd")
        path.write_bytes(struct.pack("<4s2h6d", b"DSBB", len(x), len(y), *limits) + table.tobytes())
        return str(path)

    def points(self, positions: Iterable[tuple[float, float]]) -> str:
        path = self.new_path(".poi")
        path.write_text("".join(f"p{k} {x} {y}\n" for k, (x, y) in enumerate(positions)))
        return str(path)

    def run(self, keys: Mapping[str, object]) -> Run:
        case = self.new_path(".yaml")
        case.write_text("physics: easywave\nmodel: {equations: nonlinear}\n")
        settings = [
            f"--set={key}={value if isinstance(value, str) else json.dumps(value)}"
            for key, value in keys.items()
        ]
        output = self.new_path()
        done = subprocess.run(
            [*self.command, str(case), *settings, f"--output={output}"],
            env=self.environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            check=False,
        )
        if done.returncode != 0:
            raise SystemExit(done.stdout + done.stderr)
        return Run(output)


def centres(start: float, end: float, cells: int) -> Array:
    return start + (np.arange(cells) + 0.5) * (end - start) / cells


def read_table(path: Path, columns: int) -> Array:
    """The lines of a text file that consist of so many numbers."""
    rows = []
    for line in path.read_text(errors="replace").splitlines():
        try:
            rows.append([float(word) for word in line.replace(",", " ").split()])
        except ValueError:
            continue
    return np.array([row for row in rows if len(row) == columns])


def l1_error(depth: Array, exact: Array) -> float:
    return float(np.abs(depth - exact).sum() / exact.sum())
