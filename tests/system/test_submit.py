"""What jobscripts/submit asks of SLURM, seen by an sbatch that only prints its arguments."""

import os
import shlex
import subprocess

import pytest
from harness import ENVIRONMENT, EXAMPLES, ROOT

SCRIPTS = ROOT / "jobscripts"


@pytest.fixture
def submit(miniapp):
    for name in ("sbatch", "module"):
        miniapp.write(name, f'#!/bin/sh\necho {name} "$@"\n').chmod(0o755)
    program = shlex.quote(str(miniapp.program))

    def run(*arguments, site=SCRIPTS / "site.sh", case=EXAMPLES / "jacobi.yaml", status=0):
        text = f"{site.read_text()}cpu_program={program} gpu_program={program}\n"
        ours = {
            "MINIAPP_SITE": str(miniapp.write("site.sh", text)),
            "PATH": f"{miniapp.folder}:{os.environ['PATH']}",
        }
        command = [SCRIPTS / "submit", *arguments, case]
        done = subprocess.run(command, env=ENVIRONMENT | ours, capture_output=True, text=True)
        assert done.returncode == status, done.stderr
        return done

    return run


@pytest.mark.parametrize(
    ("request_", "expected"),
    [
        ("--nodes=3 cpu", "--ntasks-per-node=128 --cpus-per-task=1"),
        ("--cpus-per-task=8 cpu", "--ntasks-per-node=16"),
        ("-c8 -n40 cpu", "--ntasks-per-node=14 --nodes=3"),
        ("--ntasks=8 gpu", "--ntasks-per-node=4 --nodes=2 --gpus-per-node=4 --cpus-per-task=8"),
        ("--ntasks=8 --nodes=4 gpu", "--ntasks-per-node=2"),
        ("--gpus-per-node=2 gpu", "--ntasks-per-node=2"),
        ("--ntasks=8 --ntasks-per-node=8 gpu", "--ntasks-per-node=8"),
    ],
)
def test_ranks_fit_their_nodes(submit, request_, expected):
    words = submit(*request_.split()).stdout.split()
    assert set(expected.split()) <= set(words)
    assert len({word for word in words if word.startswith("--ntasks-per-node")}) == 1


@pytest.mark.parametrize(
    ("request_", "message"),
    [("-N1 -n8 gpu", "hold 4 ranks, not 8"), ("-c200 cpu", "a node has 128 cores")],
)
def test_ranks_that_do_not_fit_are_refused(submit, request_, message):
    assert message in submit(*request_.split(), status=2).stderr


def test_a_bad_case_is_not_submitted(submit, miniapp):
    case = miniapp.write("bad.yaml", "physics: jacobi\nmesh: {cels: [8, 8]}\n")
    refused = submit("cpu", case=case, status=2)
    assert "cels" in refused.stderr and "sbatch" not in refused.stdout
    assert "sbatch" in submit("--no-check", "cpu", case=case).stdout


@pytest.mark.parametrize(
    ("site", "kind", "expected"),
    [
        ("alps", "gpu", "--ntasks-per-node=4 --cpus-per-task=72"),
        ("lumi", "gpu", "rocm --ntasks-per-node=8 --partition=standard-g"),
        ("lumi", "cpu", "PrgEnv-gnu --ntasks-per-node=128"),
        ("infiniband", "gpu", "--ntasks-per-node=4 --cpus-per-task=10"),
    ],
)
def test_sample_sites_make_a_request(submit, site, kind, expected):
    words = submit(kind, site=SCRIPTS / "sites" / f"{site}.sh").stdout.split()
    assert set(expected.split()) <= set(words)
