"""The job scripts, on a real SLURM."""

import csv
import json
import shlex
import time

import pytest
from harness import ROOT
from restarts import ENDLESS, SMALL, assert_same_datasets, checkpoint_steps, wait_until
from slurm import running_slurm

SCRIPTS = ROOT / "jobscripts"
AWKWARD = 'it\'s "R&D" $é'


@pytest.fixture(scope="module")
def slurm(cluster, tmp_path_factory):
    with running_slurm(tmp_path_factory.mktemp("slurm")) as running:
        yield running


@pytest.fixture
def script(slurm, miniapp):
    """Runs a job script with a site file for the test's SLURM, as saved on Windows."""
    program = shlex.quote(str(miniapp.program))
    changes = f"cpu_program={program} gpu_program={program} cores_per_node=4 gpus_per_node=2\n"
    changes += "cores_per_gpu=3\n"

    def run(name, *arguments, site="", status=0):
        path = miniapp.folder / "my site.sh"
        text = (SCRIPTS / "site.sh").read_text() + changes + site
        path.write_text(text, "utf-8-sig", newline="\r\n")
        env = {"MINIAPP_SITE": path.name}
        return slurm(SCRIPTS / name, *arguments, cwd=miniapp.folder, env=env, status=status)

    yield run
    slurm("scancel", "--me")
    slurm.wait()


def job_number(submitted):
    return int(submitted.stdout.split()[-1])


def summary_in(folder):
    return json.loads((folder / "summary.json").read_text())


@pytest.mark.parametrize(
    ("request_", "site", "ranks", "granted"),
    [
        (["--nodes=1", "cpu"], "threads_per_rank=2", 2, {"CPUs/Task": "2"}),
        (["--ntasks=3", "--time=7", "cpu"], "", 3, {"TimeLimit": "00:07:00"}),
        (["gpu"], "", 2, {"TresPerNode": "gres:gpu:2", "CPUs/Task": "3"}),
        (["--cpus-per-task=4", "cpu"], "", 1, {"CPUs/Task": "4"}),
    ],
)
def test_a_job_runs_the_case(slurm, script, miniapp, request_, site, ranks, granted):
    case = miniapp.write(f"{AWKWARD}.yaml", SMALL)
    job = job_number(script("submit", *request_, case.name, site=site))
    slurm.wait()
    log = (miniapp.folder / f"slurm-{job}.out").read_text()
    assert slurm.job(job).items() >= (granted | {"JobState": "COMPLETED"}).items(), log
    folder = miniapp.folder / "out" / AWKWARD
    summary = summary_in(folder)
    assert (summary["ranks"], summary["provenance"]["job_id"]) == (ranks, str(job))
    assert_same_datasets(folder / "result.h5", miniapp(case).output / "result.h5")


def test_a_chain_ends_with_the_unbroken_result(slurm, script, miniapp):
    case = miniapp.write("small.yaml", SMALL)
    # Less than the margin, so that each job makes one batch of steps.
    keys = [
        "--set",
        "run.wall_limit=0.01",
        "--set",
        "checkpoint.every=20",
        "--set",
        "sweep.depth=1",
    ]
    keys += ["--set", "solver.max_iterations=3"]
    options = ["--overwrite", "--output", AWKWARD]
    first = job_number(script("submit", "--chain", "--ntasks=2", "cpu", case, *keys, *options))
    slurm.wait()
    assert [slurm.job(first + k)["JobState"] for k in range(3)] == ["COMPLETED"] * 3
    summary = summary_in(miniapp.folder / AWKWARD)
    assert (summary["resumed_from"], summary["ranks"]) == (2, 2)
    assert summary["provenance"]["job_id"] == str(first + 2)
    unbroken = miniapp(case, keys={"solver.max_iterations": 3})
    assert_same_datasets(miniapp.folder / AWKWARD / "result.h5", unbroken.output / "result.h5")


def test_a_chain_stops_before_the_time_limit_and_on_a_signal(slurm, script, miniapp):
    """SLURM's shortest limit is a minute, so the job's clock is put forward by most of it."""
    case, folder = miniapp.write("endless.yaml", ENDLESS), miniapp.folder / "out/endless"
    site = """longest_chain=2
        if [[ $SLURM_JOB_ID && ! -d out ]]; then
          launcher=(bash -c 'SLURM_JOB_END_TIME=$((SLURM_JOB_END_TIME - 57)) srun "$@"' srun)
        fi"""
    submitted = script("submit", "--chain", "--ntasks=2", "--time=1", "cpu", case, site=site)
    second = job_number(submitted) + 1
    wait_until(lambda: folder.exists() and checkpoint_steps(folder), seconds=30)
    wait_until(lambda: "resumed_from" in summary_in(folder))
    slurm("scancel", "--signal=USR1", second)
    slurm.wait()
    assert "SLURM_JOB_END_TIME" in (miniapp.folder / f"slurm-{second - 1}.out").read_text()
    assert summary_in(folder)["stopped_by"] == "SIGUSR1"
    assert slurm.job(second)["ExitCode"] == "75:0"
    assert "unfinished after 2 jobs" in (miniapp.folder / f"slurm-{second}.out").read_text()


@pytest.mark.parametrize(("chain", "options"), [([], []), (["--chain"], ["--overwrite"])])
def test_a_requeued_job_resumes(slurm, script, miniapp, chain, options):
    case, folder = miniapp.write("endless.yaml", ENDLESS), miniapp.folder / "out/endless"
    run = [*chain, "--ntasks=2", "cpu", case, "--set=checkpoint.every=2000", *options]
    job = job_number(script("submit", *run, site="longest_chain=1"))
    wait_until(lambda: folder.exists() and checkpoint_steps(folder))
    slurm("scontrol", "requeue", job)
    wait_until(lambda: slurm.job(job)["JobState"] == "PENDING")
    saved = checkpoint_steps(folder)[-1]
    # SLURM revokes the job's credential up to a whole second, and kills a start within that second.
    time.sleep(2)
    # It would otherwise hold the job back for two minutes.
    slurm("scontrol", "update", f"JobId={job}", "StartTime=now")
    wait_until(lambda: "resumed_from" in summary_in(folder))
    slurm("scancel", "--signal=USR1", job)
    slurm.wait()
    summary = summary_in(folder)
    assert (summary["resumed_from"], summary["provenance"]["job_id"]) == (saved, str(job))
    log = (miniapp.folder / f"slurm-{job}.out").read_text()
    assert log.index("DUE TO JOB REQUEUE") < log.index("resuming from")


def test_a_chain_ends_at_a_failure(slurm, script, miniapp):
    job = job_number(script("submit", "--chain", "--no-check", "--ntasks=2", "cpu", "missing.yaml"))
    slurm.wait()
    assert slurm.job(job)["ExitCode"] == "2:0"
    assert len(list(miniapp.folder.glob("slurm-*.out"))) == 1


@pytest.mark.parametrize(("nodes", "kind", "cells"), [("cpu", "strong", 1), ("gpu", "weak", 2)])
def test_a_study_runs_as_jobs(script, miniapp, nodes, kind, cells):
    case = miniapp.write("small.yaml", SMALL)
    study = [nodes, kind, case, "--ranks=1,2", "--repeats=1", "--warmups=0", "--no-probes"]
    study += ["--output", AWKWARD]
    assert script("scaling", *study, "--no-wait").stdout.count("submitted") == 2
    assert "submitted" not in script("scaling", *study).stdout
    with (miniapp.folder / AWKWARD / "study.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert [(row["ranks"], row["status"]) for row in rows] == [("1", "done"), ("2", "done")]
    small, large = (int(row["cells_x"]) * int(row["cells_y"]) for row in rows)
    assert round(large / small) == cells
    assert "job_id" in (miniapp.folder / AWKWARD / "report.html").read_text()


def test_the_suite_runs_as_jobs_on_whole_nodes(script):
    suite = ["cpu", "suite", "--size=tiny", "--cases=tealeaf-bm1", "--nodes=1"]
    printed = script("scaling", *suite, "--ranks-per-node=1,2", "--repeats=1", "--warmups=0").stdout
    assert printed.count("submitted") == printed.count(" cell-steps/s") == 2


def test_a_refused_job_is_reported(script, miniapp):
    case = miniapp.write("small.yaml", SMALL)
    study = ["cpu", "strong", case, "--ranks=1", "--no-probes", "--sbatch=--partition=none"]
    assert "invalid partition" in script("scaling", *study, status=1).stderr
