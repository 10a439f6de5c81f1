"""Pairs the runs of two machines, builds or commits, and gives their ratios with the noise."""

from dataclasses import dataclass
from pathlib import Path
from statistics import median

from ..errors import InputError
from ..summary import Summary, read_summary
from . import suite
from .definition import FILE_NAME, SUITE_FILE_NAME, Study
from .machine import Given
from .series import read_series


@dataclass(frozen=True)
class Side:
    """One of the things that are compared."""

    name: str
    points: dict[str, dict[int, list[Summary]]]
    """By case and variant, and then by ranks or nodes. A point that has failed has no runs."""
    cases: dict[str, str]

    @property
    def runs(self) -> list[Summary]:
        return [run for case in self.points.values() for runs in case.values() for run in runs]


def read_side(folder: Path, name: str) -> Side:
    if (folder / SUITE_FILE_NAME).exists():
        studies = {study.name: study for study in suite.studies_in(folder)}
    elif (folder / FILE_NAME).exists():
        studies = {"": Study.load(folder)}
    elif (folder / "summary.json").exists():
        run = read_summary(folder / "summary.json")
        return Side(name, {"": {run.ranks: [run] if run.is_whole else []}}, {})
    else:
        raise InputError(f"{folder} is not the folder of a suite, a study or a run")
    side = Side(name, {}, {})
    for case, study in studies.items():
        for series in read_series(study, Given()):
            label = ", ".join(filter(None, [case, series.variant.label]))
            side.points[label] = {
                point.position: [] if point.is_wrong else point.runs for point in series.points
            }
            side.cases[label] = study.case_file(series.variant).read_text("utf-8", "replace")
    return side


@dataclass(frozen=True)
class Pair:
    case: str
    base: list[Summary]
    other: list[Summary]

    @property
    def ranks(self) -> str:
        counts = dict.fromkeys(str(runs[0].ranks) for runs in (self.base, self.other) if runs)
        return " and ".join(counts)

    @property
    def has_figures(self) -> bool:
        return all(run.figure for run in self.base + self.other)

    @property
    def obstacle(self) -> str:
        """Why there is no ratio, if there is none."""
        if not (self.base and self.other):
            return "no result" if self.base else "no result to compare with"
        first, second = self.base[0], self.other[0]
        if first.figure and second.figure:
            return "" if first.figure.name == second.figure.name else "another problem"
        problems = {
            (run.physics, run.cells, run.steps if run.has_mesh else 0) for run in (first, second)
        }
        return "another problem" if len(problems) > 1 else ""

    def speeds(self, runs: list[Summary]) -> list[float]:
        return [
            run.figure.value if run.figure and self.has_figures else 1 / run.loop_seconds
            for run in runs
        ]

    @property
    def ratio(self) -> float:
        """Of the median speeds. Above 1, the other side is the faster."""
        return median(self.speeds(self.other)) / median(self.speeds(self.base))

    @property
    def noise(self) -> tuple[float, float] | None:
        """The least and the greatest ratio of any two runs. A single run tells nothing of it."""
        base, other = self.speeds(self.base), self.speeds(self.other)
        if min(len(base), len(other)) < 2:
            return None
        return min(other) / max(base), max(other) / min(base)

    @property
    def is_within_noise(self) -> bool:
        return self.noise is not None and self.noise[0] <= 1 <= self.noise[1]

    def regresses(self, threshold: float) -> bool:
        """A result that has gone missing is a regression too."""
        if self.obstacle:
            return bool(self.base)
        return self.ratio < 1 - threshold and not self.is_within_noise


def pairs_of(base: Side, other: Side) -> list[Pair]:
    if not base.points.keys() & other.points.keys():
        raise InputError(f"{base.name} and {other.name} have no case in common")
    pairs = []
    for case, ours in base.points.items():
        theirs = other.points.get(case, {})
        if len(ours) == len(theirs) == 1:
            # A node of GPUs may be set against a node of CPUs, with other ranks.
            pairs.append(Pair(case, *ours.values(), *theirs.values()))
        else:
            pairs += [Pair(case, runs, theirs.get(count, [])) for count, runs in ours.items()]
    return pairs
