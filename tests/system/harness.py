"""Starts the program and reads what it leaves."""

import json
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import h5py
import yaml

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "examples"
# Only a split along every axis sends the corners of a 3-D halo.
OCTANTS = {"parallel.ranks": [2, 2, 2]}

# Open MPI 4 removes its temporary folder as it ends, which would stop another worker's new run.
TEMPORARY = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)

ENVIRONMENT = {
    # The tests start more ranks than there are cores, and may have a checked build.
    "MINIAPP_NO_SPEED_WARNINGS": "1",
    "OMP_NUM_THREADS": "2",
    "OMP_PROC_BIND": "false",
    "OMP_WAIT_POLICY": "passive",
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "OMPI_MCA_hwloc_base_binding_policy": "none",
    "OMPI_MCA_mpi_yield_when_idle": "1",
    "OMPI_MCA_odls_base_sigkill_timeout": "0",
    # Looking for a fast network takes half of a short run.
    "OMPI_MCA_pml": "ob1",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
    **os.environ,
    "TMPDIR": TEMPORARY.name,
    # Scripts that start python3 get the one with the tests' packages.
    "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
}


@dataclass
class Run:
    status: int
    stdout: str
    stderr: str
    output: Path | None

    @cached_property
    def summary(self):
        return json.loads((self.output / "summary.json").read_text())

    @property
    def results(self):
        return self.summary["results"]

    @property
    def complaints(self):
        """The lines of standard error, but for the warning that any ranks on one GPU draw."""
        return [line for line in self.stderr.splitlines() if "ranks share GPU" not in line]

    def field(self, name, file="result.h5"):
        with h5py.File(self.output / file) as fields:
            return fields[name][...]


@dataclass
class Miniapp:
    program: Path
    launcher: list[str]
    folder: Path
    runs: int = 0

    def command(self, *arguments, ranks=1):
        return [*self.launcher, "-n", str(ranks), str(self.program), *map(str, arguments)]

    def __call__(
        self, *arguments, ranks=1, status=0, keys=None, output=True, env=None, timeout=300
    ):
        """Runs with `keys` as --set options, and checks the exit status.

        `output` is a folder, True for a new one, or False for no --output.
        """
        self.runs += 1
        options = []
        for key, value in (keys or {}).items():
            options += ["--set", f"{key}={value if isinstance(value, str) else json.dumps(value)}"]
        folder = None
        if output:
            folder = self.folder / (f"run{self.runs}" if output is True else output)
            options += ["--output", folder]
        done = subprocess.run(
            self.command(*arguments, *options, ranks=ranks),
            cwd=self.folder,
            env=ENVIRONMENT | (env or {}),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=timeout,
        )
        assert done.returncode == status, done.stdout + done.stderr
        return Run(done.returncode, done.stdout, done.stderr, folder)

    def write(self, name, content):
        """Saves text, or a case given as a dict, in the test's folder."""
        path = self.folder / name
        path.write_text(content if isinstance(content, str) else yaml.safe_dump(content))
        return path

    @cached_property
    def on_gpu(self):
        versions = self("--version", output=False).stdout
        return "(Cuda)" in versions or "(HIP)" in versions
