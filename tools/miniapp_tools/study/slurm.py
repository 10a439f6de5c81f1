"""Runs a study as SLURM jobs, one for each rank count."""

import math
import os
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass

from ..errors import RunError
from .files import publish
from .runs import Planner, script_for

LONGEST_PAUSE = 30


@dataclass(frozen=True)
class Slurm:
    options: Sequence[str]
    ranks_per_node: int | None

    def submit(self, planner: Planner) -> set[str]:
        """Returns the study's jobs, with those that an earlier call left in the queue."""
        folder = planner.study.folder / "jobs"
        folder.mkdir(exist_ok=True)
        queued, jobs = queued_jobs(), set()
        for ranks in planner.study.ranks:
            script, record = folder / f"{ranks}_ranks.sh", folder / f"{ranks}_ranks.id"
            if record.exists() and (job := record.read_text()) in queued:
                print(f"{ranks} rank(s): job {job} is still in the queue", flush=True)
            elif runs := planner.missing_runs(ranks):
                publish(script, os.fsencode(script_for(planner.study, runs)))
                placing = [f"--chdir={folder}", "--job-name=miniapp-study", *self._size(ranks)]
                reply = _ask(["sbatch", "--parsable", *placing, *self.options, str(script)])
                job = reply.strip().partition(";")[0]
                publish(record, job.encode())
                print(f"{ranks} rank(s): submitted job {job}", flush=True)
            else:
                continue
            jobs.add(job)
        return jobs

    def _size(self, ranks: int) -> list[str]:
        if self.ranks_per_node is None:
            return [f"--ntasks={ranks}"]
        return [f"--ntasks={ranks}", f"--nodes={math.ceil(ranks / self.ranks_per_node)}"]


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
