"""Reads the summary.json of a run that has ended."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .errors import InputError

FORMAT = 1


@dataclass(frozen=True)
class Spread:
    """One figure over all ranks."""

    min: float
    mean: float
    max: float


@dataclass(frozen=True)
class Summary:
    physics: str
    ranks: int
    cells: tuple[int, int]
    split: tuple[int, int]
    periodic: tuple[bool, bool]
    has_mesh: bool
    steps: int
    loop_seconds: float
    setup_seconds: float
    io_seconds: float
    compute: Spread
    halo: Spread
    allreduce: Spread
    loop_allreduces: int
    halo_messages: int
    halo_bytes: int
    gb_per_s: float
    results: dict[str, Any]
    provenance: dict[str, str]

    @property
    def iterations(self) -> int | None:
        return self.results.get("iterations")

    @property
    def unit(self) -> str:
        """What is repeated, with the same work each time."""
        if self.iterations:
            return "iteration"
        return "step" if self.has_mesh else "run"

    @property
    def units(self) -> int:
        return self.iterations or (max(self.steps, 1) if self.has_mesh else 1)

    @property
    def seconds_per_unit(self) -> float:
        return self.loop_seconds / self.units

    @property
    def cell_count(self) -> int:
        return self.cells[0] * self.cells[1]

    @property
    def imbalance(self) -> float:
        """By how much the busiest rank computes longer than the mean."""
        return self.compute.max / self.compute.mean - 1 if self.compute.mean > 0 else 0


def require_known_format(path: Path, version: int) -> None:
    if version > FORMAT:
        raise InputError(f"{path} has format {version}, and this tool reads up to {FORMAT}")


def read_summary(path: Path) -> Summary:
    try:
        content = json.loads(path.read_bytes())
        require_known_format(path, content["format"])
        return _convert(content)
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise InputError(f"{path} is not the summary of a finished run ({error!r})") from error


def _convert(content: dict[str, Any]) -> Summary:
    seconds, traffic, parallel = content["seconds"], content["traffic"], content["parallel"]
    return Summary(
        physics=content["physics"],
        ranks=content["ranks"],
        cells=tuple(content["cells"]),
        split=tuple(parallel["split"]),
        periodic=tuple(content["periodic"]),
        has_mesh=content["halo"] > 0,
        steps=content["steps"],
        loop_seconds=seconds["loop"],
        setup_seconds=seconds["setup"],
        io_seconds=seconds["io"],
        compute=Spread(**content["loop"]["compute"]),
        halo=Spread(**content["loop"]["halo"]),
        allreduce=Spread(**content["loop"]["allreduce"]),
        loop_allreduces=sum(
            timer["calls"]
            for name, timer in content["timers"].items()
            if name.startswith("loop/") and name.endswith("/allreduce")
        ),
        halo_messages=traffic["halo_messages"],
        halo_bytes=traffic["halo_bytes"],
        gb_per_s=traffic["modelled_gb_per_s"],
        results=content["results"],
        provenance=content["provenance"]
        | {
            "hosts": ", ".join(sorted({row["host"] for row in content["devices"]})),
            "device": content["devices"][0]["device"],
            "threads a rank": str(parallel["threads"]),
            "transport": parallel["transport"],
        },
    )
