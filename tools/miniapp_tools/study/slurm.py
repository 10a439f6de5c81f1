"""Runs a study as SLURM jobs, one for each rank count and placement."""

import os
import subprocess
import time
from collections import defaultdict
from collections.abc import Sequence

from ..errors import RunError
from .files import publish
from .launch import Placement
from .runs import Planner, Run, script_for

LONGEST_PAUSE = 30


def submit(planner: Planner, options: Sequence[str]) -> set[str]:
    """Returns the study's jobs, with those that an earlier call left in the queue."""
    folder = planner.study.folder / "jobs"
    folder.mkdir(exist_ok=True)
    runs: dict[Placement, list[Run]] = defaultdict(list)
    for run in planner.missing_runs():
        runs[run.placement].append(run)
    queued, jobs = queued_jobs(), set()
    for placement in runs:
        script, record = folder / f"{placement.name}.sh", folder / f"{placement.name}.id"
        if record.exists() and (job := record.read_text()) in queued:
            print(f"{placement.ranks} rank(s): job {job} is still in the queue", flush=True)
        else:
            publish(script, os.fsencode(script_for(planner.study, runs[placement])))
            placing = [f"--chdir={folder}", "--job-name=miniapp-study"]
            reply = _ask(
                ["sbatch", "--parsable", *placing, *options, *_size(placement), str(script)]
            )
            job = reply.strip().partition(";")[0]
            publish(record, job.encode())
            print(f"{placement.ranks} rank(s): submitted job {job}", flush=True)
        jobs.add(job)
    return jobs


def _size(placement: Placement) -> list[str]:
    options = [f"--ntasks={placement.ranks}"]
    if placement.ranks_per_node:
        options.append(f"--nodes={placement.nodes}")
    if placement.threads:
        options.append(f"--cpus-per-task={placement.threads}")
    return options


def queued_jobs() -> set[str]:
    return set(_ask(["squeue", "--me", "--noheader", "--format=%i"]).split())


def wait_for(jobs: set[str]) -> None:
    """Asks ever more seldom, to spare the controller."""
    pause = 1.0
    while jobs & queued_jobs():
        time.sleep(pause)
        pause = min(1.1 * pause, LONGEST_PAUSE)


def _ask(command: list[str]) -> str:
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode != 0:
        raise RunError(f"{command[0]} failed: {done.stderr.strip()}")
    return done.stdout
