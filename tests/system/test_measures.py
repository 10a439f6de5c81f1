"""What a run says about its machine, its slowest rank and its merit; and miniapp-compare."""

import json
import os
import re
import shutil
import subprocess
from dataclasses import replace

import h5py
import numpy as np
import pytest
from harness import ROOT
from restarts import SMALL, launched_with
from slowing import with_slow_rank

EIGENMODE = SMALL | {"problem": "eigenmode", "benchmark": {"name": "trial"}}


@pytest.fixture
def case(miniapp):
    return miniapp.write("case.yaml", EIGENMODE)


def test_a_benchmark_ends_with_its_figure_of_merit(miniapp, case):
    run = miniapp(case, ranks=2, keys={"output.result": False})
    figure = run.summary["figure_of_merit"]
    assert figure["value"] == pytest.approx(35 * 51 * 60 / run.summary["seconds"]["loop"])
    printed = re.fullmatch(
        r"figure of merit: trial (\S+) cell-steps/s", run.stdout.splitlines()[-1]
    )
    assert float(printed[1]) == pytest.approx(figure["value"], rel=1e-4)
    assert [path.name for path in run.output.iterdir()] == ["summary.json"]


@pytest.mark.parametrize(("result", "message"), [("norm", "expects 1"), ("nrom", "no number")])
def test_a_wrong_answer_has_no_figure(miniapp, case, result, message):
    expectation = {"result": result, "value": 1, "tolerance": 0.01}
    run = miniapp(case, ranks=2, keys={"benchmark.expect": [expectation]}, status=3)
    assert message in run.stderr and "figure of merit" not in run.stdout
    assert run.summary["status"] == "check_failed" and "figure_of_merit" not in run.summary


def test_a_run_in_two_jobs_has_no_figure(miniapp, case):
    stopped = miniapp(case, keys={"run.stop_after": 30}, status=75)
    assert "figure_of_merit" not in stopped.summary
    assert "figure_of_merit" not in miniapp(case, "--resume", output=stopped.output).summary


@pytest.mark.parametrize(("growth", "status"), [(1, 0), (0, 3)])
def test_enlarging_keeps_the_expectations(miniapp, growth, status):
    expectation = {"result": "rays", "value": 8, "tolerance": 0, "growth": growth}
    keys = {"scan.rays": 2, "channels.count": 2, "benchmark.expect": [expectation]}
    run = miniapp(ROOT / "examples/radiance.yaml", "--enlarge", 3, keys=keys, status=status)
    assert run.results["rays"] == 24


def test_a_slowed_rank_is_named(miniapp, case):
    keys = {"mesh.cells": [1500, 1500], "solver.max_iterations": 320, "output.result": False}
    run = with_slow_rank(miniapp, 1)(case, ranks=3, keys=keys)
    times, host = run.summary["compute_by_rank"], run.summary["devices"][1]["host"]
    assert times["straggler"] == times["slowest"][0]["rank"] == 1
    assert re.search(rf"rank 1 on {host} computes \S+ times as long as the median\n", run.stdout)
    assert [group["first"] for group in times["groups"]] == [0, 1, 2]


def test_ranks_on_one_core_draw_a_warning(miniapp, case):
    if miniapp.on_gpu:
        pytest.skip("ranks that share a GPU draw another warning")
    cpu = min(os.sched_getaffinity(0))
    confined = launched_with(miniapp, before=["taskset", "--cpu-list", str(cpu)])
    env = {"MINIAPP_NO_SPEED_WARNINGS": "0", "OMP_NUM_THREADS": "1"}
    run = confined(case, ranks=2, env=env)
    assert f"2 rank(s) of 1 thread(s) share 1 CPU(s) ({cpu})" in run.stderr
    assert run.summary["provenance"]["binding"] == f"{cpu} | {cpu}"
    assert "share" not in confined(case, env=env).stderr


def test_provenance_tells_builds_and_settings_apart_but_keeps_no_secret(miniapp, case):
    env = {"UCX_TLS": "sm,self", "FI_PSM2_AUTH_KEY": "hidden", "UNRELATED": "hidden"}
    facts = miniapp(case, env=env).summary["provenance"]
    assert facts["UCX_TLS"] == "sm,self" and "hidden" not in json.dumps(facts)
    assert "-ffp-contract=off" in facts["flags"] and facts["cpu"] and facts["build_type"]
    patched = miniapp.folder / "patched"
    shutil.copy(miniapp.program, patched)
    with patched.open("ab") as file:
        file.write(b"\0")
    other = replace(miniapp, program=patched)(case).summary["provenance"]
    assert other["checksum"] != facts["checksum"] == miniapp(case).summary["provenance"]["checksum"]


def test_kernels_are_timed_on_request(miniapp, case):
    summary = miniapp(case, keys={"measure": {"kernels": True, "energy": True}}).summary
    assert 0 < summary["timers"]["kernels/jacobi: relax"]["max"] < summary["seconds"]["loop"]
    assert summary["energy"]["seconds"] >= summary["seconds"]["loop"]
    assert summary["traffic"]["modelled_flops"] == 7 * 35 * 51 * 60
    assert not any(name.startswith("kernels") for name in miniapp(case).summary["timers"])


@pytest.mark.parametrize("split", [[2, 1], [2, 3]])
def test_loopback_counts_the_messages_of_the_rank_that_it_stands_in_for(miniapp, case, split):
    """The mesh is periodic in y, so that all ranks of these splits send alike."""
    ranks = split[0] * split[1]
    keys = {"mesh.cells": [40 * split[0] + 2, 50 * split[1] + 2], "parallel.ranks": split}
    # On a GPU, the exchanges of a longer run depend on how the clock divides it into batches.
    once = {"solver.max_iterations": 1} if miniapp.on_gpu else {}
    real = miniapp(case, ranks=ranks, keys=keys | once).summary["traffic"]
    keys = {"mesh.cells": [42, 52], "parallel.loopback": True, "parallel.loopback_split": split}
    counted = miniapp(case, keys=keys | once).summary["traffic"]["stand_in"]
    assert {name: ranks * count for name, count in counted.items()}.items() <= real.items()


def test_miniapp_compare_allows_the_given_differences(miniapp):
    for name, values in {"a": [100, 0, np.nan], "b": [101, 1e-3, np.nan], "c": [100, 0, 0]}.items():
        with h5py.File(miniapp.folder / f"{name}.h5", "w") as file:
            file["u"] = np.array(values, float)
        miniapp.write(f"{name}.json", json.dumps({"results": {"norm": values[0]}}))

    def compare(words):
        command = [miniapp.program.with_name("miniapp-compare"), *words.split()]
        done = subprocess.run(command, cwd=miniapp.folder, capture_output=True, text=True)
        return done.returncode, done.stdout

    assert compare("a.h5 a.h5") == compare("a.h5 b.h5 u") == (0, "")
    assert "2 value(s) differ" in compare("a.h5 b.h5")[1]
    assert compare("a.h5 b.h5 --relative 0.01")[1].endswith("the greatest difference is 0.001\n")
    assert compare("--relative 0.01 --absolute 1e-3 a.h5 b.h5")[0] == 0
    assert compare("--absolute 1e300 a.h5 c.h5")[0] == 1
    assert [compare(f"--relative={each} a.json b.json")[0] for each in (0.009, 0.01)] == [1, 0]
    for bad in ("--relative=-1 a.h5 b.h5", "--absolute=nan a.h5 b.h5", "a.h5", "a.json no.json"):
        assert compare(bad)[0] == 2
