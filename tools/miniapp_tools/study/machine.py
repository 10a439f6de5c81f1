"""What the machine can do: the bandwidth plug-in's figures, or the user's."""

import math
from dataclasses import dataclass

from ..summary import Summary
from .definition import Study
from .outcome import Outcome, read_outcome


@dataclass(frozen=True)
class Network:
    latency: float
    """Seconds for one message of a halo exchange."""
    gb_per_s: float
    allreduce_latency: float
    """Seconds for each doubling of the ranks."""
    source: str


@dataclass(frozen=True)
class Given:
    """Figures from the command line, which replace the measured ones."""

    latency: float | None = None
    gb_per_s: float | None = None
    allreduce_latency: float | None = None


@dataclass(frozen=True)
class Machine:
    probes: list[Outcome]
    triad: dict[int, float]
    """GB/s of all ranks together, by rank count."""
    network: Network | None


def tree_depth(ranks: int) -> int:
    return math.ceil(math.log2(ranks))


def read_machine(study: Study, given: Given) -> Machine:
    folders = [folder for ranks in study.ranks if (folder := study.probe_folder(ranks))]
    probes = [read_outcome(folder) for folder in folders]
    runs = [probe.summary for probe in probes if probe.summary]
    triad = {
        run.ranks: row["gb_per_s"]
        for run in runs
        for row in run.results.get("probes", [])
        if row["name"] == "triad"
    }
    return Machine(probes, triad, _network(_measured_network(runs[-1]) if runs else None, given))


def _measured_network(run: Summary) -> Network | None:
    halo, allreduce = run.results.get("halo"), run.results.get("allreduce")
    if run.ranks == 1 or not halo or not allreduce:
        return None
    return Network(
        # The probe sends to two neighbours.
        latency=min(row["seconds"] for row in halo) / 2,
        gb_per_s=max(row["gb_per_s"] for row in halo),
        allreduce_latency=min(row["seconds"] for row in allreduce) / tree_depth(run.ranks),
        source=f"measured by the bandwidth plug-in on {run.ranks} ranks",
    )


def _network(measured: Network | None, given: Given) -> Network | None:
    if given == Given():
        return measured
    if given.latency and given.gb_per_s:
        allreduce = given.allreduce_latency or given.latency
        return Network(given.latency, given.gb_per_s, allreduce, "given on the command line")
    return measured and Network(
        given.latency or measured.latency,
        given.gb_per_s or measured.gb_per_s,
        given.allreduce_latency or measured.allreduce_latency,
        f"partly given on the command line, partly {measured.source}",
    )
