"""Turns a study's runs into speed-ups and efficiencies."""

from dataclasses import dataclass

from ..summary import Summary
from .definition import Study, Variant
from .outcome import Outcome, read_outcome


@dataclass(frozen=True)
class Point:
    """The repeats on one rank count."""

    ranks: int
    outcomes: list[Outcome]

    @property
    def runs(self) -> list[Summary]:
        """Those that succeeded, the fastest first."""
        done = [outcome.summary for outcome in self.outcomes if outcome.summary]
        return sorted(done, key=lambda run: run.loop_seconds)

    @property
    def median(self) -> Summary:
        """A real run, so that its figures add up: of two in the middle, the faster."""
        return self.runs[(len(self.runs) - 1) // 2]


@dataclass(frozen=True)
class Series:
    """One variant on all rank counts."""

    variant: Variant
    is_weak: bool
    points: list[Point]

    @property
    def measured(self) -> list[Point]:
        return [point for point in self.points if point.runs]

    def rate(self, run: Summary) -> float:
        """A larger problem may need more iterations, which is no fault of the parallel code."""
        return run.cell_count / run.seconds_per_unit if self.is_weak else 1 / run.loop_seconds

    def speed_up(self, run: Summary) -> float:
        """Against the smallest rank count that has a result."""
        return self.rate(run) / self.rate(self.measured[0].median)

    def ideal_speed_up(self, ranks: int) -> float:
        return ranks / self.measured[0].ranks

    def efficiency(self, run: Summary) -> float:
        return self.speed_up(run) / self.ideal_speed_up(run.ranks)


def read_series(study: Study) -> list[Series]:
    def point(variant: Variant, ranks: int) -> Point:
        return Point(ranks, [read_outcome(folder) for folder in study.run_folders(variant, ranks)])

    return [
        Series(variant, study.kind == "weak", [point(variant, ranks) for ranks in study.ranks])
        for variant in study.variants
    ]
