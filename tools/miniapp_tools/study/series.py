"""Turns a study's runs into speed-ups and efficiencies."""

from dataclasses import dataclass

from ..summary import FigureOfMerit, Summary, median_run
from .definition import Study, Variant
from .machine import Given, Machine, read_machine
from .outcome import Outcome, read_outcome


@dataclass(frozen=True)
class Point:
    """The repeats on one rank count."""

    ranks: int
    outcomes: list[Outcome]
    position: int
    """On the study's axis: the ranks, or the nodes."""
    warmup: Summary | None = None

    @property
    def runs(self) -> list[Summary]:
        """Those that succeeded, the fastest first."""
        done = [outcome.summary for outcome in self.outcomes if outcome.summary]
        return sorted(done, key=lambda run: run.loop_seconds)

    @property
    def median(self) -> Summary:
        return median_run(self.runs)

    @property
    def is_wrong(self) -> bool:
        return any(outcome.is_wrong for outcome in self.outcomes)

    @property
    def figures(self) -> list[FigureOfMerit]:
        """The best first. One wrong answer discredits all runs."""
        figures = [run.figure for run in self.runs if run.figure and not self.is_wrong]
        return sorted(figures, key=lambda figure: -figure.value)

    @property
    def figure(self) -> FigureOfMerit | None:
        return self.figures[(len(self.figures) - 1) // 2] if self.figures else None

    @property
    def figure_spread(self) -> float:
        return (
            (self.figures[0].value - self.figures[-1].value) / self.figure.value
            if self.figure
            else 0
        )

    @property
    def spread(self) -> float:
        """From the fastest run to the slowest, over the median."""
        return (self.runs[-1].loop_seconds - self.runs[0].loop_seconds) / self.median.loop_seconds


@dataclass(frozen=True)
class Series:
    """One variant on all rank counts."""

    variant: Variant
    is_weak: bool
    points: list[Point]
    machine: Machine
    axis: str = "ranks"

    @property
    def measured(self) -> list[Point]:
        return [point for point in self.points if point.runs]

    @property
    def outcomes(self) -> list[Outcome]:
        return [outcome for point in self.points for outcome in point.outcomes]

    def rate(self, run: Summary) -> float:
        """A larger problem may need more iterations, which is no fault of the parallel code."""
        return run.cell_count / run.seconds_per_unit if self.is_weak else 1 / run.loop_seconds

    def speed_up(self, run: Summary) -> float:
        """Against the smallest rank count that has a result."""
        return self.rate(run) / self.rate(self.measured[0].median)

    def efficiency(self, run: Summary) -> float:
        return self.speed_up(run) / (run.ranks / self.measured[0].ranks)


def read_series(study: Study, given: Given) -> list[Series]:
    def point(variant: Variant, ranks: int) -> Point:
        outcomes = [read_outcome(folder) for folder in study.run_folders(variant, ranks)]
        warmup = read_outcome(study.warmup_folder(variant, ranks)).summary
        return Point(ranks, outcomes, ranks // study.ranks_in_unit(variant), warmup)

    return [
        Series(
            variant,
            study.kind == "weak",
            [point(variant, ranks) for ranks in study.rank_counts(variant)],
            read_machine(study, variant, given),
            study.axis,
        )
        for variant in study.variants
    ]
