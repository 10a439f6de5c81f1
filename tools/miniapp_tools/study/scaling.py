"""miniapp-study strong and weak."""

import os
import sys
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from ..errors import FAILED, InputError
from .conduct import check, conduct, define, probe_case
from .definition import THREADS, Study
from .launch import Launcher
from .machine import Given
from .outcome import State
from .report.scaling import write_report
from .report.table import write_table
from .series import Series, read_series


def run(wanted: Namespace) -> Path | None:
    """Returns the study's folder, once its runs are over."""
    name = Path(wanted.case[0]).stem
    study = define(
        wanted, wanted.kind, name, wanted.output or Path("out") / f"{name}-{wanted.kind}"
    )
    if not wanted.no_probes:
        shared = wanted.probes and os.path.relpath(wanted.probes.resolve(), study.folder)
        study = replace(study, probes=shared or "probes")
    launcher = Launcher.of(wanted)
    checked = check(study, launcher.program, wanted.case, wanted.set)
    if study.probe_case_file:
        checked.cases[study.probe_case_file] = _probe_case(launcher.program, wanted.probe_set)
    has_network = study.probes or (wanted.latency and wanted.bandwidth)
    is_over = conduct([checked], launcher, wanted, wanted.project if has_network else [])
    return study.folder if is_over else None


def _probe_case(program: Path, keys: list[str]) -> bytes:
    try:
        try:
            return probe_case(
                program, ["probes=[triad, flops, halo, allreduce]", "repeats=20", *keys]
            )
        except InputError:
            # A build of an earlier version, which is to be compared with this one, lacks `flops`.
            return probe_case(program, ["probes=[triad, halo, allreduce]", "repeats=20", *keys])
    except InputError as error:
        raise InputError(f"cannot measure the machine (see --no-probes): {error}") from None


def write_files(study: Study, given: Given) -> list[Series]:
    all_series = read_series(study, given)
    write_table(study.folder / "study.csv", all_series)
    write_report(study.folder / "report.html", study, all_series, given)
    return all_series


def report(study: Study, given: Given) -> int:
    all_series = write_files(study, given)
    print(study.folder / "study.csv", study.folder / "report.html", sep="\n")
    return status_of(all_series)


def status_of(all_series: list[Series]) -> int:
    """Says, too, what has gone wrong."""
    for series in all_series:
        wanted = series.variant.count(THREADS)
        if wanted and series.measured and series.measured[0].median.threads != wanted:
            print(
                f"warning: the program did not use {wanted} threads; it needs a build with OpenMP",
                file=sys.stderr,
            )
            break
    outcomes = [outcome for series in all_series for outcome in series.outcomes]
    missing = sum(outcome.state is not State.DONE for outcome in outcomes)
    if missing:
        print(f"error: {missing} of {len(outcomes)} runs have no result", file=sys.stderr)
    return FAILED if missing else 0
