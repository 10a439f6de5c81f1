"""A model of the time for one iteration: kernels, halo messages and all-reduces, one after another.

The largest measured run gives the kernels' rate and the counts of messages; the network's figures
give their cost. Nothing is fitted to the measured times of communication.
"""

import math
from dataclasses import dataclass

from ..summary import Summary
from .machine import Network, tree_depth

PROJECTED_RANKS = (2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 10_000)


@dataclass(frozen=True)
class Subdomain:
    """A rank's share of the mesh, and its borders with other ranks."""

    cells: float
    sides: float
    border_cells: float

    @classmethod
    def average_of(cls, run: Summary) -> "Subdomain":
        sides = border_cells = 0.0
        for axis in (0, 1):
            parts = run.split[axis]
            cuts = parts if run.periodic[axis] and parts > 1 else parts - 1
            sides += 2 * cuts / parts
            border_cells += 2 * cuts * run.cells[1 - axis] / run.ranks
        return cls(run.cell_count / run.ranks, sides, border_cells)

    @classmethod
    def inner_square(cls, cells: float) -> "Subdomain":
        return cls(cells, 4, 4 * math.sqrt(cells))


@dataclass(frozen=True)
class Prediction:
    """Seconds for one iteration, step or run."""

    ranks: int
    cells_per_rank: float
    compute: float
    halo: float
    allreduce: float

    @property
    def seconds(self) -> float:
        return self.compute + self.halo + self.allreduce


@dataclass(frozen=True)
class Model:
    largest: Summary
    network: Network

    @property
    def seconds_per_cell(self) -> float:
        """Of the busiest rank, which sets the pace."""
        run = self.largest
        return run.compute.max / run.units / (run.cell_count / run.ranks)

    def for_run(self, run: Summary) -> Prediction:
        return self._predict(run.ranks, Subdomain.average_of(run))

    def error(self, run: Summary) -> float:
        return self.for_run(run).seconds / run.seconds_per_unit - 1

    def projection(self, is_weak: bool) -> list[Prediction]:
        """Beyond the largest run, as long as every rank has a cell."""
        run = self.largest
        shares = {
            ranks: run.cell_count / (run.ranks if is_weak else ranks) for ranks in PROJECTED_RANKS
        }
        return [
            self._predict(ranks, Subdomain.inner_square(cells))
            for ranks, cells in shares.items()
            if ranks > run.ranks and cells >= 1
        ]

    def _predict(self, ranks: int, share: Subdomain) -> Prediction:
        run, network = self.largest, self.network
        known = Subdomain.average_of(run)
        messages = run.halo_messages / run.ranks * share.sides / known.sides
        sent_bytes = run.halo_bytes / run.ranks * share.border_cells / known.border_cells
        halo = messages * network.latency + sent_bytes / (network.gb_per_s * 1e9)
        allreduce = run.loop_allreduces * tree_depth(ranks) * network.allreduce_latency
        compute = share.cells * self.seconds_per_cell
        return Prediction(ranks, share.cells, compute, halo / run.units, allreduce / run.units)


def model_of(largest: Summary, network: Network | None) -> Model | None:
    """A run on one rank has no messages to count."""
    return Model(largest, network) if network and largest.ranks > 1 else None
