"""Every transport gives a lone rank's bits, in loopback and on several ranks."""

import signal

import pytest
from harness import EXAMPLES, ROOT
from restarts import (
    ENDLESS,
    STOPPED,
    assert_same_datasets,
    checkpoint_steps,
    running,
    wait_until,
)

TEA = EXAMPLES / "tea.yaml"
# Ranks that share a GPU take turns for every round, so the solves are short.
SHORT_STEPS = {
    "mesh.cells": [83, 61],
    "time.max_steps": 2,
    "solver.tolerance": 1e-10,
    "check.problem": 0,
    "parallel.reproducible": True,
}
CASES = {
    "cg": (TEA, SHORT_STEPS),
    "chebyshev": (TEA, SHORT_STEPS | {"solver.method": "chebyshev", "solver.presteps": 8}),
    "ppcg": (TEA, SHORT_STEPS | {"solver.method": "ppcg", "solver.presteps": 8}),
    # The finest level is large enough to stay on its ranks, on a GPU too.
    "multigrid": (
        TEA,
        SHORT_STEPS
        | {"mesh.cells": [1301, 411], "time.max_steps": 1, "solver.preconditioner": "multigrid"},
    ),
    "ppcg-3d": (
        EXAMPLES / "tea3d.yaml",
        SHORT_STEPS
        | {"mesh.cells": [23, 19, 21], "time.step": 0.1}
        | {"solver.method": "ppcg", "solver.presteps": 8},
    ),
    "jacobi": (
        EXAMPLES / "jacobi.yaml",
        {"mesh.cells": [301, 97], "solver.tolerance": 0.1, "parallel.reproducible": True},
    ),
    "easywave": (EXAMPLES / "tohoku.yaml", {"time.minutes": 40}),
}


def pytest_generate_tests(metafunc):
    asked = metafunc.config.getoption("--transports")
    if "transport" in metafunc.fixturenames:
        metafunc.parametrize("transport", asked.split(",") if asked else ["auto"])
    if "rank_counts" in metafunc.fixturenames:
        metafunc.parametrize("rank_counts", [(1, 2, 3, 7) if asked else (1, 3)], ids=[""])


@pytest.mark.parametrize("name", CASES)
def test_a_transport_gives_the_bits_of_a_lone_rank(miniapp, name, transport, rank_counts):
    case, keys = CASES[name]
    alone = miniapp(case, keys=keys)
    assert alone.summary["traffic"]["halo_messages"] == 0
    for ranks in rank_counts:
        parallel = {
            "parallel.transport": transport,
            "parallel.loopback": ranks == 1,
            "parallel.overlap": ranks == 3,
            "parallel.poison_ghosts": ranks != 3,
        }
        run = miniapp(case, ranks=ranks, keys=keys | parallel)
        assert transport in ("auto", run.summary["parallel"]["transport"])
        assert run.summary["traffic"]["halo_messages"] > 0
        assert run.results.get("iterations") == alone.results.get("iterations")
        assert_same_datasets(run.output / "result.h5", alone.output / "result.h5")


def test_loopback_sends_an_interior_ranks_halo(miniapp):
    keys = {
        "mesh.cells": [66, 42],
        "solver.max_iterations": 10,
        "sweep.depth": 1,
        "parallel.loopback": True,
    }
    run = miniapp(EXAMPLES / "jacobi.yaml", keys=keys)
    assert "in loopback" in run.stdout and run.summary["parallel"]["loopback"]
    # One more exchange fills the result's boundary.
    assert run.summary["traffic"]["halo_bytes"] == 11 * 2 * (64 + 40) * 4
    assert run.summary["traffic"]["allreduces"] >= 10


def test_overlap_is_the_default_only_for_gpus_that_talk_through_mpi(miniapp):
    keys = {"solver.max_iterations": 1, "mesh.cells": [40, 40], "parallel.transport": "host"}
    run = miniapp(EXAMPLES / "jacobi.yaml", keys=keys, ranks=2)
    assert run.summary["parallel"]["overlap"] == miniapp.on_gpu


def test_loopback_is_refused_on_several_ranks(miniapp):
    run = miniapp(TEA, ranks=2, keys={"parallel.loopback": True}, status=2)
    assert run.stderr.count("is for a lone rank, but the job has 2") == 1


def test_overlapped_time_is_hidden_and_not_exposed(miniapp):
    keys = {"time.minutes": 40, "parallel.loopback": True, "parallel.overlap": False}
    plain = miniapp(EXAMPLES / "tohoku.yaml", keys=keys).summary
    assert plain["loop"]["hidden"]["max"] == 0 < plain["loop"]["halo"]["max"]
    overlapped = miniapp(EXAMPLES / "tohoku.yaml", keys=keys | {"parallel.overlap": True})
    assert "more was hidden" in overlapped.stdout
    assert overlapped.summary["loop"]["hidden"]["max"] > 0


def test_a_failing_rank_ends_the_job_with_rounds_queued(miniapp, transport):
    miniapp.program = miniapp.program.parent / "tests" / "test-plugins"
    keys = {"fault": "throws", "parallel.transport": transport}
    run = miniapp(ROOT / "tests" / "kit" / "faulty.yaml", ranks=3, keys=keys, status=1)
    assert "this rank gives up" in run.stderr


@pytest.mark.usefixtures("open_mpi")
@pytest.mark.parametrize(("sent", "status"), [(signal.SIGUSR1, STOPPED), (signal.SIGKILL, 128 + 9)])
def test_a_signal_to_one_rank_ends_the_job_with_rounds_queued(miniapp, transport, sent, status):
    case = miniapp.write("endless.yaml", ENDLESS)
    folder = miniapp.folder / "signalled"
    options = ["--output", folder, "--set=checkpoint.every=64"]
    with running(miniapp, case, *options, f"--set=parallel.transport={transport}", ranks=3) as job:
        wait_until(lambda: checkpoint_steps(folder))
        job.signal(1, sent)
        found, printed = job.finish()
    # NCCL may notice a dead peer before the launcher does.
    assert found == status or (sent == signal.SIGKILL and "NCCL" in printed), printed
