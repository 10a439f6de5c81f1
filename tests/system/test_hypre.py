"""Our multigrid against hypre's, through the driver that the benchmarks time."""

import re
import shlex
import subprocess

import pytest
from harness import ROOT
from tool_runs import run_tool

BENCHMARKS = ROOT / "benchmarks"


@pytest.fixture
def driver(tmp_path):
    build = tmp_path / "driver"
    configure = ["cmake", "-S", BENCHMARKS / "hypre", "-B", build]
    configured = subprocess.run(configure, capture_output=True, text=True)
    if "Could not find HYPRE" in configured.stderr:
        pytest.skip("needs hypre, such as Debian's libhypre-dev")
    assert configured.returncode == 0, configured.stderr
    subprocess.run(["cmake", "--build", build], check=True)
    return build / "pcg-pfmg"


def test_hypre_finds_the_same_answers(miniapp, driver):
    problems = ["tealeaf-2", "poisson-32"]
    options = ["--ranks=2", "--repeats=1", f"--mpiexec={shlex.join(miniapp.launcher)}"]
    # The script fails if the two answers differ by more than rounding can explain.
    done = run_tool(
        "against_hypre.py",
        miniapp.program,
        *options,
        f"--driver={driver}",
        "--problems",
        *problems,
        cwd=miniapp.folder,
        folder=BENCHMARKS,
    )
    assert re.findall(r"^\| (\S+) \|.*× \|$", done.stdout, re.MULTILINE) == problems
