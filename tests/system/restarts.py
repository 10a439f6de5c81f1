"""What the tests of stopping and resuming share."""

import os
import subprocess
import time
from contextlib import contextmanager
from dataclasses import dataclass, replace

import h5py
from harness import ENVIRONMENT

STOPPED = 75
SMALL = {
    "physics": "jacobi",
    "mesh": {"cells": [37, 53]},
    "solver": {"max_iterations": 60, "tolerance": 0},
    "parallel": {"reproducible": True},
}
ENDLESS = SMALL | {
    "mesh": {"cells": [301, 203]},
    "solver": {"max_iterations": 10**9, "tolerance": 0, "check_every": 10**9},
}


def checkpoint_steps(folder):
    return sorted(int(path.stem.split("_")[1]) for path in folder.glob("checkpoint_*.h5"))


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def assert_same_datasets(first, second):
    with h5py.File(first) as ours, h5py.File(second) as theirs:
        assert list(ours) == list(theirs) != []
        for name in ours:
            assert ours[name][...].tobytes() == theirs[name][...].tobytes(), (first.name, name)


def launched_with(miniapp, before=(), after=()):
    """The same program, with more words around its launcher."""
    return replace(miniapp, launcher=[*before, *miniapp.launcher, *after])


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)


@dataclass
class Job:
    launcher: subprocess.Popen
    notes: os.PathLike

    def signal(self, rank, number):
        os.kill(int((self.notes / str(rank)).read_text()), number)

    def finish(self):
        """The exit status, and all that was printed."""
        printed = self.launcher.communicate(timeout=60)[0]
        return self.launcher.returncode, printed


@contextmanager
def running(miniapp, *arguments, ranks, env=None):
    """Starts a job whose ranks note their process ids."""
    notes = miniapp.folder / "process_ids"
    notes.mkdir(exist_ok=True)
    note = 'echo $$ > "$0/${PMIX_RANK:-$PMI_RANK}" && exec "$@"'
    start = [*miniapp.launcher, "-n", ranks, "sh", "-c", note, notes, miniapp.program]
    with subprocess.Popen(
        [str(word) for word in (*start, *arguments)],
        cwd=miniapp.folder,
        env=ENVIRONMENT | (env or {}),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    ) as launcher:
        try:
            yield Job(launcher, notes)
        finally:
            launcher.terminate()


def failing_disk(miniapp, file, **fault):
    """The environment for a network file system on which these files fail; see failing_disk.cpp."""
    library = miniapp.program.parent / "tests" / "libfailing_disk.so"
    assert library.exists()
    settings = {f"FAULT_{name.upper()}": str(value) for name, value in fault.items()}
    return {"LD_PRELOAD": str(library), "FAULT_FILE": file, **settings}
