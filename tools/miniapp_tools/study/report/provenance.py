"""What made a set of runs, and which runs have no result."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from ...summary import Summary
from ..outcome import Outcome, State
from .page import Content, Html, table, tag


def facts_of(runs: Iterable[Summary]) -> dict[str, str]:
    """Where the runs differ, a fact lists all their values."""
    facts: dict[str, set[str]] = defaultdict(set)
    for run in runs:
        for name, value in run.provenance.items():
            facts[name].add(value)
    if len(dates := facts["date"]) > 1:
        facts["date"] = {f"{min(dates)} to {max(dates)}"}
    names = sorted(facts, key=lambda name: (name[0].isupper(), name))
    return {name: "; ".join(sorted(facts[name])) for name in names if facts[name]}


def provenance(command: str, runs: Iterable[Summary]) -> Iterator[Html]:
    yield tag("h2", "Provenance")
    yield tag("pre", command)
    yield table([], facts_of(runs).items(), "words")


def missing_runs(folder: Path, outcomes: Iterable[Outcome]) -> Iterator[Html]:
    def row(outcome: Outcome) -> list[Content]:
        state = tag("span", outcome.state.value, style="failed")
        return [os.path.relpath(outcome.folder, folder), state, outcome.reason]

    if rows := [
        row(run)
        for run in {each.folder: each for each in outcomes}.values()
        if run.state is not State.DONE
    ]:
        yield tag("h2", "Runs without a result")
        yield tag("p", "These are left out of every figure below.")
        yield table(["folder", "state", "reason"], rows, "words")
