"""Tells from a run's folder what became of it."""

from dataclasses import dataclass
from enum import Enum
from pathlib import Path

from ..errors import CHECK_FAILED, InputError
from ..summary import Summary, read_summary

LOG = "log"
EXIT_STATUS = "exit_status"
MEANINGS = {"75": "stopped before its end", "124": "ran past --timeout"}


class State(Enum):
    DONE = "done"
    FAILED = "failed"
    UNFINISHED = "unfinished"
    NOT_RUN = "not run"


@dataclass(frozen=True)
class Outcome:
    folder: Path
    state: State
    reason: str = ""
    summary: Summary | None = None
    is_wrong: bool = False
    """It has failed the check of its answer."""


def read_outcome(folder: Path, checked: bool = True) -> Outcome:
    """Unless it is to be `checked`, a run with a wrong answer counts as done."""
    if not (folder / LOG).exists():
        return Outcome(folder, State.NOT_RUN)
    if not (folder / EXIT_STATUS).exists():
        return Outcome(folder, State.UNFINISHED, "still running, or cut short")
    status = (folder / EXIT_STATUS).read_text().strip()
    if status != "0" and (checked or status != str(CHECK_FAILED)):
        cause = MEANINGS.get(status) or _cause_in(folder / LOG)
        return Outcome(
            folder, State.FAILED, f"status {status}: {cause}", is_wrong=status == str(CHECK_FAILED)
        )
    try:
        return Outcome(folder, State.DONE, summary=read_summary(folder / "summary.json"))
    except InputError as error:
        return Outcome(folder, State.FAILED, str(error))


def _cause_in(log: Path) -> str:
    """The program's own message or, without one, the end of what the launcher said."""
    lines = [line for line in log.read_text("utf-8", "replace").splitlines() if line.strip("- ")]
    errors = [line.removeprefix("error: ") for line in lines if line.startswith("error: ")]
    return errors[0] if errors else " ".join(lines[-3:])
