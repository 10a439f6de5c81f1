"""miniapp-study from start to end: check the cases, make the missing runs, report."""

import os
import shlex
import shutil
import sys
import tempfile
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from ..errors import FAILED, InputError
from . import options, slurm
from .cases import complete_case, find_program, prepare
from .conditions import Conditions
from .definition import Study
from .files import claim
from .machine import Given, read_machine
from .outcome import State
from .report import write_report
from .runs import Planner, run_here
from .series import read_series
from .table import write_table

PROBE_CASE = b"{physics: bandwidth, probes: [triad, halo, allreduce], repeats: 20}"


def main(arguments: Sequence[str]) -> int:
    wanted = options.parse(arguments)
    given = Given(wanted.latency, wanted.bandwidth, wanted.allreduce_latency)
    if wanted.kind == "report":
        return report(Study.load(wanted.folder), given)

    study = _define(wanted, shlex.join(["miniapp-study", *arguments]))
    program, launcher = find_program(wanted.miniapp), _launcher(wanted)
    cases = _cases(study, program, wanted)
    conditions = Conditions.of(program, launcher, wanted.ranks_per_node, cases.values())
    limit = ["timeout", "--foreground", str(wanted.timeout)] if wanted.timeout else []
    with claim(study.folder):
        prepare(study, cases, conditions)
        return _run(Planner(study, program, limit + launcher, wanted.retry_failed), wanted, given)


def _run(planner: Planner, wanted: Namespace, given: Given) -> int:
    study = planner.study
    if not wanted.slurm:
        run_here(planner)
        return report(study, given)

    jobs = slurm.Slurm(wanted.sbatch, wanted.ranks_per_node).submit(planner)
    if jobs and wanted.no_wait:
        print(f"when they have run: miniapp-study report {shlex.quote(str(study.folder))}")
        return 0
    slurm.wait_for(jobs)
    return report(study, given)


def report(study: Study, given: Given) -> int:
    all_series, machine = read_series(study), read_machine(study, given)
    table, page = study.folder / "study.csv", study.folder / "report.html"
    write_table(table, all_series, machine)
    write_report(page, study, all_series, machine)
    print(table, page, sep="\n")
    outcomes = [run for series in all_series for point in series.points for run in point.outcomes]
    missing = sum(outcome.state is not State.DONE for outcome in outcomes)
    if missing:
        print(f"error: {missing} of {len(outcomes)} runs have no result", file=sys.stderr)
    return FAILED if missing else 0


def _define(wanted: Namespace, command: str) -> Study:
    if len(dict(wanted.sweep)) < len(wanted.sweep):
        raise InputError("a key is swept twice; give all its values in one --sweep")
    name = Path(wanted.case[0]).stem
    folder = (wanted.output or Path("out") / f"{name}-{wanted.kind}").resolve()
    probes = os.path.relpath(wanted.probes.resolve(), folder) if wanted.probes else "probes"
    return Study(
        folder=folder,
        kind=wanted.kind,
        name=name,
        ranks=wanted.ranks,
        repeats=wanted.repeats,
        warmups=wanted.warmups,
        command=command,
        sweeps=dict(wanted.sweep),
        probes=None if wanted.no_probes else probes,
    )


def _launcher(wanted: Namespace) -> list[str]:
    if not wanted.slurm and (wanted.sbatch or wanted.ranks_per_node or wanted.no_wait):
        raise InputError("--sbatch, --ranks-per-node and --no-wait need --slurm")
    name, *flags = wanted.launcher or ["srun" if wanted.slurm else "mpirun"]
    if not (found := shutil.which(name)):
        raise InputError(f"cannot find the launcher {name}; give one with --launcher")
    return [os.path.abspath(found), *flags]


def _cases(study: Study, program: Path, wanted: Namespace) -> dict[Path, bytes]:
    cases = {
        study.case_file(variant): complete_case(
            program, wanted.case, wanted.set + variant.assignments
        )
        for variant in study.variants
    }
    if study.kind == "weak":
        # Refused here, rather than in every run, if the plug-in cannot grow.
        complete_case(program, [*wanted.case, "--enlarge", str(study.ranks[-1])], wanted.set)
    if study.probe_case_file:
        with tempfile.NamedTemporaryFile(suffix=".yaml", buffering=0) as file:
            file.write(PROBE_CASE)
            try:
                cases[study.probe_case_file] = complete_case(program, [file.name], wanted.probe_set)
            except InputError as error:
                raise InputError(f"cannot measure the machine (see --no-probes): {error}") from None
    return cases
