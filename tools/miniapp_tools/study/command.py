"""miniapp-study from start to end: check the cases, make the missing runs, report."""

import shlex
from collections.abc import Sequence
from pathlib import Path

from . import compare, nodes, options, scaling, suite
from .definition import SUITE_FILE_NAME, Study
from .machine import Given

RUNNERS = {"strong": scaling.run, "weak": scaling.run, "suite": suite.run, "nodes": nodes.run}


def main(arguments: Sequence[str]) -> int:
    wanted = options.parse(arguments)
    wanted.command = shlex.join(["miniapp-study", *arguments])
    if wanted.kind == "compare":
        return compare.report([wanted.base, *wanted.others], wanted.threshold, wanted.output)
    folder: Path | None = wanted.folder if wanted.kind == "report" else RUNNERS[wanted.kind](wanted)
    if folder is None:
        return 0
    if (folder / SUITE_FILE_NAME).exists():
        return suite.report(folder)
    study = Study.load(folder)
    if study.kind == "nodes":
        return nodes.report(study, wanted.tolerance)
    given = Given(
        wanted.latency, wanted.bandwidth, wanted.allreduce_latency, wanted.fit_up_to, wanted.fastest
    )
    return scaling.report(study, given)
