"""Reads results, snapshots and their coordinates."""

import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import h5py  # type: ignore[import-untyped]
import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from ..style import literal
from ..summary import require_known_format

Array = NDArray[np.float64]

MOST_PIXELS = 2000
UNIT_NAMES = {"degrees_east": "°E", "degrees_north": "°N", "1": ""}
RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def label_of(name: str, units: str) -> str:
    units = UNIT_NAMES.get(units, units)
    units = re.sub(r"(?<=[a-zA-Z])-?\d+", lambda power: power[0].translate(RAISED), units)
    return literal(name.replace("_", " ") + (f" ({units})" if units else ""))


def text_of(attribute: Any) -> str:
    return attribute.decode(errors="replace") if isinstance(attribute, bytes) else str(attribute)


@dataclass(frozen=True)
class Axis:
    name: str
    units: str
    centres: Array
    ends: tuple[float, float] | None
    """Of a mesh's axis: the outer edges of its first and last cell."""
    attributes: dict[str, str]
    first: int = 0
    """Of a cropped axis: the index in the file of its first cell."""
    limits: tuple[float, float] | None = None
    """Of a cropped axis: where a map ends, which may be within its outer cells."""
    names: tuple[str, ...] = ()
    """Of an axis of named points."""

    def in_file(self, part: slice | NDArray[np.intp]) -> slice | NDArray[np.intp]:
        if not isinstance(part, slice):
            return part + self.first
        start, stop, step = part.indices(len(self.centres))
        return slice(self.first + start, self.first + stop, step)

    @property
    def label(self) -> str:
        return label_of(self.attributes.get("standard_name", self.name), self.units)


@dataclass(frozen=True)
class Variable:
    path: Path
    name: str
    units: str
    axes: tuple[Axis, ...]
    attributes: dict[str, str]
    cut: tuple[int, int] | None = None
    """Of a layer of a volume: the dimension that it lacks, and its index there."""
    colour_range: tuple[float, float] | None = None
    """The user's choice, if any."""

    @property
    def label(self) -> str:
        return label_of(self.name, self.units)

    @property
    def description(self) -> str:
        return literal(self.attributes["long_name"])

    @property
    def lies_on_mesh(self) -> bool:
        return len(self.axes) == 2 and all(axis.ends for axis in self.axes)

    @property
    def is_volume(self) -> bool:
        return len(self.axes) == 3 and all(axis.ends for axis in self.axes)

    def layer(self, dimension: int, index: int) -> "Variable":
        axes = self.axes[:dimension] + self.axes[dimension + 1 :]
        return replace(self, axes=axes, cut=(dimension, self.axes[dimension].first + index))

    def read(self, *selection: slice | NDArray[np.intp]) -> Array:
        parts = [*selection, *[slice(None)] * (len(self.axes) - len(selection))]
        indices: list[object] = [a.in_file(part) for a, part in zip(self.axes, parts, strict=True)]
        if self.cut:
            indices.insert(*self.cut)
        with _open(self.path) as file:
            return np.asarray(file[self.name][tuple(indices)], dtype=np.float64)

    def read_thinned(self) -> Array:
        """No more cells than a picture can show, so that any size of mesh fits in memory."""
        steps = [-(-len(axis.centres) // MOST_PIXELS) for axis in self.axes]
        return self.read(*(slice(step // 2, None, step) for step in steps))


@dataclass(frozen=True)
class DataFile:
    physics: str
    step: int
    time: float
    variables: dict[str, Variable]

    def __contains__(self, name: str) -> bool:
        return name in self.variables

    def __getitem__(self, name: str) -> Variable:
        return self.variables[name]


@dataclass(frozen=True)
class RunFiles:
    final: DataFile
    """The result or, for an unfinished run, the last snapshot."""
    snapshots: list[Path]


def read_run(folder: Path) -> RunFiles:
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder; give the output folder of a run")
    names = (re.fullmatch(r"snapshot_(\d+)\.h5", path.name) for path in folder.iterdir())
    snapshots = [folder / name[0] for name in sorted(filter(None, names), key=lambda m: int(m[1]))]
    result = folder / "result.h5"
    if not result.exists() and not snapshots:
        raise InputError(f"{folder} holds neither result.h5 nor a snapshot")
    return RunFiles(read_file(result if result.exists() else snapshots[-1]), snapshots)


def read_file(path: Path) -> DataFile:
    with _open(path) as file:
        try:
            header = file.attrs
            require_known_format(path, int(header["format"]))
            # In the plug-in's order, which puts its main field first.
            datasets = sorted(file["/"].items(), key=lambda item: item[1].id.get_offset() or 0)
            variables = {
                name: _variable(path, name, dataset)
                for name, dataset in datasets
                if "DIMENSION_LIST" in dataset.attrs
                and dataset.size > 0
                and dataset.dtype.kind != "S"
            }
            return DataFile(text_of(header["physics"]), header["step"], header["time"], variables)
        except KeyError as error:
            raise InputError(f"{path} is not a whole miniapp file: {error}") from error


def _open(path: Path) -> h5py.File:
    try:
        return h5py.File(path, "r", locking=False)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error}") from error


def _variable(path: Path, name: str, dataset: h5py.Dataset) -> Variable:
    attributes = _attributes(dataset)
    axes = tuple(_axis(dimension[0]) for dimension in dataset.dims)
    return Variable(path, name, attributes["units"], axes, attributes)


def _axis(scale: h5py.Dataset) -> Axis:
    name = scale.name.removeprefix("/")
    edges = scale.file.get(f"{name}_edge")
    ends = None if edges is None else (edges[0], edges[-1])
    attributes = _attributes(scale)
    letters = scale.file.get(f"{name}_name", np.empty(0))[...]
    names = tuple(text_of(b"".join(row)) for row in letters)
    return Axis(name, attributes["units"], scale[...], ends, attributes, names=names)


def _attributes(dataset: h5py.Dataset) -> dict[str, str]:
    """Without HDF5's own, whose names are in capitals."""
    return {key: text_of(dataset.attrs[key]) for key in dataset.attrs if key.islower()}
