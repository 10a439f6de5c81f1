"""How the program starts: under launchers that do not fit its MPI, and where MPI cannot start."""

import os
import pty
import subprocess

import pytest
from harness import ENVIRONMENT, EXAMPLES
from slurm import running_slurm

CASE = EXAMPLES / "jacobi.yaml"
RUN = [CASE, "--set=mesh.cells=[40,30]", "--set=solver.max_iterations=5", "--output=out"]
NO_MPI = {"OMPI_MCA_pml": "nosuch"}
NO_GPU = {"CUDA_VISIBLE_DEVICES": "-1", "HIP_VISIBLE_DEVICES": "-1"}
BATCH_SCRIPT = {"SLURM_JOB_ID": "7", "SLURM_NTASKS": "4", "SLURM_PROCID": "0"}
STEP = BATCH_SCRIPT | {"SLURM_STEP_NUM_TASKS": "4"}
QUERIES = [
    (["--help"], "Usage:"),
    (["--version"], "  mpi  "),
    (["--list"], "jacobi  "),
    (["--describe", "jacobi"], "parallel.transport"),
    ([CASE, "--print-case"], "physics: jacobi"),
    *[([case, "--dry-run"], " a rank") for case in (CASE, EXAMPLES / "tea.yaml")],
]


def without_launcher(miniapp, *arguments, env, status=0):
    done = subprocess.run(
        [miniapp.program, *arguments],
        cwd=miniapp.folder,
        env=ENVIRONMENT | env,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=60,
        start_new_session=True,
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done


@pytest.mark.parametrize(("arguments", "text"), QUERIES)
def test_a_query_needs_neither_mpi_nor_a_gpu_and_prints_once(miniapp, arguments, text):
    alone = without_launcher(miniapp, *arguments, env=NO_MPI | NO_GPU)
    assert text in alone.stdout and not alone.stderr
    launched = miniapp(*arguments, ranks=3, output=False, env=NO_MPI | NO_GPU)
    assert launched.stdout.count(text) == alone.stdout.count(text)


def test_every_example_can_be_checked_without_mpi(miniapp):
    for case in EXAMPLES.glob("*.yaml"):
        if "etopo5" not in case.read_text():
            assert " a rank" in without_launcher(miniapp, case, "--dry-run", env=NO_MPI).stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["--hlep"], "'--help'"), ([CASE, "--dry-run", "--set=mesh.cels=1"], "mesh.cells")],
)
def test_a_bad_query_is_explained_without_mpi(miniapp, arguments, message):
    assert message in without_launcher(miniapp, *arguments, env=NO_MPI, status=2).stderr
    assert miniapp(*arguments, ranks=3, output=False, status=2).stderr.count(message) == 1


def test_a_dry_run_plans_for_the_launchers_tasks(miniapp):
    plan = [CASE, "--dry-run", "--set=mesh.cells=[100,100]"]
    assert "2 × 2 ranks" in miniapp(*plan, ranks=4, output=False).stdout
    assert "2 × 2 ranks" in without_launcher(miniapp, *plan, env=STEP).stdout
    assert "1 × 1 ranks" in without_launcher(miniapp, *plan, env=BATCH_SCRIPT).stdout


@pytest.mark.usefixtures("open_mpi")
def test_the_launcher_of_another_mpi_is_refused(miniapp):
    hydra = {"PMI_RANK": "1", "PMI_SIZE": "3"}
    refusal = without_launcher(miniapp, *RUN, env=hydra, status=2).stderr
    assert "started 3 tasks (PMI_SIZE)" in refusal and "--mpi=pmix" in refusal
    assert not list(miniapp.folder.iterdir())


def test_a_lone_run_in_a_batch_script_is_no_singleton(miniapp):
    without_launcher(miniapp, *RUN, env=BATCH_SCRIPT)
    assert (miniapp.folder / "out" / "result.h5").exists()


def test_the_shell_of_an_interactive_step_is_no_launcher(miniapp):
    env = STEP | {"SLURM_PTY_PORT": "1"}
    plan = [CASE, "--dry-run", "--set=mesh.cells=[100,100]"]
    ours, theirs = pty.openpty()
    on_terminal = ["setsid", "--ctty", "--wait", miniapp.program, *plan]
    shown = subprocess.check_output(on_terminal, stdin=theirs, env=ENVIRONMENT | env, text=True)
    os.close(theirs)
    os.close(ours)
    assert "1 × 1 ranks" in shown
    assert "2 × 2 ranks" in without_launcher(miniapp, *plan, env=env).stdout


@pytest.mark.usefixtures("open_mpi")
@pytest.mark.parametrize("ranks", [1, 2])
def test_mpirun_counts_for_more_than_the_step_around_it(miniapp, ranks):
    step = {"SLURM_PROCID": "0", "SLURM_STEP_NUM_TASKS": "4"}
    assert miniapp(*RUN[:-1], ranks=ranks, env=step).summary["ranks"] == ranks


def test_a_gpu_that_cannot_be_used_ends_the_job_with_the_runtimes_message(miniapp):
    if not miniapp.on_gpu:
        pytest.skip("needs a GPU build")
    alone = without_launcher(miniapp, *RUN, env=NO_GPU, status=1)
    for run in (alone, miniapp(*RUN[:-1], ranks=2, env=NO_GPU, status=1)):
        (message,) = [line for line in run.stderr.splitlines() if line.startswith("error:")]
        assert "cannot start the" in message and "GPU runtime: " in message


def test_srun_without_a_plug_in_is_refused(cluster, miniapp, tmp_path_factory):
    # Open MPI 4 stops by itself when it sees a step without a plug-in; Open MPI 5 does not look.
    unaware = ["env", "-u", "SLURM_NODELIST", "-u", "SLURM_STEP_ID", "-u", "SLURM_JOBID"]
    # Tasks that start Open MPI apart would race to make and remove the same temporary folder.
    apart = ["sh", "-c", 'TMPDIR=$(mktemp -d -p "$0") exec "$@"', tmp_path_factory.mktemp("mpi")]
    with running_slurm(tmp_path_factory.mktemp("slurm")) as slurm:

        def srun(tasks, *command, status=0):
            start = ["srun", "--mpi=none", f"--ntasks={tasks}", *unaware, *apart]
            return slurm(*start, *command, cwd=miniapp.folder, status=status)

        assert "started 3 tasks" in srun(3, miniapp.program, *RUN, status=2).stderr
        assert not list(miniapp.folder.iterdir())
        assert srun(3, miniapp.program, "--help").stdout.count("Usage:") == 1
        assert "1 × 1 ranks" in srun(1, miniapp.program, *RUN).stdout
        separately = ["sh", "-c", 'exec env -u SLURM_STEP_NUM_TASKS "$@$SLURM_PROCID"', "sh"]
        srun(2, *separately, miniapp.program, *RUN)
        assert len(list(miniapp.folder.glob("out[01]/result.h5"))) == 2
