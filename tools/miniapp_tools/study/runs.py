"""Lists the runs that a study still needs, as shell commands for this machine or a batch job."""

import os
import re
import shlex
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..errors import BAD_INPUT
from .definition import Study
from .outcome import EXIT_STATUS, LOG, State, read_outcome

# The launcher runs in the background, since a shell puts its traps off while a command is in the
# foreground. The trap ends the launcher, and keeps the run from being recorded as a failed one.
# A requeued job must start its run again: a resumed one would time only the rest.
SCRIPT_HEAD = f"""#!/bin/sh
stop() {{
  trap '' INT TERM HUP
  kill $! 2> /dev/null
  wait
  # After a second signal, as from Ctrl-C, mpirun ends before its ranks have left the folder.
  [ -e .miniapp.lock ] && flock --wait 5 .miniapp.lock true
  exit 130
}}
trap stop INT TERM HUP
unset SLURM_RESTART_COUNT
run() {{
  checklist=$1
  mkdir -p "$2" && cd "$2" && shift 2 || exit 1
  rm -f {EXIT_STATUS}
  if sha256sum --check --quiet "$checklist" > {LOG} 2>&1; then
    "$@" --output . --overwrite < /dev/null > {LOG} 2>&1 &
    wait $!
    echo $? > {EXIT_STATUS}
  else
    echo "error: the program or an input file has changed since the study began" >> {LOG}
    echo {BAD_INPUT} > {EXIT_STATUS}
  fi
  rm -f ./*.h5 ./*.xdmf ./*.tab ./*.tab.*
}}
"""


@dataclass(frozen=True)
class Run:
    title: str
    folder: Path
    command: list[str]


@dataclass(frozen=True)
class Planner:
    study: Study
    program: Path
    launcher: list[str]
    retry_failed: bool

    def missing_runs(self, ranks: int) -> list[Run]:
        study = self.study
        start = [*self.launcher, "-n", str(ranks), str(self.program)]
        runs = []
        if (folder := study.probe_folder(ranks)) and self._is_missing(folder):
            command = [*start, str(study.probe_case_file)]
            runs.append(Run(f"{ranks} rank(s), bandwidth", folder, command))
        for variant in study.variants:
            title = ", ".join([f"{ranks} rank(s)", *variant.assignments])
            case = study.case_file(variant)
            command = [*start, str(case), *_own_result_files(case)]
            if study.kind == "weak":
                command += ["--enlarge", str(ranks)]
            if folders := list(filter(self._is_missing, study.run_folders(variant, ranks))):
                warmup = study.point_folder(variant, ranks) / "warmup"
                runs += [Run(f"{title}, warm-up", warmup, command)] * study.warmups
                runs += [Run(f"{title}, run {path.name}", path, command) for path in folders]
        return runs

    def _is_missing(self, folder: Path) -> bool:
        state = read_outcome(folder).state
        return self.retry_failed if state is State.FAILED else state is not State.DONE


def _own_result_files(case: Path) -> list[str]:
    """Moves JURASSIC's files into each run's folder, since jobs may run at the same time."""
    keys = re.findall(r'^  (radiance|kernel): "?/', os.fsdecode(case.read_bytes()), flags=re.M)
    return [word for key in keys for word in ("--set", f"files.{key}={key}.tab")]


def script_for(study: Study, runs: Sequence[Run]) -> str:
    start = ["run", str(study.checklist)]
    lines = [shlex.join([*start, str(run.folder), *run.command]) + "\n" for run in runs]
    return SCRIPT_HEAD + "".join(lines)


def run_here(planner: Planner) -> None:
    runs = [run for ranks in planner.study.ranks for run in planner.missing_runs(ranks)]
    for number, run in enumerate(runs, 1):
        print(f"[{number}/{len(runs)}] {run.title}: ", end="", flush=True)
        shell = subprocess.Popen(["sh", "-c", script_for(planner.study, [run])])
        try:
            shell.wait()
        finally:
            shell.terminate()
            shell.wait()
        outcome = read_outcome(run.folder)
        if outcome.summary:
            print(f"{outcome.summary.loop_seconds:.3f} s", flush=True)
        else:
            print(f"{outcome.state.value} ({outcome.reason})", flush=True)
