"""Any case, run once for each value of a key."""

import numpy as np
import pytest

CASE = {"physics": "jacobi", "mesh": {"cells": [40, 24]}, "solver": {"max_iterations": 9}}
COUNTS = [3, 8, 5, 13, 2]


@pytest.fixture
def case(miniapp):
    ensemble = {"key": "solver.max_iterations", "values": COUNTS}
    return miniapp.write("ensemble.yaml", CASE | {"ensemble": ensemble})


@pytest.mark.parametrize(("ranks", "at_once"), [(1, 1), (2, 2), (7, 1)])
def test_each_member_has_the_bits_of_a_single_run(miniapp, case, ranks, at_once):
    run = miniapp(case, ranks=ranks, keys={"ensemble.at_once": at_once})
    single = miniapp(miniapp.write("one.yaml", CASE), keys={"solver.max_iterations": COUNTS[3]})
    assert np.array_equal(run.field("solution", "member_3.h5"), single.field("solution"))
    assert run.field("member_norm")[3] == single.results["norm"]
    assert [row["name"] for row in run.results["members"]] == list(map(str, COUNTS))
    assert len(set(run.field("member_norm"))) == len(COUNTS)


def test_members_may_differ_in_size(miniapp):
    ensemble = {"key": "mesh.cells", "values": ["[16, 12]", "[33, 20]", "[16, 12]"]}
    run = miniapp(miniapp.write("sizes.yaml", CASE | {"ensemble": ensemble}))
    first, second, third = (run.field("solution", f"member_{k}.h5") for k in range(3))
    assert second.shape == (20, 33)
    assert np.array_equal(first, third)


def test_a_bad_member_is_reported_and_the_others_go_on(miniapp, case):
    keys = {"ensemble.values": ["many", 4, -1, 6]}
    run = miniapp(case, ranks=2, keys=keys, status=3)
    assert "member 'many' has failed" in run.stderr
    assert "2 of the 4 members failed" in run.stderr
    assert list(run.field("member_failed")) == [1, 0, 1, 0]
    assert "solver.max_iterations" in run.results["members"][2]["error"]
    assert sorted(file.name for file in run.output.glob("member_*")) == [
        "member_1.h5",
        "member_3.h5",
    ]
    assert "2 of the 4 member(s) can run" in miniapp(case, "--dry-run", keys=keys).stdout


def test_a_stopped_ensemble_resumes_with_the_members_that_are_left(miniapp, case):
    whole = miniapp(case)
    stopped = miniapp(case, ranks=2, keys={"run.stop_after": 2}, output="parts", status=75)
    written = (stopped.output / "member_1.h5").stat().st_mtime_ns
    assert not (stopped.output / "member_2.h5").exists()
    resumed = miniapp(case, "--resume", ranks=3, output="parts")
    assert resumed.results == whole.results
    assert (resumed.output / "member_1.h5").stat().st_mtime_ns == written


def test_a_new_run_sets_the_earlier_members_aside(miniapp, case):
    miniapp(case, output="out")
    run = miniapp(case, keys={"ensemble.fields": False}, output="out")
    assert not list(run.output.glob("member_*"))
    assert len(list(run.output.glob("previous/member_*"))) == len(COUNTS)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"ensemble.key": "solver.max_iteration"}, "the nearest is 'solver.max_iterations'"),
        ({"ensemble.values": []}, "at least one value"),
        ({"ensemble.values": ["a", "b"]}, "no member can run"),
        ({"output.every": 2}, "writes no snapshots"),
    ],
)
def test_mistakes_are_named(miniapp, case, keys, message):
    assert message in miniapp(case, keys=keys, status=2).stderr
