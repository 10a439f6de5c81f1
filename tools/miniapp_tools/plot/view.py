"""The user's choice of what the maps show: a region, and ranges of colours."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ..errors import InputError
from .files import Axis, DataFile, Variable

Range = tuple[float, float]


@dataclass(frozen=True)
class View:
    region: Sequence[float] | None = None
    """West, east, south and north, or the limits of x and y."""
    ranges: Mapping[str, Range] = field(default_factory=dict)

    @classmethod
    def parse(cls, region: Sequence[float] | None, ranges: Sequence[Sequence[str]]) -> "View":
        if region and not np.isfinite(region).all():
            raise InputError("--region needs four finite numbers")
        return cls(region, {name: _range(name, low, high) for name, low, high in ranges})

    def require_fit(self, file: DataFile) -> None:
        """Refuses a view that shows nothing, before anything is drawn."""
        fields = [each for each in file.variables.values() if _is_field(each)]
        names = [each.name for each in fields]
        for name, limits in self.ranges.items():
            if not any(View(None, {name: limits})._range_of(each) for each in fields):
                raise InputError(f"--range: there is no field '{name}', only {', '.join(names)}")
        if self.region and not any(self._cropped(each) for each in fields):
            axes = fields[0].axes[::-1][:2] if fields else ()
            spans = " and ".join("{} {:g} to {:g}".format(a.name, *a.ends or ()) for a in axes)
            raise InputError(
                f"--region holds no 2 × 2 cells of the run, which has {spans or 'no mesh'}"
            )

    def of(self, file: DataFile) -> DataFile:
        """Fields that lie outside the region, such as a nest's, are left out."""
        variables = {}
        for name, variable in file.variables.items():
            shown = self._cropped(variable) if self.region and _is_field(variable) else variable
            if shown:
                variables[name] = replace(shown, colour_range=self._range_of(variable))
        return replace(file, variables=variables)

    def _range_of(self, variable: Variable) -> Range | None:
        """A nest's field, whose axes and name start with the nest's name, also goes by its own."""
        axis = variable.axes[-1].name
        prefix = axis[: axis.rfind("_") + 1]
        return self.ranges.get(variable.name, self.ranges.get(variable.name.removeprefix(prefix)))

    def _cropped(self, variable: Variable) -> Variable | None:
        west, east, south, north = self.region or ()
        *others, y, x = variable.axes
        if x.units == "degrees_east":
            east += 360 if east < west else 0
            turns = round((x.centres.mean() - (west + east) / 2) / 360)
            west, east = west + 360 * turns, east + 360 * turns
        rows, columns = _part(y, south, north), _part(x, west, east)
        return replace(variable, axes=(*others, rows, columns)) if rows and columns else None


def _is_field(variable: Variable) -> bool:
    return len(variable.axes) > 1 and all(axis.ends for axis in variable.axes[-2:])


def _part(axis: Axis, low: float, high: float) -> Axis | None:
    slack = 1e-9 * (high - low)
    inside = np.flatnonzero((axis.centres >= low - slack) & (axis.centres <= high + slack))
    if len(inside) < 2:
        return None
    centres = axis.centres[inside]
    half = (centres[1] - centres[0]) / 2
    ends = (centres[0] - half, centres[-1] + half)
    limits = (max(low, ends[0]), min(high, ends[1]))
    return replace(axis, centres=centres, ends=ends, first=int(inside[0]), limits=limits)


def _range(name: str, low: str, high: str) -> Range:
    try:
        if -math.inf < float(low) < float(high) < math.inf:
            return float(low), float(high)
    except ValueError:
        pass
    raise InputError(f"--range {name} needs two rising numbers, not {low} and {high}")
