"""Takes studies from the command line to their last run: checks all, then runs what is missing."""

import os
import shlex
import tempfile
from argparse import Namespace
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from ..errors import InputError
from . import slurm
from .cases import complete_case, prepare
from .conditions import Conditions
from .definition import RANKS_PER_NODE, THREADS, VARIABLE, Study
from .files import claim
from .launch import Launcher
from .loopback import plan_shares
from .runs import Planner, run_here


@dataclass(frozen=True)
class Checked:
    """A study whose cases the program has accepted, with their complete texts."""

    study: Study
    cases: dict[Path, bytes]


def define(
    wanted: Namespace, kind: Literal["strong", "weak", "nodes"], name: str, folder: Path
) -> Study:
    if wanted.nodes and not wanted.ranks_per_node:
        raise InputError("--nodes needs --ranks-per-node")
    sweeps = [*wanted.sweep, *((VARIABLE + name, values) for name, values in wanted.env)]
    if len(dict(sweeps)) < len(sweeps):
        raise InputError("a key is swept twice; give all its values in one --sweep or --env")
    if wanted.threads:
        sweeps.append((THREADS, list(map(str, wanted.threads))))
    if len(wanted.ranks_per_node) > 1:
        sweeps.append((RANKS_PER_NODE, list(map(str, wanted.ranks_per_node))))
    return Study(
        folder=folder.resolve(),
        kind=kind,
        name=name,
        ranks=wanted.ranks,
        repeats=wanted.repeats,
        warmups=wanted.warmups,
        command=wanted.command,
        sweeps=dict(sweeps),
        nodes=wanted.nodes,
        ranks_per_node=wanted.ranks_per_node[0] if len(wanted.ranks_per_node) == 1 else None,
    )


def check(study: Study, program: Path, case: Sequence[str], keys: Sequence[str]) -> Checked:
    cases = {}
    for variant in study.variants:
        assignments = [*keys, *variant.assignments]
        cases[study.case_file(variant)] = complete_case(program, case, assignments)
        # Refused here, rather than in every run, if the case cannot grow so far.
        if enlarging := study.enlarging(variant, study.rank_counts(variant)[-1]):
            complete_case(program, [*case, *enlarging], assignments)
    return Checked(study, cases)


def probe_case(program: Path, keys: Sequence[str]) -> bytes:
    with tempfile.NamedTemporaryFile(suffix=".yaml", buffering=0) as file:
        file.write(b"physics: bandwidth")
        return complete_case(program, [file.name], keys)


def conduct(
    all_checked: Sequence[Checked],
    launcher: Launcher,
    wanted: Namespace,
    projected: Sequence[int] = (),
) -> bool:
    """Returns whether the runs are over; otherwise they wait in SLURM's queue."""
    jobs: set[str] = set()
    with ExitStack() as claims:
        for each in all_checked:
            claims.enter_context(claim(each.study.folder))
            on_node = each.study.ranks_per_node
            conditions = Conditions.of(
                launcher.program, launcher.words, on_node, each.cases.values()
            )
            prepare(each.study, each.cases, conditions)
        for study in (each.study for each in all_checked):
            for variant in study.variants if projected else []:
                plan_shares(study, variant, launcher.program, projected)
            if len(all_checked) > 1:
                print(study.name, flush=True)
            planner = Planner(study, launcher, wanted.retry_failed)
            if wanted.slurm:
                jobs |= slurm.submit(planner, wanted.sbatch)
            else:
                run_here(planner)
        if jobs and wanted.no_wait:
            folder = os.path.commonpath([each.study.folder for each in all_checked])
            print(f"when they have run: miniapp-study report {shlex.quote(folder)}")
            return False
        if jobs:
            slurm.wait_for(jobs)
    return True
