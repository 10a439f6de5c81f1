"""miniapp-study, with real runs."""

import base64
import contextlib
import csv
import html
import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from harness import ENVIRONMENT, EXAMPLES
from restarts import ENDLESS, SMALL, wait_until
from tool_runs import TOOLS, launch_options, run_tool

QUICK = ["--repeats=1", "--warmups=0", "--no-probes"]


def where_and_how(miniapp):
    return [*launch_options(miniapp.program, miniapp.launcher), "--output", "study"]


@pytest.fixture
def study(miniapp):
    def run(kind, *arguments, status=0):
        options = [kind, *where_and_how(miniapp), *arguments]
        return run_tool("miniapp-study", *options, cwd=miniapp.folder, status=status)

    return run


@pytest.fixture
def case(miniapp):
    return miniapp.write("small.yaml", SMALL)


def rows_of(miniapp):
    with (miniapp.folder / "study/study.csv").open() as file:
        return list(csv.DictReader(file))


def report_of(miniapp):
    return (miniapp.folder / "study/report.html").read_text()


def test_a_strong_study_reports_its_runs(study, miniapp):
    case = miniapp.write('<b>R&D\'s "$x$".yaml', SMALL)
    probe = ["--probe-set=triad.length=10000", "--probe-set=network.bytes=[8, 4096]"]
    probe += ["--probe-set=repeats=1", "--project=2"]
    printed = study("strong", case, "--ranks=2,1", "--repeats=2", *probe).stdout
    assert printed.count("warm-up") == 2
    rows = rows_of(miniapp)
    assert [row["ranks"] + row["repeat"] for row in rows] == ["11", "12", "21", "22"]
    base = min(float(row["loop_seconds"]) for row in rows[:2])
    for row in rows:
        folder = miniapp.folder / f"study/runs/case/{row['ranks']}_ranks/{row['repeat']}"
        loop = json.loads((folder / "summary.json").read_text())["seconds"]["loop"]
        assert float(row["speed_up"]) == pytest.approx(base / loop, rel=1e-4)
        assert float(row["efficiency"]) == pytest.approx(base / loop / int(row["ranks"]), rel=1e-4)
        assert float(row["seconds_per_iteration"]) == pytest.approx(loop / 60, rel=1e-4)
        assert float(row["triad_gb_per_s"]) > 0
    assert not list(miniapp.folder.rglob("*.h5"))

    report = report_of(miniapp)
    assert "<b>" not in report and html.escape(case.stem) in report
    assert "not a measurement" in report and "bandwidth plug-in on 2 ranks" in report
    pictures = re.findall(r'(?:src|href)="([^"]*)"', report)
    assert "jacobi: relax" in report and "Energy to solution" in report
    assert len(pictures) >= 3
    for picture in pictures:
        svg = base64.b64decode(picture.removeprefix("data:image/svg+xml;base64,"), validate=True)
        assert "ranks" in "".join(ElementTree.fromstring(svg).itertext())


def test_a_weak_study_enlarges_the_case_and_sweeps_a_key(study, miniapp):
    keys = ["--set=mesh.cells=[20, 20]", "--set=time.max_steps=1", "--set=check.problem=0"]
    network = ["--latency=2e-6", "--bandwidth=12", "--project=4"]
    sweep = "--sweep=parallel.overlap=true,false"
    study("weak", EXAMPLES / "tea.yaml", "--ranks=1,4", sweep, *keys, *network, *QUICK)
    rows = rows_of(miniapp)
    shown = [(row["parallel.overlap"], row["cells_x"], row["cells_y"]) for row in rows]
    assert shown == [(value, side, side) for value in ("true", "false") for side in ("20", "40")]
    first, second = (float(row["seconds_per_iteration"]) for row in rows[:2])
    assert float(rows[1]["efficiency"]) == pytest.approx(first / second, rel=1e-4)
    summary = miniapp.folder / "study/runs/parallel.overlap=false/4_ranks/1/summary.json"
    assert json.loads(summary.read_text())["parallel"]["overlap"] is False
    assert report_of(miniapp).count("Fitted on up to 4 ranks") == 2


def test_a_study_is_continued_and_shows_failed_runs(study, miniapp, case):
    command = ["strong", case, "--sweep=parallel.ranks=[1,1],[1,2]", *QUICK]
    assert "1 of 2 runs have no result" in study(*command, "--ranks=1", status=1).stderr
    done, failed = rows_of(miniapp)
    assert (done["status"], failed["status"], failed["loop_seconds"]) == ("done", "failed", "")
    assert "status 2" in failed["reason"] and "but the job has 1" in failed["reason"]
    assert html.escape(failed["reason"]) in report_of(miniapp)

    assert "1 rank(s)" not in study(*command, "--ranks=1,2", status=1).stdout
    assert [row["status"] for row in rows_of(miniapp)] == ["done", "failed", "failed", "done"]
    assert rows_of(miniapp)[0] == done
    assert study(*command, "--ranks=1", "--retry-failed", status=1).stdout.count("rank(s)") == 1

    assert "case differs" in study(*command, "--ranks=1", "--set=precision=double", status=2).stderr
    assert "not weak" in study("weak", *command[1:], "--ranks=1", status=2).stderr


def test_an_interrupted_run_is_repeated_and_one_that_is_too_long_fails(study, miniapp):
    options = [str(miniapp.write("endless.yaml", ENDLESS)), "--ranks=1", *QUICK]
    command = [sys.executable, TOOLS / "miniapp-study", "strong", *where_and_how(miniapp), *options]
    # A shell's background job, which these tests may be, ignores SIGINT.
    command = ["env", "--default-signal=INT", *command]
    with subprocess.Popen(command, cwd=miniapp.folder, env=ENVIRONMENT, process_group=0) as tool:
        try:
            wait_until((miniapp.folder / "study/runs/case/1_ranks/1/summary.json").exists)
        finally:
            os.killpg(tool.pid, signal.SIGINT)
    assert tool.returncode == 130
    miniapp(miniapp.write("small.yaml", SMALL), "--overwrite", output="study/runs/case/1_ranks/1")
    run_tool("miniapp-study", "report", "study", cwd=miniapp.folder, status=1)
    assert rows_of(miniapp)[0]["status"] == "unfinished"
    study("strong", *options, "--timeout=0.5", status=1)
    assert rows_of(miniapp)[0]["reason"] == "status 124: ran past --timeout"


def test_sigterm_ends_the_ranks_too_and_until_then_the_folder_is_taken(study, miniapp):
    options = [str(miniapp.write("endless.yaml", ENDLESS)), "--ranks=2", "--timeout=60", *QUICK]
    command = [sys.executable, TOOLS / "miniapp-study", "strong", *where_and_how(miniapp), *options]
    folder = miniapp.folder / "study/runs/case/2_ranks/1"

    def processes_of_the_run():
        count = 0
        for arguments in Path("/proc").glob("[0-9]*/cmdline"):
            with contextlib.suppress(OSError):
                count += bytes(folder.parents[1] / "case.yaml") in arguments.read_bytes()
        return count

    with subprocess.Popen(command, cwd=miniapp.folder, env=ENVIRONMENT) as tool:
        try:
            wait_until((folder / "summary.json").exists)
            assert "in use by another" in study("strong", *options, status=2).stderr
            assert processes_of_the_run() > 3
        finally:
            tool.terminate()
    assert tool.returncode == 128 + signal.SIGTERM
    wait_until(lambda: processes_of_the_run() == 0, seconds=10)
    assert not (folder / "exit_status").exists()


def test_a_study_is_not_continued_with_another_program_launcher_or_input(study, miniapp):
    inputs = shutil.copytree(EXAMPLES / "tohoku", miniapp.folder / 'my: "é" #1' / "tohoku")
    case = shutil.copy(EXAMPLES / "tohoku.yaml", inputs.parent)
    program = Path(shutil.copy(miniapp.program, miniapp.folder / "moved"))
    command = ["strong", case, "--set=time.minutes=1", *QUICK]
    study(*command, "--ranks=1", "--launcher=false", status=1)
    study(*command, "--ranks=1", "--retry-failed")
    study(*command, "--ranks=1", f"--miniapp={program}", "--timeout=100")

    def refusal(*options):
        return study(*command, "--ranks=1,2", *options, status=2).stderr

    program.write_bytes(program.read_bytes() + b"rebuilt")
    assert "the program is" in refusal(f"--miniapp={program}")
    assert "the launcher is" in refusal(f"--launcher={shlex.join(['nice', *miniapp.launcher])}")
    with (inputs / "dart.poi").open("a") as points:
        points.write("Another 150 35\n")
    assert f"the input {inputs / 'dart.poi'} is" in refusal()
    assert not (miniapp.folder / "study/runs/case/2_ranks").exists()


def test_a_program_that_is_rebuilt_during_a_study_makes_no_more_runs(study, miniapp, case):
    program = shutil.copy(miniapp.program, miniapp.folder / "rebuilt")
    rebuild = f'"$@" && echo >> {shlex.quote(str(program))}'
    launcher = shlex.join(["sh", "-c", rebuild, "sh", *miniapp.launcher])
    options = [f"--miniapp={program}", f"--launcher={launcher}", *QUICK]
    study("strong", case, "--ranks=1,2", *options, status=1)
    first, second = rows_of(miniapp)
    assert first["status"] == "done" and "has changed since the study began" in second["reason"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--ranks=1,0"], "'0' is not a whole number"),
        (["--ranks=1", "--latency=1,5e-6"], "'1,5e-6' is not a positive number"),
        (["--ranks=1", "--sweep=sweep.depth"], "KEY=A,B"),
        (["--ranks=1", "--sweep=sweep.dpth=1,2"], "sweep.depth"),
        (["--ranks=1", "--launcher=no-such-launcher"], "cannot find the launcher"),
        (["--ranks=1", "--no-wait"], "need --slurm"),
    ],
)
def test_bad_input_is_refused_before_anything_runs(study, miniapp, case, options, message):
    assert message in study("strong", case, *options, status=2).stderr
    assert not (miniapp.folder / "study").exists()


def test_the_installed_tool_finds_its_package_and_the_program(miniapp):
    prefix = miniapp.folder / "some where"
    shutil.copytree(TOOLS / "miniapp_tools", prefix / "share/miniapp/python/miniapp_tools")
    (prefix / "bin").mkdir()
    shutil.copy(TOOLS / "miniapp-study", prefix / "bin")
    (prefix / "bin/miniapp").symlink_to(miniapp.program)
    options = ["strong", "--ranks=1", "--launcher", shlex.join(miniapp.launcher), *QUICK]
    original_form = ["--", "jacobi", "-nx", "40", "-ny", "30", "-niter", "5"]
    run_tool("miniapp-study", *options, *original_form, cwd=miniapp.folder, folder=prefix / "bin")
    assert ",done,38,28,5," in (miniapp.folder / "out/jacobi-strong/study.csv").read_text()


def test_each_run_writes_jurassics_files_in_its_own_folder(study, miniapp):
    """The jobs of a study on SLURM run at the same time, and would refuse to share a file."""
    keys = ["--set=files.radiance=rad.tab", "--set=scan.rays=2"]
    study("strong", EXAMPLES / "radiance.yaml", "--ranks=1", *keys, *QUICK)
    assert [row["status"] for row in rows_of(miniapp)] == ["done"]
    assert not list(miniapp.folder.rglob("*.tab"))


@pytest.mark.parametrize(
    ("example", "keys", "tables"),
    [
        (
            "tohoku.yaml",
            ["time.minutes=10", "output.interval=300", "output.csv=false", "original.label=e"],
            {"e.poi.ssh", "e.poi.summary"},
        ),
        ("tea.yaml", ["time.max_steps=1", "check.problem=0", "report.vtk_every=1"], set()),
    ],
)
def test_no_run_keeps_its_fields_in_any_format(study, miniapp, example, keys, tables):
    study("strong", EXAMPLES / example, "--ranks=1", *(f"--set={key}" for key in keys), *QUICK)
    kept = {path.name for path in miniapp.folder.glob("study/runs/case/1_ranks/1/*")}
    assert kept == {"exit_status", "log", "summary.json", *tables}
