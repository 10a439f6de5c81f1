"""What the machine can do: the bandwidth plug-in's figures, or the user's."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from ..summary import Summary, median_run
from .definition import Study, Variant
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
    """What the command line tells the model. Its figures replace the measured ones."""

    latency: float | None = None
    gb_per_s: float | None = None
    allreduce_latency: float | None = None
    fit_up_to: int | None = None
    """The model may know nothing of runs on more ranks."""
    fastest: bool = False
    """Other work only ever slows a run, so the fastest repeat is the least disturbed."""

    def run_to_model(self, repeats: Iterable[Summary]) -> Summary:
        if self.fastest:
            return min(repeats, key=lambda run: run.loop_seconds)
        return median_run(repeats)


@dataclass(frozen=True)
class Machine:
    probes: list[Outcome]
    triad: dict[int, float]
    """GB/s of all ranks together, by rank count."""
    gflop_per_s: dict[int, dict[str, float]]
    """Of all ranks together, by rank count and precision."""
    network: Network | None


def tree_depth(ranks: int) -> int:
    return math.ceil(math.log2(ranks))


def read_machine(study: Study, variant: Variant, given: Given) -> Machine:
    folders = [study.probe_folder(variant, ranks) for ranks in study.rank_counts(variant)]
    probes = [read_outcome(folder) for folder in folders if folder]
    runs = [probe.summary for probe in probes if probe.summary]
    triad = {
        run.ranks: row["gb_per_s"]
        for run in runs
        for row in run.results.get("probes", [])
        if row["name"] == "triad"
    }
    peaks = {
        run.ranks: {row["precision"]: row["gflop_per_s"] for row in run.results.get("flops", [])}
        for run in runs
    }
    fitted = [run for run in runs if run.ranks <= (given.fit_up_to or run.ranks)]
    network = _network(_measured_network(fitted[-1]) if fitted else None, given)
    return Machine(probes, triad, peaks, network)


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
    if not (given.latency or given.gb_per_s or given.allreduce_latency):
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
