import os
import pty
import re
import subprocess

import pytest
import yaml
from harness import ENVIRONMENT, EXAMPLES

CASE = EXAMPLES / "jacobi.yaml"
SMALL = {"mesh.cells": [40, 30], "solver.max_iterations": 5}
ENDLESS = ["--set=solver.max_iterations=1e9", "--set=solver.tolerance=0", "--set=run.wall_limit=60"]


def test_lists_and_describes_the_physics(miniapp):
    listed = miniapp("--list", ranks=2, output=False).stdout
    assert len(re.findall("^jacobi ", listed, re.M)) == 1
    described = miniapp("--describe", "jacobi", output=False).stdout
    assert "solver.tolerance" in described and "parallel.transport" in described
    assert "miniapp jacobi [-nx N]" in miniapp("--help", output=False).stdout


def test_a_printed_case_is_complete_and_runs(miniapp):
    printed = miniapp("jacobi", "-nx", 40, "-ny", 30, "--print-case", ranks=2, output=False).stdout
    assert yaml.safe_load(printed)["solver"]["max_iterations"] == 1000
    assert miniapp(miniapp.write("case.yaml", printed)).field("solution").shape == (30, 40)


def test_plans_for_more_ranks_than_there_are(miniapp):
    keys = {"mesh.cells": [100_002, 100_002]}
    plan = miniapp(CASE, "--dry-run", "--ranks", 4096, keys=keys, output=False).stdout
    assert "64 × 64 ranks, each with at most 1563 × 1563" in plan
    mebibytes = float(re.search(r"([\d.]+) MiB a rank", plan)[1])
    assert mebibytes == pytest.approx(1563**2 * 8 / 2**20, rel=0.06)
    assert not list(miniapp.folder.iterdir())


def test_the_banner_shows_how_the_run_is_laid_out(miniapp):
    run = miniapp(CASE, ranks=3, keys=SMALL | {"parallel.ranks": [1, 3]})
    assert "1 × 3 ranks" in run.stdout
    assert re.search(r"back end +Kokkos \d", run.stdout)
    assert re.search(r"transport +(host|device|nccl) \(.+\)", run.stdout)
    gpus = {row.get("uuid") for row in run.summary["devices"]}
    assert ("ranks share GPU" in run.stderr) == (miniapp.on_gpu and len(gpus) < 3)


def test_a_named_transport_is_used_or_refused(miniapp):
    if miniapp.on_gpu:
        pytest.skip("which transports work on a GPU depends on the machine")
    used = miniapp(CASE, ranks=2, keys=SMALL | {"parallel.transport": "device"})
    assert used.summary["parallel"]["transport"] == "device"
    refused = miniapp(CASE, ranks=2, keys=SMALL | {"parallel.transport": "nccl"}, status=2)
    assert refused.stderr.count("parallel.transport 'nccl' cannot be used") == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "no case given"),
        (["absent.yaml"], "absent.yaml: cannot be read"),
        ([CASE, "--resum"], "'--resume'"),
        ([CASE, "--set", "precision"], "expected KEY=VALUE"),
        ([CASE, "precision=double"], "use --set"),
        ([CASE, "--set", "parallel.ranks=[2,2]"], "but the job has 2"),
        (["--describe", "jacoby"], "the nearest is 'jacobi'"),
    ],
)
def test_bad_arguments_get_one_message(miniapp, arguments, message):
    assert miniapp(*arguments, ranks=2, status=2, output=False).stderr.count(message) == 1


def start_endless_run(miniapp, stdout):
    return subprocess.Popen(
        miniapp.command(CASE, *ENDLESS),
        cwd=miniapp.folder,
        env=ENVIRONMENT,
        stdin=subprocess.DEVNULL,
        stdout=stdout,
    )


def test_progress_is_plain_lines_in_a_log(miniapp):
    with start_endless_run(miniapp, subprocess.PIPE) as job:
        log = ""
        while "progress:" not in log and (line := job.stdout.readline()):
            log += line.decode()
        job.terminate()
    assert re.search(r"^progress: +\d+ %, step \d+, .+ left$", log, re.M)
    assert "\x1b" not in log and "[ " not in log


@pytest.mark.usefixtures("open_mpi")
def test_progress_is_a_bar_on_a_terminal_unless_the_launcher_holds_it_back(miniapp):
    version = subprocess.check_output([*miniapp.launcher, "--version"], text=True)
    passes_whole_lines = int(re.search(r"(\d+)\.\d+", version)[1]) >= 5
    ours, theirs = pty.openpty()
    with start_endless_run(miniapp, theirs) as job:
        os.close(theirs)
        shown = b""
        while not re.search(rb" +\d+ %, step \d+, .+ left", shown):
            shown += os.read(ours, 4096)
        job.terminate()
    os.close(ours)
    assert (b"progress:" in shown) == passes_whole_lines
    assert bool(re.search(rb"\[[# ]{30}\]", shown)) != passes_whole_lines


def test_what_a_plan_tells_stays_out_of_a_printed_case_and_a_quiet_run(miniapp):
    case = EXAMPLES / "tohoku.yaml"
    assert miniapp(case, "--print-case").stdout.startswith("physics: easywave\n")
    assert miniapp(case, keys={"output.quiet": True, "time.minutes": 1}).stdout == ""
