"""Reads the summary.json of a run that has ended."""

import json
import math
from collections.abc import Iterable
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
class FigureOfMerit:
    name: str
    value: float
    unit: str


@dataclass(frozen=True)
class Energy:
    """A meter that could not be read has no joules."""

    seconds: float
    cpu_joules: float | None
    gpu_joules: float | None

    @property
    def joules(self) -> float:
        """Of the meters that could be read."""
        return (self.cpu_joules or 0) + (self.gpu_joules or 0)


@dataclass(frozen=True)
class Kernel:
    """Its seconds are the mean over the ranks."""

    name: str
    seconds: float
    calls: int


@dataclass(frozen=True)
class Summary:
    physics: str
    is_whole: bool
    """It made all its steps in one job, and passed its checks."""
    ranks: int
    cells: tuple[int, ...]
    hosts: list[str]
    """One for each rank."""
    threads: int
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
    stand_in_messages: int
    """In loopback, those of the rank for which the run stands in."""
    stand_in_bytes: int
    gb_per_s: float
    flops: float
    kernels: list[Kernel]
    energy: Energy | None
    figure: FigureOfMerit | None
    straggler: str
    """Names the rank that held the others back, if one did."""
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
        return math.prod(self.cells)

    @property
    def size(self) -> str:
        return " × ".join(map(str, self.cells))

    @property
    def nodes(self) -> int:
        return len(set(self.hosts))

    @property
    def imbalance(self) -> float:
        """By how much the busiest rank computes longer than the mean."""
        return self.compute.max / self.compute.mean - 1 if self.compute.mean > 0 else 0


def median_run(runs: Iterable[Summary]) -> Summary:
    """A real run, so that its figures add up: of two in the middle, the faster."""
    ordered = sorted(runs, key=lambda run: run.loop_seconds)
    return ordered[(len(ordered) - 1) // 2]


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


def _straggler(times: dict[str, Any]) -> str:
    if "straggler" not in times:
        return ""
    slowest = times["slowest"][0]
    ratio = slowest["seconds"] / times["median_seconds"]
    return f"rank {slowest['rank']} on {slowest['host']}, {ratio:.1f} ×"


def _abridged(names: list[str]) -> str:
    if len(names) <= 8:
        return ", ".join(names)
    return f"{len(names)} hosts from {names[0]} to {names[-1]}"


def _convert(content: dict[str, Any]) -> Summary:
    seconds, traffic, parallel = content["seconds"], content["traffic"], content["parallel"]
    hosts = [row["host"] for row in content["devices"]]
    stand_in = traffic.get("stand_in", {})
    return Summary(
        physics=content["physics"],
        is_whole=content["status"] == "done" and "resumed_from" not in content,
        ranks=content["ranks"],
        cells=tuple(content["cells"]),
        hosts=hosts,
        threads=parallel["threads"],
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
        stand_in_messages=stand_in.get("halo_messages", 0),
        stand_in_bytes=stand_in.get("halo_bytes", 0),
        flops=traffic.get("modelled_flops", 0),
        kernels=[
            Kernel(name.removeprefix("kernels/"), timer["mean"], timer["calls"])
            for name, timer in content["timers"].items()
            if name.startswith("kernels/")
        ],
        energy=Energy(**content["energy"]) if "energy" in content else None,
        figure=FigureOfMerit(**figure) if (figure := content.get("figure_of_merit")) else None,
        straggler=_straggler(content.get("compute_by_rank", {})),
        results=content["results"],
        provenance=content["provenance"]
        | {
            "hosts": _abridged(sorted(set(hosts))),
            "device": content["devices"][0]["device"],
            "threads a rank": str(parallel["threads"]),
            "transport": parallel["transport"],
        },
    )
