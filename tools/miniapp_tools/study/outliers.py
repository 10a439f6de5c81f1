"""Finds the ranks and links that are much slower than the others, in runs of the probes."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median_high, median_low

from ..summary import Summary

# Sound links differ too, with the number of switches on their way.
LINK_FACTOR = 2


@dataclass(frozen=True)
class Rank:
    number: int
    host: str
    rates: dict[str, float]
    """By probe, in its unit."""


@dataclass(frozen=True)
class Link:
    ends: tuple[str, str]
    """Hosts or, within one node, ranks."""
    round: int
    latency: float
    gb_per_s: float


@dataclass(frozen=True)
class Outlier:
    where: str
    probe: str
    value: float
    median: float

    @property
    def slowdown(self) -> float:
        return max(self.value / self.median, self.median / self.value)


UNITS = {"triad": "GB/s", "kernel": "GFLOP/s", "latency": "µs", "bandwidth": "GB/s"}


@dataclass(frozen=True)
class Survey:
    """The best that each rank and link did in any run: a fault persists, where noise does not."""

    ranks: list[Rank]
    links: list[Link]

    @classmethod
    def of(cls, runs: Sequence[Summary]) -> "Survey":
        return cls(_best_ranks(runs), _best_links(runs))

    def median(self, probe: str) -> float:
        """Of two in the middle it is the better, so that one slow part of two stands out."""
        if probe == "latency":
            return median_low(1e6 * link.latency for link in self.links)
        if probe == "bandwidth":
            return median_high(link.gb_per_s for link in self.links)
        return median_high(rank.rates[probe] for rank in self.ranks)

    def outliers(self, tolerance: float) -> list[Outlier]:
        """The worst come first."""
        medians = {probe: self.median(probe) for probe in self.ranks[0].rates}
        found = [
            Outlier(f"rank {rank.number} on {rank.host}", probe, rate, medians[probe])
            for rank in self.ranks
            for probe, rate in rank.rates.items()
            if rate < (1 - tolerance) * medians[probe]
        ]
        found += [outlier for _, outlier in self._slow_links()]
        return sorted(found, key=lambda outlier: -outlier.slowdown)

    def badly_connected(self) -> list[str]:
        """The nodes with several links, all of which are slow."""
        total = Counter(end for link in self.links for end in link.ends)
        slow = Counter(
            end for link in {link for link, _ in self._slow_links()} for end in link.ends
        )
        return sorted(end for end in slow if slow[end] == total[end] > 1)

    def _slow_links(self) -> list[tuple[Link, Outlier]]:
        if not self.links:
            return []
        latency, bandwidth, found = self.median("latency"), self.median("bandwidth"), []
        for link in self.links:
            where = f"link between {' and '.join(link.ends)}"
            if 1e6 * link.latency > LINK_FACTOR * latency:
                found.append((link, Outlier(where, "latency", 1e6 * link.latency, latency)))
            if link.gb_per_s < bandwidth / LINK_FACTOR:
                found.append((link, Outlier(where, "bandwidth", link.gb_per_s, bandwidth)))
        return found


def _best_ranks(runs: Sequence[Summary]) -> list[Rank]:
    best: dict[tuple[int, str], dict[str, float]] = defaultdict(dict)
    for run in runs:
        (triad,) = (row for row in run.results["probes"] if row["name"] == "triad")
        (kernel,) = (row for row in run.results["flops"] if row["precision"] == "double")
        for probe, row in {"triad": triad, "kernel": kernel}.items():
            for number, host in enumerate(run.hosts):
                rate = row["amount_by_rank"][number] / row["seconds_by_rank"][number] / 1e9
                best[number, host][probe] = max(rate, best[number, host].get(probe, 0))
    return [Rank(number, host, rates) for (number, host), rates in sorted(best.items())]


def _best_links(runs: Sequence[Summary]) -> list[Link]:
    best: dict[tuple[str, str], Link] = {}
    for run in runs:
        names = run.hosts if run.nodes > 1 else [f"rank {number}" for number in range(run.ranks)]
        for row in run.results["pairs"]:
            ends = names[row["first_rank"]], names[row["second_rank"]]
            link = Link(ends, row["round"], row["latency_seconds"], row["gb_per_s"])
            known = best.get(ends, link)
            best[ends] = Link(
                ends,
                link.round,
                min(link.latency, known.latency),
                max(link.gb_per_s, known.gb_per_s),
            )
    return list(best.values())
