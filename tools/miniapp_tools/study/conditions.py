"""What all runs of a study must share for their times to be comparable, besides the case."""

import glob
import hashlib
import json
import os
import re
import shlex
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..errors import InputError
from .files import publish
from .outcome import EXIT_STATUS

FILE_NAME = "conditions.json"
ENVIRONMENT = ("OMP_NUM_THREADS", "MINIAPP_CONTINUA")


@dataclass(frozen=True)
class Conditions:
    """Each is a text, under the name by which a message calls it."""

    of_launch: dict[str, str]
    of_inputs: dict[str, str]
    checksums: dict[Path, str]

    @classmethod
    def of(
        cls,
        program: Path,
        launcher: Sequence[str],
        ranks_per_node: int | None,
        cases: Iterable[bytes],
    ) -> "Conditions":
        inputs = {path: _files_of(path) for case in cases for path in _input_paths(case)}
        files = {program}.union(*inputs.values())
        checksums = {file: _checksum(file) for file in sorted(files)}
        of_launch = {
            "the program": f"a file with the checksum {checksums[program][:16]}",
            "the launcher": shlex.join([os.path.realpath(launcher[0]), *launcher[1:]]),
            "--ranks-per-node": str(ranks_per_node or "not set"),
        } | {name: os.environ.get(name, "not set") for name in ENVIRONMENT}
        of_inputs = {}
        for path, members in inputs.items():
            listing = os.fsencode("".join(file.name + checksums[file] for file in members))
            of_inputs[f"the input {path}"] = f"version {hashlib.sha256(listing).hexdigest()[:16]}"
        return cls(of_launch, of_inputs, checksums)

    def checklist(self) -> bytes:
        """For sha256sum --check."""
        return os.fsencode("".join(f"{sum_}  {file}\n" for file, sum_ in self.checksums.items()))


def refuse_changes(folder: Path, now: dict[str, str], advice: str) -> None:
    for name, earlier in _binding(folder).items():
        if now.get(name, earlier) != earlier:
            raise InputError(
                f"{name} is {now[name]}, but was {earlier} for the runs in {folder}; {advice}"
            )
    if _has_runs(folder) and not (folder / FILE_NAME).exists():
        print(f"warning: {folder} does not record what made its runs", file=sys.stderr)


def record(folder: Path, now: dict[str, str]) -> None:
    publish(folder / FILE_NAME, (json.dumps(_binding(folder) | now, indent=2) + "\n").encode())


def _has_runs(folder: Path) -> bool:
    """Failed runs bind to nothing, so that a wrong launcher can be corrected."""
    succeeded = (path.read_text().strip() == "0" for path in folder.rglob(EXIT_STATUS))
    return any(succeeded) or any(folder.glob("jobs/*.id"))


def _binding(folder: Path) -> dict[str, str]:
    path = folder / FILE_NAME
    if not (path.exists() and _has_runs(folder)):
        return {}
    try:
        return dict(json.loads(path.read_bytes()))
    except (ValueError, TypeError) as error:
        raise InputError(f"{path} is damaged: {error}") from error


def _input_paths(case: bytes) -> list[str]:
    """A printed case has each path absolute and on one line. Those under `files` are outputs."""
    text = re.sub(r"^files:\n(?: .*\n)*", "", os.fsdecode(case), flags=re.M)
    values = re.findall(r'^[ -]*\w+: ("?/.*)$', text, flags=re.M)
    return [re.sub(r"\\(.)", r"\1", value[1:-1]) if value[0] == '"' else value for value in values]


def _files_of(path: str) -> list[Path]:
    """A path names a file, a folder of files, or the start of the names of tables."""
    if os.path.isfile(path):
        return [Path(path)]
    found = glob.glob(glob.escape(path) + ("/*" if os.path.isdir(path) else "_*"))
    return sorted(Path(name) for name in found if os.path.isfile(name))


def _checksum(file: Path) -> str:
    checksum = hashlib.sha256()
    with file.open("rb") as stream:
        while block := stream.read(1 << 20):
            checksum.update(block)
    return checksum.hexdigest()
