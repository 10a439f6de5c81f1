"""Signals and deadlines end a run with a checkpoint; SIGKILL loses none that was complete."""

import contextlib
import json
import random
import signal
import time
from xml.etree import ElementTree

import pytest
from restarts import (
    ENDLESS,
    STOPPED,
    assert_same_datasets,
    checkpoint_steps,
    running,
    wait_until,
)


@pytest.fixture
def case(miniapp):
    return miniapp.write("endless.yaml", ENDLESS)


def assert_resumes_to_the_unbroken_result(miniapp, case, folder):
    step = checkpoint_steps(folder)[-1]
    keys = {"solver.max_iterations": step + 11}
    resumed = miniapp(case, "--resume", keys=keys, output=folder, ranks=2)
    assert resumed.summary["resumed_from"] == step
    assert_same_datasets(folder / "result.h5", miniapp(case, keys=keys).output / "result.h5")


@pytest.mark.parametrize(("rank", "keys"), [(0, []), (2, ["--set=output.every=1"])])
def test_sigusr1_to_one_rank_stops_all_even_during_output(miniapp, case, rank, keys):
    folder = miniapp.folder / "signalled"
    with running(miniapp, case, "--output", folder, *keys, ranks=3) as job:
        wait_until((folder / "summary.json").exists)
        job.signal(rank, signal.SIGUSR1)
        status, printed = job.finish()
    assert status == STOPPED, printed
    summary = json.loads((folder / "summary.json").read_text())
    assert (summary["status"], summary["stopped_by"]) == ("stopped", "SIGUSR1")
    assert checkpoint_steps(folder) == [summary["steps"]]
    assert_resumes_to_the_unbroken_result(miniapp, case, folder)


def test_a_wall_limit_stops_the_run(miniapp, case):
    far_away = {"SLURM_JOB_END_TIME": str(int(time.time()) + 86400)}
    run = miniapp(case, keys={"run.wall_limit": 1.5}, env=far_away, ranks=2, status=STOPPED)
    assert run.summary["stopped_by"] == "run.wall_limit"
    assert checkpoint_steps(run.output) == [run.summary["steps"]]


def test_the_end_of_the_slurm_job_stops_the_run(miniapp, case):
    near = {"SLURM_JOB_END_TIME": str(int(time.time()) + 2)}
    run = miniapp(case, keys={"run.wall_limit": 86400}, env=near, ranks=2, status=STOPPED)
    assert run.summary["stopped_by"] == "SLURM_JOB_END_TIME"
    assert checkpoint_steps(run.output) == [run.summary["steps"]]


@pytest.mark.parametrize("end", ["0", "", "4294967294"])
def test_a_job_without_an_end_does_not_stop_the_run(miniapp, case, end):
    run = miniapp(case, keys={"solver.max_iterations": 200}, env={"SLURM_JOB_END_TIME": end})
    assert run.summary["steps"] == 200


def test_the_index_of_snapshots_is_whole_at_any_moment_and_after_sigkill(miniapp, case):
    folder = miniapp.folder / "killed"
    options = ["--output", folder, "--set=output.every=1", "--set=mesh.cells=[4,4]"]

    def listed():
        return len(ElementTree.parse(folder / "snapshots.xdmf").findall(".//Time"))

    with running(miniapp, case, *options, ranks=1) as job:
        wait_until((folder / "snapshots.xdmf").exists)
        for _ in range(20):
            job.signal(0, signal.SIGSTOP)
            time.sleep(0.02)
            assert listed() > 0
            job.signal(0, signal.SIGCONT)
            time.sleep(0.005)
        job.signal(0, signal.SIGKILL)
        job.finish()
    assert len(list(folder.glob("snapshot_*.h5"))) - listed() in (0, 1)


def test_sigkill_at_any_moment_loses_no_complete_checkpoint(miniapp, case, request):
    """Files are written so often that most kills fall into a write."""
    chance = random.Random(7)
    keys = {"checkpoint.every": 3, "checkpoint.keep": 1, "output.every": 50}
    folder = miniapp(case, keys=keys | {"run.stop_after": 1}, status=STOPPED).output
    options = [f"--set={key}={value}" for key, value in keys.items()]
    for _ in range(request.config.getoption("--kills")):
        ranks, newest = chance.randint(1, 3), checkpoint_steps(folder)[-1]
        (folder / "summary.json").unlink()
        with running(miniapp, case, "--resume", "--output", folder, *options, ranks=ranks) as job:
            wait_until((folder / "summary.json").exists)
            time.sleep(chance.uniform(0, 0.2))
            complete = max([newest, *checkpoint_steps(folder)])
            for rank in chance.sample(range(ranks), chance.randint(1, ranks)):
                with contextlib.suppress(ProcessLookupError):
                    job.signal(rank, signal.SIGKILL)
            status, printed = job.finish()
        assert status not in (0, STOPPED), printed
        assert json.loads((folder / "summary.json").read_text())["resumed_from"] == newest
        assert checkpoint_steps(folder)[-1] >= complete
        print("killed during", [path.name for path in folder.glob("*.partial")] or "no write")
    assert_resumes_to_the_unbroken_result(miniapp, case, folder)
    assert not [path.name for path in folder.iterdir() if ".partial" in path.name]
