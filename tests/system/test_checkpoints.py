"""Checkpoints: which are kept, which are refused, and what a failing disk leaves."""

import os
import random
import shutil
from pathlib import Path

import h5py
import numpy as np
import pytest
from restarts import SMALL, STOPPED, assert_same_datasets, checkpoint_steps, contents, launched_with

FORMATS = Path(__file__).parent / "formats"


@pytest.fixture
def case(miniapp):
    return miniapp.write("small.yaml", SMALL)


@pytest.fixture
def stopped(miniapp, case):
    """A folder with the checkpoints of steps 20 and 25."""
    keys = {"checkpoint.every": 10, "run.stop_after": 25, "output.every": 12}
    return miniapp(case, keys=keys, status=STOPPED, output="it's a föl&der").output


def test_only_the_newest_checkpoints_stay(miniapp, case, stopped):
    assert checkpoint_steps(stopped) == [20, 25]
    miniapp(case, "--resume", keys={"checkpoint.every": 9, "checkpoint.keep": 3}, output=stopped)
    assert checkpoint_steps(stopped) == [36, 45, 54]


def test_an_unfinished_run_is_replaced_only_on_request(miniapp, case, stopped):
    before = contents(stopped)
    refusal = miniapp(case, output=stopped, status=2).stderr
    assert "step 25" in refusal and "--resume" in refusal and "--overwrite" in refusal
    assert contents(stopped) == before
    (stopped / "notes.txt").write_text("mine")
    miniapp(case, "--overwrite", output=stopped)
    assert set(contents(stopped)) == {"notes.txt", "result.h5", "result.xdmf", "summary.json"}


def test_resuming_needs_a_checkpoint(miniapp, case):
    assert "no checkpoint to resume" in miniapp(case, "--resume", status=2).stderr


@pytest.mark.parametrize(
    ("key", "value"), [("mesh.cells", [37, 54]), ("precision", "double"), ("solver.tolerance", 1)]
)
def test_a_changed_physical_key_is_refused_by_name(miniapp, case, stopped, key, value):
    before = contents(stopped)
    run = miniapp(case, "--resume", keys={key: value}, output=stopped, status=2, ranks=2)
    assert run.stderr.count(f"{key} is ") == 1 and "checkpoint_25.h5" in run.stderr
    assert contents(stopped) == before


def test_another_spelling_of_a_number_is_no_change(miniapp, case, stopped):
    keys = {"solver.tolerance": "0.0e0", "mesh.cells": "[37.0, 5.3e1]", "sweep.depth": 2}
    assert miniapp(case, "--resume", keys=keys, output=stopped).summary["resumed_from"] == 25


def test_a_finished_run_can_be_extended_and_keeps_its_result(miniapp, case):
    folder = miniapp(case, keys={"checkpoint.every": 30}).output
    result = (folder / "result.h5").read_bytes()
    longer = {"solver.max_iterations": 70}
    assert miniapp(case, "--resume", keys=longer, output=folder).summary["resumed_from"] == 60
    assert (folder / "previous/result.h5").read_bytes() == result
    assert_same_datasets(folder / "result.h5", miniapp(case, keys=longer).output / "result.h5")


def flip_a_bit(path, position):
    data = bytearray(path.read_bytes())
    data[position] ^= 4
    path.write_bytes(data)


def flip_a_value(path):
    with h5py.File(path) as file:
        values = file["solution"].id
        position = values.get_offset() + random.Random(1).randrange(values.get_storage_size())
    flip_a_bit(path, position)


def swap_two_rows(path):
    with h5py.File(path, "r+") as file:
        file["solution"][3:5] = file["solution"][3:5][::-1]


def lose_a_variable(path):
    with h5py.File(path, "r+") as file:
        del file["norm"]


def flip_the_header(path):
    flip_a_bit(path, path.read_bytes().index(b"max_iterations"))


def cut_short(path):
    os.truncate(path, path.stat().st_size - 100)


def empty(path):
    os.truncate(path, 0)


@pytest.mark.parametrize(
    "damage", [flip_a_value, swap_two_rows, lose_a_variable, flip_the_header, cut_short, empty]
)
def test_a_damaged_checkpoint_is_named_and_the_one_before_used(miniapp, case, stopped, damage):
    damage(stopped / "checkpoint_25.h5")
    run = miniapp(case, "--resume", output=stopped, ranks=3)
    assert run.stderr.count("checkpoint_25.h5 is damaged") == 1
    assert run.summary["resumed_from"] == 20
    assert (stopped / "checkpoint_25.h5.damaged").exists()
    assert_same_datasets(stopped / "result.h5", miniapp(case).output / "result.h5")


def test_if_all_checkpoints_are_damaged_nothing_is_touched(miniapp, case, stopped):
    for path in stopped.glob("checkpoint_*"):
        flip_a_value(path)
    before = contents(stopped)
    run = miniapp(case, "--resume", output=stopped, status=2, ranks=2)
    assert run.stderr.count("checksum does not match") == 2
    assert contents(stopped) == before


@pytest.mark.parametrize("version", sorted(FORMATS.iterdir()), ids=lambda path: path.name)
def test_a_checkpoint_of_every_format_can_be_resumed(miniapp, case, version):
    (folder := miniapp.folder / "old").mkdir()
    shutil.copy(version / "checkpoint_25.h5", folder)
    run = miniapp(case, "--resume", output=folder, ranks=2)
    assert run.summary["resumed_from"] == 25
    assert (FORMATS / str(run.summary["format"])).is_dir(), "keep files of the new format too"
    with h5py.File(version / "result.h5") as old:
        np.testing.assert_allclose(run.field("solution"), old["solution"], atol=1e-6)


def test_a_later_format_is_refused_and_not_taken_for_damage(miniapp, case, stopped):
    with h5py.File(stopped / "checkpoint_25.h5", "r+") as file:
        file.attrs["format"] = 99
    assert "format 99" in miniapp(case, "--resume", output=stopped, status=2, ranks=2).stderr
    assert checkpoint_steps(stopped) == [20, 25]


def test_a_long_path_with_a_colon_can_be_written_and_resumed(miniapp, case):
    where = {"output": f"12:30/{'a' * 200}/{'b' * 200}", "ranks": 2}
    miniapp(case, keys={"run.stop_after": 5}, status=STOPPED, **where)
    assert miniapp(case, "--resume", **where).field("solution").shape == (53, 37)


@pytest.mark.parametrize("writers", [2, 3])
def test_ranks_that_write_at_once_do_not_undo_each_other(miniapp, case, writers):
    keys = {"output.every": 1, "solver.max_iterations": 150}
    alone, together = (miniapp(case, keys=keys, ranks=ranks).output for ranks in (1, writers))
    for name in (f"snapshot_{step}.h5" for step in range(151)):
        assert_same_datasets(together / name, alone / name)


def test_a_file_size_limit_fails_the_run_and_leaves_the_checkpoints(miniapp):
    case = miniapp.write("large.yaml", SMALL | {"mesh": {"cells": [2500, 2500]}})
    folder = miniapp(case, keys={"run.stop_after": 2}, status=STOPPED).output
    before = (folder / "checkpoint_2.h5").read_bytes()
    limited = launched_with(miniapp, before=["prlimit", f"--fsize={len(before) - 10_000}"])
    keys = {"checkpoint.every": 2, "checkpoint.keep": 1}
    run = limited(case, "--resume", keys=keys, output=folder, status=1, ranks=2)
    assert "checkpoint_4.h5: File too large" in run.stderr
    assert run.summary["status"] == "failed"
    assert set(contents(folder)) == {"checkpoint_2.h5", "summary.json"}
    assert (folder / "checkpoint_2.h5").read_bytes() == before


def test_an_unwritable_folder_fails_the_run_and_is_left_as_it_was(miniapp, case, stopped):
    before = contents(stopped)
    stopped.chmod(0o555)
    as_a_user = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    run = launched_with(miniapp, as_a_user)(case, "--resume", output=stopped, status=1, ranks=2)
    stopped.chmod(0o755)
    assert run.stderr.count("Permission denied") == 1
    assert contents(stopped) == before
