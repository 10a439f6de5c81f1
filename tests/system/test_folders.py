"""Runs that meet in one folder do not destroy or mix each other's work."""

import json
import signal

import h5py
import pytest
from restarts import (
    ENDLESS,
    SMALL,
    STOPPED,
    assert_same_datasets,
    contents,
    failing_disk,
    running,
    wait_until,
)

CLAIM = ".miniapp.lock"


@pytest.fixture
def case(miniapp):
    return miniapp.write("small.yaml", SMALL)


@pytest.fixture
def endless(miniapp):
    return miniapp.write("endless.yaml", ENDLESS)


@pytest.fixture
def folder(miniapp):
    return miniapp.folder / "shared"


@pytest.mark.parametrize("has_locks", [True, False])
def test_a_second_job_is_refused_while_the_first_lives(miniapp, case, endless, folder, has_locks):
    env = {} if has_locks else failing_disk(miniapp, CLAIM)
    miniapp(endless, keys={"run.stop_after": 1}, output=folder, status=STOPPED)
    with running(miniapp, endless, "--resume", "--output", folder, ranks=1, env=env) as first:
        wait_until(lambda: "resumed_from" in (folder / "summary.json").read_text())
        before = contents(folder)
        for options in ([], ["--resume"], ["--overwrite"]) if has_locks else (["--overwrite"],):
            second = miniapp(case, *options, output=folder, ranks=2, env=env, status=2)
            assert second.stderr.count("the folder is in use by process") == 1
        assert contents(folder) == before
        first.signal(0, signal.SIGUSR1)
        assert first.finish()[0] == STOPPED
    assert CLAIM not in contents(folder)


def test_a_killed_job_does_not_block_the_next(miniapp, case, endless, folder):
    with running(miniapp, endless, "--output", folder, ranks=1) as first:
        wait_until((folder / "summary.json").exists)
        first.signal(0, signal.SIGKILL)
        first.finish()
    assert CLAIM in contents(folder)
    assert miniapp(case, output=folder).summary["status"] == "done"
    assert CLAIM not in contents(folder)


def test_a_silent_job_on_another_host_loses_the_folder_and_writes_no_more(
    miniapp, case, endless, folder
):
    """It still holds its lock, as a failed node may."""
    with running(miniapp, endless, "--output", folder, ranks=1) as first:
        wait_until((folder / "summary.json").exists)
        first.signal(0, signal.SIGSTOP)
        try:
            (folder / CLAIM).write_text("another host\nprocess 1 on it\n")
            miniapp(case, output=folder)
            second = contents(folder)
        finally:
            first.signal(0, signal.SIGCONT)
        first.signal(0, signal.SIGUSR1)
        status, printed = first.finish()
    assert status == 1 and "another job took it over" in printed
    assert contents(folder) == second


def requeued(job):
    return {"SLURM_JOB_ID": str(job), "SLURM_RESTART_COUNT": "1"}


@pytest.fixture
def unfinished(miniapp, case, folder):
    """Job 7 has left a checkpoint in the folder."""
    env = {"SLURM_JOB_ID": "7"}
    miniapp(case, keys={"run.stop_after": 25}, output=folder, env=env, status=STOPPED)


@pytest.mark.usefixtures("unfinished")
@pytest.mark.parametrize("options", [[], ["--overwrite"]])
def test_a_requeued_job_resumes(miniapp, case, folder, options):
    run = miniapp(case, *options, output=folder, env=requeued(7), ranks=2)
    assert run.summary["resumed_from"] == 25
    assert_same_datasets(folder / "result.h5", miniapp(case).output / "result.h5")


@pytest.mark.usefixtures("unfinished")
def test_a_requeued_job_does_not_take_up_the_run_of_another(miniapp, case, folder):
    assert "unfinished run" in miniapp(case, output=folder, env=requeued(8), status=2).stderr
    run = miniapp(case, "--overwrite", output=folder, env=requeued(8))
    assert "resumed_from" not in run.summary


def test_a_job_requeued_before_its_first_checkpoint_starts_again(miniapp, case):
    assert miniapp(case, env=requeued(7)).summary["steps"] == 60


def test_failing_reruns_leave_the_last_good_run(miniapp, case, folder):
    keys = {"output.every": 20}
    good = contents(miniapp(case, keys=keys, output=folder).output)
    env = failing_disk(miniapp, "snapshot_40.h5.partial", call="write")
    for _ in range(3):
        miniapp(case, keys=keys, output=folder, env=env, status=1)
    assert contents(folder / "previous") == good
    assert json.loads((folder / "previous/failed/summary.json").read_text())["status"] == "failed"
    better = contents(miniapp(case, output=folder).output)
    assert contents(folder / "previous") == good
    miniapp(case, output=folder)
    assert contents(folder / "previous") == better


def test_a_run_that_was_half_moved_to_previous_is_kept_whole(miniapp, case, folder):
    keys = {"output.every": 20}
    good = contents(miniapp(case, keys=keys, output=folder).output)
    env = failing_disk(miniapp, "shared/s", call="rename", after=2)
    assert "cannot move" in miniapp(case, output=folder, env=env, status=1).stderr
    miniapp(case, output=folder)
    assert contents(folder / "previous") == good


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("summary.json", []),
        ("summary.json", ["--overwrite"]),
        ("result.xdmf", []),
        ("result.h5", ["--overwrite"]),
        ("previous/summary.json", []),
    ],
)
def test_a_file_of_the_user_is_never_replaced(miniapp, case, folder, name, options):
    mine = folder / name
    mine.parent.mkdir(parents=True)
    if mine.parent != folder:
        miniapp(case, output=folder)
    if mine.suffix == ".h5":
        h5py.File(mine, "w").close()
    else:
        mine.write_text('{"status": "done", "notes": "mine"}')
    before = contents(folder), mine.read_bytes()
    assert f"{mine}: " in miniapp(case, *options, output=folder, status=2).stderr
    assert (contents(folder), mine.read_bytes()) == before


@pytest.mark.usefixtures("unfinished")
def test_a_summary_that_a_power_cut_left_empty_is_no_obstacle(miniapp, case, folder):
    (folder / "summary.json").write_text("")
    assert miniapp(case, output=folder, env=requeued(7)).summary["resumed_from"] == 25
