"""A model of the time for one iteration, step or run on P ranks:

    T(P) = s K(P)  +  halo(P)  +  all-reduces(P)  +  w s K(P) (H_P − 1)

K is the kernels' time in a loopback run of the real subdomain, which also counts the messages and
bytes of the halo. The network's figures give their cost. Two numbers are fitted to the measured
runs: s, by which kernels are slower beside other ranks than alone, and w, the ranks' scatter.

The last term is the wait for the slowest rank. Of P delays with an exponential tail, the longest
exceeds the mean by H_P − 1 = ½ + ⅓ + … + 1/P times their standard deviation.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import NormalDist

from ..summary import Summary
from .loopback import read_shares
from .machine import Network, tree_depth
from .outcome import read_outcome

GREATEST_MISS = 0.3
# Even a model that meets every point is no surer than two runs on a quiet machine.
LEAST_UNCERTAINTY = 0.05


@dataclass(frozen=True)
class RankAlone:
    """What a loopback run tells of one rank's iteration."""

    cells: int
    kernels: float
    packing: float
    """The seconds that its messages take without a network."""
    messages: float
    bytes: float

    @classmethod
    def of(cls, run: Summary, cells: int) -> "RankAlone":
        """The run may have more cells than the rank, if the case could not be cut to its size."""
        share = cells / run.cell_count
        sent = run.stand_in_bytes / run.halo_bytes if run.halo_bytes else 0
        return cls(
            cells,
            kernels=share * run.compute.mean / run.units,
            packing=(sent * run.halo.mean + run.allreduce.mean) / run.units,
            messages=run.stand_in_messages / run.units,
            bytes=run.stand_in_bytes / run.units,
        )


def read_ranks_alone(case: Path) -> dict[int, RankAlone]:
    """By the job's rank count. A smaller mesh has another answer, so checks do not count."""
    return {
        share.ranks: RankAlone.of(run, math.prod(share.cells))
        for share in read_shares(case)
        if (run := read_outcome(share.folder(case), checked=False).summary)
    }


def longest_delay(ranks: int) -> float:
    """In standard deviations above the mean, for an exponential tail."""
    return sum(1 / k for k in range(2, ranks + 1))


def longest_normal_delay(ranks: int) -> float:
    """The same for a normal distribution, by Blom's approximation."""
    return NormalDist().inv_cdf((ranks - 0.375) / (ranks + 0.25))


@dataclass(frozen=True)
class Prediction:
    """Seconds for one iteration, step or run."""

    ranks: int
    alone: RankAlone
    compute: float
    halo: float
    allreduce: float
    waiting: float

    @property
    def seconds(self) -> float:
        return self.compute + self.halo + self.allreduce + self.waiting


@dataclass(frozen=True)
class Model:
    alone: Mapping[int, RankAlone]
    network: Network
    fitted: Sequence[Summary]
    slowdown: float = 1
    scatter: float = 0

    @classmethod
    def fit(
        cls, alone: Mapping[int, RankAlone], network: Network, runs: Sequence[Summary]
    ) -> "Model":
        """Each run must have its loopback run."""
        computed = [run.compute.mean / run.units / alone[run.ranks].kernels for run in runs]
        model = cls(alone, network, runs, slowdown=sum(computed) / len(computed))
        products = squares = 0.0
        for run in runs:
            unhindered = model.predict(run.ranks)
            waited = (run.loop_seconds - run.compute.mean) / run.units
            waited -= unhindered.halo + unhindered.allreduce
            lever = run.compute.mean * longest_delay(run.ranks) / run.loop_seconds
            products += lever * waited / run.seconds_per_unit
            squares += lever**2
        return replace(model, scatter=max(products / squares, 0))

    def predict(self, ranks: int) -> Prediction:
        alone, network, largest = self.alone[ranks], self.network, self.fitted[-1]
        compute = self.slowdown * alone.kernels
        sending = alone.messages * network.latency + alone.bytes / (network.gb_per_s * 1e9)
        allreduces = largest.loop_allreduces / largest.units
        return Prediction(
            ranks,
            alone,
            compute,
            halo=alone.packing + sending,
            allreduce=allreduces * tree_depth(ranks) * network.allreduce_latency,
            waiting=self.scatter * compute * longest_delay(ranks),
        )

    def error(self, run: Summary) -> float:
        return self.predict(run.ranks).seconds / run.seconds_per_unit - 1

    def range(self, ranks: int, spread: float) -> tuple[float, float]:
        """`spread` is that of the repeats, relative to their median.

        At best the delays are normal, and their longest grows more slowly. At worst a
        loaded network takes twice as long as in the probes, and so does the added waiting.
        """
        central, known = self.predict(ranks), self.fitted[-1].ranks
        least = most = central.seconds
        if ranks > known:
            unit = self.scatter * central.compute * longest_delay(known)
            least -= central.waiting - unit * longest_normal_delay(ranks) / longest_normal_delay(
                known
            )
            most += (
                central.halo - central.alone.packing + central.allreduce + central.waiting - unit
            )
        margin = 1 + max(LEAST_UNCERTAINTY, spread, *(abs(self.error(run)) for run in self.fitted))
        return least / margin, most * margin

    def worst_miss(self, runs: Sequence[Summary]) -> Summary | None:
        """The run that shows the model to be wrong, if there is one."""
        worst = max(runs, key=lambda run: abs(self.error(run)))
        return worst if abs(self.error(worst)) > GREATEST_MISS else None
