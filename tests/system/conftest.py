"""Tests that run the program as its users do."""

import shlex
import subprocess
from pathlib import Path

import pytest
from harness import ROOT, Miniapp


def pytest_addoption(parser):
    parser.addoption("--miniapp", default=ROOT / "build" / "miniapp", help="the program to test")
    parser.addoption("--mpiexec", default="mpiexec", help="the launcher, with any flags")
    parser.addoption("--reference", help="the folder with the original programs' cases")
    parser.addoption("--large", action="store_true", help="all reference cases and rank counts")
    parser.addoption("--cluster", action="store_true", help="as root: start SLURM and test hosts")
    parser.addoption("--packages", action="store_true", help="as root: build and install the .deb")
    parser.addoption("--transports", help="such as nccl,device,host: each on 1, 2, 3 and 7 ranks")
    parser.addoption("--kills", type=int, default=5, help="how often a run gets SIGKILL")


@pytest.fixture
def miniapp(request, tmp_path):
    """Runs the program in this test's own folder."""
    option = request.config.getoption
    return Miniapp(Path(option("--miniapp")).resolve(), shlex.split(option("--mpiexec")), tmp_path)


@pytest.fixture
def open_mpi(miniapp):
    version = subprocess.run([*miniapp.launcher, "--version"], capture_output=True, text=True)
    if "open-mpi" not in version.stdout:
        pytest.skip("needs Open MPI's launcher")


@pytest.fixture(scope="session")
def reference(request):
    folder = request.config.getoption("--reference")
    if folder is None:
        pytest.skip("needs --reference, the folder with the original programs' cases")
    return Path(folder).resolve(strict=True)


@pytest.fixture
def etopo5():
    path = Path("/usr/share/ferret-vis/data/etopo5.cdf")
    if not path.exists():
        pytest.skip("needs ETOPO5, from Debian's ferret-datasets")
    return path


@pytest.fixture(scope="session")
def cluster(request):
    if not request.config.getoption("--cluster"):
        pytest.skip("needs --cluster, which takes root, SLURM and munge")
