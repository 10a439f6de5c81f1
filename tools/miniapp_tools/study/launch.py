"""How a run is started: on how many ranks, nodes and threads, and by which command."""

import math
import os
import shutil
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..errors import InputError
from .cases import find_program
from .definition import THREADS, Study, Variant


@dataclass(frozen=True)
class Placement:
    """What is not given is left to the launcher."""

    ranks: int
    ranks_per_node: int | None
    threads: int | None

    @classmethod
    def of(cls, study: Study, variant: Variant, ranks: int) -> "Placement":
        on_node = study.ranks_on_node(variant)
        return cls(ranks, on_node and min(on_node, ranks), variant.count(THREADS))

    @property
    def nodes(self) -> int:
        return math.ceil(self.ranks / (self.ranks_per_node or self.ranks))

    @property
    def name(self) -> str:
        nodes = f"_on_{self.nodes}_nodes" if self.nodes > 1 else ""
        return f"{self.ranks}_ranks{nodes}" + (
            f"_of_{self.threads}_threads" if self.threads else ""
        )


@dataclass(frozen=True)
class Launcher:
    program: Path
    words: list[str]
    timeout: float | None

    @classmethod
    def of(cls, wanted: Namespace) -> "Launcher":
        if not wanted.slurm and (wanted.sbatch or wanted.no_wait):
            raise InputError("--sbatch and --no-wait need --slurm")
        program = find_program(wanted.miniapp)
        name, *flags = wanted.launcher or _usual_launcher(wanted)
        if not (found := shutil.which(name)):
            raise InputError(f"cannot find the launcher {name}; give one with --launcher")
        is_told = any("{ranks_per_node}" in flag or "{nodes}" in flag for flag in flags)
        if wanted.ranks_per_node and not (wanted.slurm or is_told):
            raise InputError(
                "with --ranks-per-node, the launcher must pass it on, as in"
                " --launcher 'mpiexec -ppn {ranks_per_node}'; or use --slurm"
            )
        return cls(program, [os.path.abspath(found), *flags], wanted.timeout)

    def command(
        self, placement: Placement, environment: Sequence[str], arguments: Sequence[str]
    ) -> list[str]:
        values = {
            "{ranks_per_node}": placement.ranks_per_node or placement.ranks,
            "{nodes}": placement.nodes,
            "{threads}": placement.threads or 1,
        }
        words = self.words
        for field, value in values.items():
            words = [word.replace(field, str(value)) for word in words]
        limit = ["timeout", "--foreground", str(self.timeout)] if self.timeout else []
        # Some variables are for the launcher, and not every launcher hands the others to the ranks.
        for_ranks = ["env", *environment] if environment else []
        # From SLURM 22.05 on, srun does not inherit the job's --cpus-per-task.
        for_srun = [f"SRUN_CPUS_PER_TASK={placement.threads}"] if placement.threads else []
        start = [*for_ranks, *for_srun, *limit, *words, "-n", str(placement.ranks)]
        return [*start, *for_ranks, str(self.program), *arguments]


def _usual_launcher(wanted: Namespace) -> list[str]:
    """The flags are Open MPI's."""
    if wanted.slurm:
        return ["srun"]
    if not (wanted.ranks_per_node or wanted.threads):
        return ["mpirun"]
    mapping = "ppr:{ranks_per_node}:node" if wanted.ranks_per_node else "slot"
    return ["mpirun", "--map-by", mapping + (":PE={threads}" if wanted.threads else "")]
