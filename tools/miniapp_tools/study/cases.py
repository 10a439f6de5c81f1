"""Has the program check a study's cases before anything runs, and keeps a complete copy of each."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from ..errors import BAD_INPUT, InputError, RunError
from .conditions import Conditions, record, refuse_changes
from .definition import FILE_NAME, SUITE_FILE_NAME, Study
from .files import publish


def find_program(given: str | None) -> Path:
    """By default: beside the tool, in the source tree's build/, or on the PATH."""
    tool_folder = Path(sys.argv[0]).resolve().parent
    usual = [tool_folder / "miniapp", tool_folder.parent / "build/miniapp", Path("miniapp")]
    for candidate in [given] if given else usual:
        if found := shutil.which(candidate):
            return Path(found).absolute()
    raise InputError(f"cannot find the program {given or 'miniapp'}; give it with --miniapp")


def complete_case(program: Path, arguments: Sequence[str], assignments: Sequence[str]) -> bytes:
    options = [word for assignment in assignments for word in ("--set", assignment)]
    return ask(program, [*arguments, *options, "--print-case"])


def ask(program: Path, arguments: Sequence[str]) -> bytes:
    """Returns the answer to a query, for which the program needs no launcher."""
    done = subprocess.run([program, *arguments], capture_output=True)
    if done.returncode == 0:
        return done.stdout
    message = done.stderr.decode(errors="replace").strip().removeprefix("error: ")
    raise InputError(message) if done.returncode == BAD_INPUT else RunError(message)


def value_in(case: Path, key: str) -> str | None:
    """Reads a key with one dot from a complete case, which the program has printed."""
    section, name = key.split(".")
    found = re.search(
        rf"^{section}:\n(?: .*\n)*?  {name}: (.*)$", os.fsdecode(case.read_bytes()), re.M
    )
    return found[1] if found else None


def prepare(study: Study, cases: dict[Path, bytes], conditions: Conditions) -> None:
    """Writes the study's folder, unless that would mix the runs of two different studies."""
    advice = "to start another study, give another --output"
    earlier = Study.load(study.folder) if (study.folder / FILE_NAME).exists() else study
    if earlier.kind != study.kind or (study.folder / SUITE_FILE_NAME).exists():
        raise InputError(f"{study.folder} holds a study that is not {study.kind}; {advice}")
    if earlier.axis != study.axis:
        raise InputError(f"{study.folder} holds a study by {earlier.axis}; {advice}")
    for path, text in cases.items():
        if path.exists() and path.read_bytes() != text:
            raise InputError(f"the case differs from {path}, which earlier runs used; {advice}")
    shared = {study.folder: conditions.of_launch | conditions.of_inputs}
    if study.probe_case_file:
        shared.setdefault(study.probe_case_file.parent.resolve(), conditions.of_launch)
    for folder, values in shared.items():
        refuse_changes(folder, values, advice)
    for folder, values in shared.items():
        record(folder, values)
    for path, text in cases.items():
        if not path.exists():
            publish(path, text)
    publish(study.checklist, conditions.checklist())
    study.save()
