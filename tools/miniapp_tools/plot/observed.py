"""Reads observed records of the sea level, to lay over a run's series."""

import csv
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..errors import InputError
from .files import Array

SECONDS: dict[str, float] = {
    "s": 1,
    "sec": 1,
    "second": 1,
    "min": 60,
    "minute": 60,
    "h": 3600,
    "hour": 3600,
}
METRES = {"m": 1, "metre": 1, "meter": 1, "cm": 0.01, "mm": 0.001, "ft": 0.3048, "feet": 0.3048}
PLAIN = str.maketrans("\u2212\u2013\u00a0", "-- ")
NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?")
HEIGHT = re.compile(r"height|level|elevation|residual|surface|amplitude|\b(ssh|eta|h|z)(\b|_)")
MISSING = {"", "nan", "na", "n/a", "null"}
# No wave is as high as this, in metres, but marks of missing values such as -999 and 9999 are.
HIGHEST = 99


@dataclass(frozen=True)
class Record:
    path: Path
    seconds: Array
    metres: Array
    """It is NaN where a value is missing."""


@dataclass(frozen=True)
class Columns:
    """The places of the time and the height in a line, and the sizes of their units."""

    count: int = 2
    time: int = 0
    height: int = 1
    seconds: float = 1
    metres: float = 1


def read_records(options: Sequence[str], points: Sequence[str]) -> dict[str, Record]:
    """Each option is POINT=FILE."""
    records = {}
    for option in options:
        point = max((p for p in points if option.startswith(f"{p}=")), key=len, default=None)
        if point is None:
            known = ", ".join(points[:20]) + (", …" if len(points) > 20 else "") or "none"
            raise InputError(f"--observed {option} is not POINT=FILE; the run's points are {known}")
        records[point] = read_record(Path(option.removeprefix(f"{point}=")).expanduser())
    return records


def read_record(path: Path) -> Record:
    try:
        lines = path.read_text(encoding="utf-8-sig").translate(PLAIN).lower().splitlines()
    except (OSError, UnicodeError) as error:
        raise InputError(f"cannot read {path} as UTF-8 text: {error}") from error
    rows = {k: _cells(line.split("#")[0]) for k, line in enumerate(lines)}
    rows = {k: cells for k, cells in rows.items() if cells and not cells[0].startswith("%")}
    start = next((k for k, cells in rows.items() if _holds_values(cells)), None)
    if start is None:
        raise InputError(f"{path} has no line with a time and a height")
    headings = [_cells(line.strip("#% ")) for line in lines[:start]]
    rows = {k: cells for k, cells in rows.items() if k >= start and cells not in headings}
    count = max(map(len, rows.values()))
    layouts = (_columns(cells, path) for cells in reversed(headings) if len(cells) == count)
    columns = next(filter(None, layouts), Columns())
    numbers = [cell for cells in rows.values() for cell in cells if NUMBER.fullmatch(cell)]
    if any("," in cell for cell in numbers) and any("." in cell for cell in numbers):
        raise InputError(f"{path} has both points and commas in its numbers; do not group digits")
    samples = [_sample(cells, columns, f"{path}:{k + 1}") for k, cells in rows.items()]
    seconds, metres = np.array(sorted(samples, key=lambda sample: sample[0])).T
    metres[np.abs(metres) > HIGHEST] = np.nan
    if np.isnan(metres).all():
        raise InputError(
            f"{path} has no height within {HIGHEST} m; subtract the depth and the tide"
        )
    return Record(path, seconds, metres)


def _cells(line: str) -> list[str]:
    line = line.strip(" \x1a")
    has_decimal_commas = re.fullmatch(r"[-+\d,e]+ +[-+\d,e]+", line) and ", " not in line
    delimiter = next((mark for mark in ";\t," if mark in line.strip("\t")), None)
    if delimiter and not has_decimal_commas:
        cells = next(csv.reader([line.strip("\t")], delimiter=delimiter))
    else:
        cells = re.split(r"\s+(?![\s(\[])", line.strip())
    cells = [cell.strip(' "') for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _holds_values(cells: list[str]) -> bool:
    """A title may start with a year, but has more words than numbers."""
    return 2 * sum(bool(NUMBER.fullmatch(cell)) for cell in cells) > len(cells)


def _sample(cells: list[str], columns: Columns, place: str) -> tuple[float, float]:
    padded = cells + [""] * (columns.count - len(cells))
    time, height = padded[columns.time], padded[columns.height]
    has_height = NUMBER.fullmatch(height)
    if (
        len(cells) > columns.count
        or not NUMBER.fullmatch(time)
        or not (has_height or height in MISSING)
    ):
        raise InputError(
            f"{place}: expected the time since the earthquake and the de-tided height, not "
            f"'{' '.join(cells)[:60]}'; more than two columns need headings such as time and height"
        )
    metres = float(height.replace(",", ".")) * columns.metres if has_height else math.nan
    return float(time.replace(",", ".")) * columns.seconds, metres


def _columns(headings: list[str], path: Path) -> Columns | None:
    """Reads a line such as "minutes, height (cm)". Any other line gives None."""
    times = [k for k, cell in enumerate(headings) if re.match(r"t(\b|_)|time|sec|min|hour", cell)]
    others = [k for k in range(len(headings)) if k not in times]
    heights = others if len(others) == 1 else [k for k in others if HEIGHT.search(headings[k])]
    if len(times) != 1 or len(heights) != 1:
        return None
    seconds = _unit(headings[times[0]], SECONDS, path)
    metres = _unit(headings[heights[0]], METRES, path)
    return Columns(len(headings), times[0], heights[0], seconds, metres)


def _unit(heading: str, known: dict[str, float], path: Path) -> float:
    for word in re.findall("[a-z]+", heading):
        if (unit := word.removesuffix("s") if len(word) > 3 else word) in known:
            return known[unit]
    if re.search(r"[(\[]", heading):
        raise InputError(f"{path}: the unit of '{heading}' is none of {', '.join(known)}")
    return 1
