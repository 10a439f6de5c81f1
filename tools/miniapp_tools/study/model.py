"""A model of the time for one iteration, step or run on P ranks:

    T(P) = C(P)  +  halo(P)  +  all-reduces(P)  +  w C(P) (H_P − 1)
    C(P) = K(P) (1 + s log₂ n),    with n ranks on a node

K is the kernels' time in a loopback run of the real subdomain, which also counts the messages and
bytes of the halo. The network's figures give their cost. Two numbers are fitted to the measured
runs: s, by which kernels slow down as ranks share a node, and w, the scatter of the ranks' times.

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
from .machine import Given, Network, tree_depth
from .outcome import read_outcome

GREATEST_MISS = 0.3
# A wait that is longer than this, in times of the kernels, is not caused by their scatter.
GREATEST_SCATTER = 1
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
    def of(cls, run: Summary, cells: int, exchanges: float) -> "RankAlone":
        """The run may have more cells than the rank, if the case could not be cut to its size.

        On a tiny mesh a solve ends early, and what it exchanges once would count for too much. So
        the run gives only the cost of an exchange, and `exchanges` says how many an iteration has.
        """
        scale = exchanges / run.halo_messages if run.halo_messages else 1 / run.units
        sent = run.stand_in_bytes / run.halo_bytes if run.halo_bytes else 0
        return cls(
            cells,
            kernels=cells / run.cell_count * run.compute.mean / run.units,
            packing=scale * (sent * run.halo.mean + run.allreduce.mean),
            messages=scale * run.stand_in_messages,
            bytes=scale * run.stand_in_bytes,
        )


def computes(run: Summary) -> bool:
    """A GPU's rounds are timed by samples, which can claim all of a short or disturbed run."""
    return run.compute.mean > 0


def read_ranks_alone(case: Path, repeats: int, given: Given) -> dict[int, RankAlone]:
    """By the job's rank count. A smaller mesh has another answer, so checks do not count."""
    found, exchanges = {}, 0.0
    for share in read_shares(case):
        outcomes = (read_outcome(share.folder(case, k + 1), checked=False) for k in range(repeats))
        if runs := [each.summary for each in outcomes if each.summary and computes(each.summary)]:
            run = given.run_to_model(runs)
            # The first share is the largest. In loopback, each exchange is one message.
            exchanges = exchanges or run.halo_messages / run.units
            found[share.ranks] = RankAlone.of(run, math.prod(share.cells), exchanges)
    return found


def slope(pairs: Sequence[tuple[float, float]]) -> float:
    """Of the line through the origin that fits the points (x, y) best, by least squares."""
    return sum(x * y for x, y in pairs) / sum(x * x for x, _ in pairs)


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
    largest: Summary
    """Of the runs that it was fitted to."""
    full_node: int
    """The most ranks that share a node."""
    slowdown: float = 0
    scatter: float = 0

    @classmethod
    def fit(
        cls,
        alone: Mapping[int, RankAlone],
        network: Network,
        runs: Sequence[Summary],
        full_node: int,
    ) -> "Model":
        """Each run must have its loopback run, and both some time in their kernels."""
        model = cls(alone, network, max(runs, key=lambda run: run.ranks), full_node)
        slowdowns, waits = [], []
        for run in runs:
            ideal, computed = model.predict(run.ranks), run.compute.mean / run.units
            waited = run.seconds_per_unit - computed - ideal.halo - ideal.allreduce
            slowdowns.append((model._doublings(run.ranks), computed / ideal.compute - 1))
            waits.append((longest_delay(run.ranks), waited / computed))
        return replace(model, slowdown=slope(slowdowns), scatter=max(slope(waits), 0))

    def _doublings(self, ranks: int) -> float:
        """With a node to itself a rank still differs from a loopback run, so that counts as one."""
        return math.log2(max(min(ranks, self.full_node), 2))

    def predict(self, ranks: int) -> Prediction:
        alone, network, largest = self.alone[ranks], self.network, self.largest
        # Neighbours do not speed a rank up, so a gain is the loopback's error, and does not grow.
        beside = ranks if self.slowdown > 0 else min(ranks, largest.ranks)
        compute = alone.kernels * (1 + self.slowdown * self._doublings(beside))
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

    def range(self, ranks: int, uncertainty: float) -> tuple[float, float]:
        """`uncertainty` is that of the fitted points, as a fraction.

        At best, a fuller node slows the kernels no further, and the delays are normal, so that
        their longest grows more slowly. At worst, all that the model adds beyond the fitted runs
        doubles, and a loaded network takes twice as long as in the probes.
        """
        central, known = self.predict(ranks), self.largest.ranks
        least = most = central.seconds
        if ranks > known:
            compute = central.alone.kernels * (1 + self.slowdown * self._doublings(known))
            waiting = self.scatter * compute * longest_delay(known)
            growth = longest_normal_delay(ranks) / longest_normal_delay(known)
            least = compute + central.halo + central.allreduce + waiting * growth
            most = 2 * central.seconds - compute - waiting - central.alone.packing
        margin = 1 + max(LEAST_UNCERTAINTY, uncertainty)
        return least / margin, most * margin

    def worst_miss(self, runs: Sequence[Summary]) -> Summary | None:
        """The run that shows the model to be wrong, if there is one."""
        worst = max(runs, key=lambda run: abs(self.error(run)))
        return worst if abs(self.error(worst)) > GREATEST_MISS else None
