"""Lists the runs that a study still needs, as shell commands for this machine or a batch job."""

import itertools
import os
import re
import shlex
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..errors import BAD_INPUT
from .cases import value_in
from .definition import Study, Variant
from .launch import Launcher, Placement
from .loopback import read_shares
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
  rm -f ./*.h5 ./*.nc ./*.xdmf ./*.tab ./*.tab.* ./*.2D.* ./*.vtk ./*.visit
}}
"""


@dataclass(frozen=True)
class Run:
    title: str
    folder: Path
    placement: Placement
    command: list[str]
    repeat: int = 0
    """From 1 for timed runs."""
    is_checked: bool = True


@dataclass(frozen=True)
class Planner:
    study: Study
    launcher: Launcher
    retry_failed: bool

    def missing_runs(self) -> list[Run]:
        """A point's repeats lie apart, so that one slow spell of the machine does not catch all."""
        study = self.study
        points = [(each, ranks) for each in study.variants for ranks in study.rank_counts(each)]
        probes = {run.folder: run for point in points for run in self._probes(*point)}
        runs = [*probes.values(), *(run for point in points for run in self._repeats(*point))]
        runs += [run for variant in study.variants for run in self._loopbacks(variant)]
        return sorted(runs, key=lambda run: (run.repeat, run.placement.ranks))

    def _probes(self, variant: Variant, ranks: int) -> Iterator[Run]:
        if (folder := self.study.probe_folder(variant, ranks)) and self._is_missing(folder):
            arguments = [str(self.study.probe_case_file)]
            yield self._run("bandwidth", folder, variant.of_launch, ranks, arguments)

    def _repeats(self, variant: Variant, ranks: int) -> Iterator[Run]:
        study, case = self.study, self.study.case_file(variant)
        if not (folders := list(filter(self._is_missing, study.run_folders(variant, ranks)))):
            return
        arguments = [str(case), *_own_result_files(case), *study.enlarging(variant, ranks)]
        # Timing each kernel slows a GPU, so only the warm-up does.
        warmup = study.warmup_folder(variant, ranks)
        profiled = [*arguments, *_measuring(case, "kernels")]
        yield from [self._run("warm-up", warmup, variant, ranks, profiled)] * study.warmups
        timed = [*arguments, *_measuring(case, "energy")]
        for path in folders:
            run = self._run(f"run {path.name}", path, variant, ranks, timed)
            yield replace(run, repeat=int(path.name))

    def _loopbacks(self, variant: Variant) -> Iterator[Run]:
        case = self.study.case_file(variant)
        shares = {share.name: share for share in read_shares(case)}.values()
        for repeat, share in itertools.product(range(1, self.study.repeats + 1), shares):
            if self._is_missing(folder := share.folder(case, repeat), checked=False):
                arguments = [str(case), *_own_result_files(case), *share.arguments]
                title = f"loopback of {share.name}, run {repeat}"
                run = self._run(title, folder, variant, 1, arguments)
                yield replace(run, repeat=repeat, is_checked=False)

    def _run(
        self, what: str, folder: Path, variant: Variant, ranks: int, arguments: list[str]
    ) -> Run:
        placement = Placement.of(self.study, variant, ranks)
        title = ", ".join(filter(None, [f"{ranks} rank(s)", variant.label, what]))
        command = self.launcher.command(placement, variant.environment, arguments)
        return Run(title, folder, placement, command)

    def _is_missing(self, folder: Path, checked: bool = True) -> bool:
        state = read_outcome(folder, checked).state
        return self.retry_failed if state is State.FAILED else state is not State.DONE


def _measuring(case: Path, what: str) -> list[str]:
    """A build of an earlier version, which is to be compared with this one, may lack the key."""
    return ["--set", f"measure.{what}=true"] if value_in(case, f"measure.{what}") else []


def _own_result_files(case: Path) -> list[str]:
    """Moves JURASSIC's files into each run's folder, since jobs may run at the same time."""
    keys = re.findall(r'^  (radiance|kernel): "?/', os.fsdecode(case.read_bytes()), flags=re.M)
    return [word for key in keys for word in ("--set", f"files.{key}={key}.tab")]


def script_for(study: Study, runs: Sequence[Run]) -> str:
    start = ["run", str(study.checklist)]
    lines = [shlex.join([*start, str(run.folder), *run.command]) + "\n" for run in runs]
    return SCRIPT_HEAD + "".join(lines)


def run_here(planner: Planner) -> None:
    runs = planner.missing_runs()
    for number, run in enumerate(runs, 1):
        print(f"[{number}/{len(runs)}] {run.title}: ", end="", flush=True)
        shell = subprocess.Popen(["sh", "-c", script_for(planner.study, [run])])
        try:
            shell.wait()
        finally:
            shell.terminate()
            shell.wait()
        outcome = read_outcome(run.folder, run.is_checked)
        if outcome.summary:
            print(f"{outcome.summary.loop_seconds:.3f} s", flush=True)
        else:
            print(f"{outcome.state.value} ({outcome.reason})", flush=True)
