"""A write that fails ends the run with status 1, and nothing of it is published."""

import errno
import os
import subprocess
from xml.etree import ElementTree

import h5py
import pytest
from harness import ENVIRONMENT
from restarts import SMALL, STOPPED, assert_same_datasets, contents, failing_disk

# A field of 4.3 MB, so that each of four ranks writes a part.
LARGE = SMALL | {
    "mesh": {"cells": [1100, 980]},
    "solver": {"max_iterations": 2, "tolerance": 0},
    "output": {"every": 1},
    "checkpoint": {"every": 1, "keep": 1},
}
RANKS = [1, 2, 4]


@pytest.fixture
def fails(miniapp):
    """Runs into a fault, and checks what holds for every one."""

    def run(case, file, ranks, error=errno.EIO, **fault):
        env = failing_disk(miniapp, file, error=error, **fault)
        failed = miniapp(miniapp.write("case.yaml", case), ranks=ranks, env=env, status=1)
        (message,) = [line for line in failed.stderr.splitlines() if line.startswith("error:")]
        assert message.endswith(f"cannot write {failed.output / file}: {os.strerror(error)}")
        assert "Signal" not in failed.stderr
        assert not [name for name in contents(failed.output) if ".partial" in name]
        return failed

    return run


@pytest.mark.parametrize("ranks", RANKS)
@pytest.mark.parametrize(
    ("file", "fault"),
    [
        ("result.h5", {"call": "write", "byte": 3_500_000}),
        ("snapshot_2.h5", {"call": "write", "byte": 1_500_000, "error": errno.ENOSPC}),
        ("checkpoint_2.h5", {"call": "write", "byte": 2_500_000}),
        ("result.h5", {"call": "fsync", "error": errno.EDQUOT}),
    ],
)
def test_a_file_with_a_lost_part_is_not_published(fails, ranks, file, fault):
    run = fails(LARGE, file, ranks, **fault)
    assert run.summary["status"] == "failed"
    assert not {file, "result.h5"} & set(contents(run.output))
    assert (run.output / f"checkpoint_{2 if file == 'result.h5' else 1}.h5").exists()


@pytest.mark.parametrize(
    "fault",
    [
        *({"call": "write", "after": after} for after in range(4)),
        *({"call": "close", "after": after} for after in (0, 2)),
        {"call": "rename"},
    ],
    ids=str,
)
def test_a_failure_at_any_stage_of_a_result_is_noticed(fails, fault):
    assert set(contents(fails(SMALL, "result.h5", 2, **fault).output)) == {"summary.json"}


@pytest.mark.parametrize("ranks", RANKS)
def test_the_index_stays_whole_if_it_cannot_grow(fails, ranks):
    case = SMALL | {"output": {"every": 1}}
    run = fails(case, "snapshots.xdmf", ranks, errno.ENOSPC, call="write", byte=5000)
    frames = ElementTree.parse(run.output / "snapshots.xdmf").findall(".//Time")
    assert len(frames) == len(list(run.output.glob("snapshot_*.h5"))) - 1 > 3


@pytest.mark.parametrize("ranks", RANKS)
def test_a_lost_summary_fails_the_run(fails, ranks):
    assert fails(SMALL, "summary.json", ranks, call="write", after=1).summary["status"] == "running"


def test_a_failed_checkpoint_is_no_stop_and_the_one_before_resumes(miniapp):
    case = miniapp.write("small.yaml", SMALL)
    folder = miniapp(case, keys={"run.stop_after": 5}, status=STOPPED).output
    env = failing_disk(miniapp, "checkpoint_9", call="fsync")
    keys = {"run.stop_after": 9, "checkpoint.keep": 1}
    miniapp(case, "--resume", keys=keys, output=folder, env=env, ranks=2, status=1)
    assert miniapp(case, "--resume", output=folder).summary["resumed_from"] == 5


def test_short_writes_are_completed(miniapp):
    case = miniapp.write("small.yaml", SMALL | {"mesh": {"cells": [1100, 300]}})
    env = failing_disk(miniapp, ".partial", call="trickle")
    result = miniapp(case, ranks=2, env=env).output / "result.h5"
    assert_same_datasets(result, miniapp(case).output / "result.h5")
    with h5py.File(result) as file:
        assert file["solution"][...].any()


@pytest.mark.parametrize("option", ["-csv", "--print-case"])
def test_a_full_disk_under_standard_output_is_a_failure(miniapp, option):
    # Without a launcher, which would take the output through a pipe.
    command = [miniapp.program, "jacobi", "-nx", "16", "-ny", "16", "-niter", "2", option]
    with open("/dev/full", "w") as full:
        done = subprocess.run(
            command, stdout=full, stderr=subprocess.PIPE, text=True, env=ENVIRONMENT, timeout=60
        )
    assert done.returncode == 1
    assert "cannot write to standard output: No space left on device" in done.stderr
