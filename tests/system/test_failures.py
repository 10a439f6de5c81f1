"""One rank fails while the others wait for it."""

import pytest
from harness import ROOT

CASE = ROOT / "tests" / "kit" / "faulty.yaml"


@pytest.fixture
def faulty(miniapp):
    miniapp.program = miniapp.program.parent / "tests" / "test-plugins"
    return miniapp


@pytest.mark.parametrize(
    ("fault", "cause"), [("throws", "this rank gives up"), ("runs_out_of_memory", "bad_alloc")]
)
def test_an_error_on_one_rank_ends_the_job_and_names_it(faulty, fault, cause):
    run = faulty(CASE, ranks=3, keys={"fault": fault}, status=1)
    (message,) = [line for line in run.stderr.splitlines() if line.startswith("error:")]
    assert message.startswith("error: rank 2 on ") and cause in message
    assert run.summary["status"] != "done"
    assert not (run.output / "result.h5").exists()


@pytest.mark.usefixtures("open_mpi")
def test_a_killed_rank_ends_the_job(faulty):
    assert "rank 2" in faulty(CASE, ranks=3, keys={"fault": "dies"}, status=128 + 9).stderr
