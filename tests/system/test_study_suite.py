"""The standard suite, through miniapp-study and through ReFrame, and comparisons of its results."""

import csv
import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from harness import ENVIRONMENT, ROOT
from miniapp_tools.study.catalogue import SIZES, case_files
from restarts import SMALL
from tool_runs import launch_options, run_tool

ONCE = ["--repeats=1", "--warmups=0"]


@pytest.fixture
def tool(miniapp):
    def run(kind, *arguments, status=0, program=miniapp.program):
        how = launch_options(program, miniapp.launcher)
        options = arguments if kind in ("compare", "report") else [*how, *arguments]
        return run_tool("miniapp-study", kind, *options, cwd=miniapp.folder, status=status)

    return run


def rows_in(path):
    with path.open() as file:
        return list(csv.DictReader(file))


def test_every_case_passes_its_check_when_it_grows_with_the_ranks(tool, miniapp):
    printed = tool("suite", "--size=tiny", "--weak", "--ranks=2", *ONCE).stdout
    folder = miniapp.folder / "out/suite-tiny-weak"
    rows = rows_in(folder / "suite.csv")
    assert [row["case"] for row in rows] == SIZES["tiny"].usual_cases()
    plug_ins = set()
    for row in rows:
        summary = json.loads(
            (folder / row["case"] / "runs/case/2_ranks/1/summary.json").read_text()
        )
        assert summary["figure_of_merit"]["name"] == row["case"]
        assert summary["figure_of_merit"]["value"] == float(row["figure_of_merit"])
        assert f"{float(row['figure_of_merit']):.4g} {row['unit']}" in printed
        plug_ins.add(summary["physics"])
    listed = miniapp("--list", output=False).stdout.splitlines()
    assert plug_ins == {line.split()[0] for line in listed}


@pytest.mark.parametrize("case", case_files())
def test_every_case_can_be_planned_for_thousands_of_ranks(miniapp, case):
    factor = SIZES["huge"].enlargement(case)
    options = ["--dry-run", "--ranks=4096", *([f"--enlarge={factor}"] if factor > 1 else [])]
    done = subprocess.run([miniapp.program, case_files()[case], *options], capture_output=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    ("case", "change"),
    [("tealeaf-multigrid", "time.max_steps=9"), ("tsunami-linear", "grid.min_depth=4400")],
)
def test_an_enlarged_case_still_notices_a_wrong_answer(miniapp, case, change):
    run = miniapp(case_files()[case], "--enlarge=2", "--set", change, status=3)
    assert "figure_of_merit" not in run.summary


def test_a_case_with_a_wrong_answer_has_no_figure(tool, miniapp):
    script = f'#!/bin/sh\nexec {shlex.quote(str(miniapp.program))} "$@" --set time.step=0.005\n'
    (faulty := miniapp.write("faulty", script)).chmod(0o755)
    options = ["--size=tiny", "--cases=tealeaf-bm1", "--ranks=1", *ONCE]
    assert "none: wrong answer" in tool("suite", *options, program=faulty, status=3).stdout
    assert rows_in(miniapp.folder / "out/suite-tiny/suite.csv")[0]["figure_of_merit"] == ""
    tool("suite", *options, "--output=good")
    assert (
        "REGRESSION: no result"
        in tool("compare", "good", "out/suite-tiny", "--threshold=99", status=3).stdout
    )
    assert "another size" in tool("suite", "--ranks=1", "--output=good", status=2).stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--ranks=1", "--set=solver.tolerance=1"], "run rules"),
        (["--ranks=1", "--cases=tealeaf"], "it has "),
        (["--nodes=2"], "needs --ranks-per-node"),
        (["--nodes=2", "--ranks-per-node=2"], "{ranks_per_node}"),
        (["--ranks=1", "--env=A B=1"], "not the name"),
    ],
)
def test_bad_input_is_refused_before_anything_runs(tool, miniapp, options, message):
    assert message in tool("suite", *options, status=2).stderr
    assert not (miniapp.folder / "out").exists()


def test_reframe_runs_the_suite_and_reads_the_figure(miniapp):
    command = [Path(sys.executable).with_name("reframe"), "-c", ROOT / "suite/reframe_test.py"]
    command += ["-t", "tiny", "-t", "jacobi-3d|tealeaf-bm1", "--report-file=report.json", "-r"]

    def run(program):
        done = subprocess.run(
            [*command, "-S", f"program={program}"],
            cwd=miniapp.folder,
            env=ENVIRONMENT | {"HOME": str(miniapp.folder)},
            capture_output=True,
            text=True,
        )
        return done, json.loads((miniapp.folder / "report.json").read_text())["runs"][0][
            "testcases"
        ]

    done, cases = run(miniapp.program)
    assert done.returncode == 0 and len(cases) == 2, done.stdout + done.stderr
    for case in cases:
        ((value, _, _, _, unit, *_),) = case["perfvalues"].values()
        log = (Path(case["outputdir"]) / "rfm_job.out").read_text()
        assert (value, unit) == (float(log.split()[-2]), "cell-steps/s")
    assert [case["result"] for case in run("true")[1]] == ["fail", "fail"]


def test_a_study_sweeps_the_launch_along_an_axis_of_nodes(tool, miniapp, open_mpi):
    launcher = shlex.join([*miniapp.launcher, "--map-by", "ppr:{ranks_per_node}:node"])
    sweeps = ["--nodes=1", "--ranks-per-node=1,2", "--threads=1", "--env=UCX_TLS=[sm,self],all"]
    case = miniapp.write("small.yaml", SMALL)
    tool("weak", case, *sweeps, "--launcher", launcher, "--no-probes", *ONCE)
    folder = miniapp.folder / "out/small-weak"
    rows = rows_in(folder / "study.csv")
    expected = [(value, count, count, "35") for value in ("sm,self", "all") for count in "12"]
    assert [
        (row["env-UCX_TLS"], row["ranks-per-node"], row["ranks"], row["cells_x"]) for row in rows
    ] == expected
    facts = [json.loads(path.read_text())["provenance"] for path in folder.rglob("summary.json")]
    seen = sorted((each["UCX_TLS"], each["OMP_NUM_THREADS"]) for each in facts)
    assert seen == [("all", "1")] * 2 + [("sm,self", "1")] * 2
    assert "<th>nodes</th>" in (folder / "report.html").read_text()


@pytest.fixture
def timed_as(tool, miniapp):
    """Makes copies of one real study, whose three runs are given other times."""
    case = miniapp.write("small.yaml", SMALL)
    tool("strong", case, "--ranks=1", "--warmups=0", "--no-probes", "--output=real")

    def copy(name, times, **provenance):
        folder = shutil.copytree(miniapp.folder / "real", miniapp.folder / name)
        for path, seconds in zip(sorted(folder.rglob("summary.json")), times, strict=True):
            summary = json.loads(path.read_text())
            summary["seconds"]["loop"] = seconds
            summary["provenance"] |= provenance
            path.write_text(json.dumps(summary))
        return name

    return copy


def test_a_comparison_gives_ratios_their_noise_and_a_status(tool, miniapp, timed_as):
    base = timed_as("base", [0.98, 1, 1.02])
    slow = timed_as("<slow> $x$", [1.2, 1.25, 1.3], compiler="Other 1.0")
    noisy = timed_as("noisy", [0.9, 1.25, 2])
    printed = tool("compare", base, slow, noisy, "--threshold=5", status=3).stdout
    first, second = rows_in(miniapp.folder / "out/compare/compare.csv")
    ratios = [float(first[name]) for name in ("ratio", "least_ratio", "greatest_ratio")]
    assert ratios == pytest.approx([0.8, 0.98 / 1.3, 1.02 / 1.2])
    assert (first["verdict"], second["verdict"]) == ("REGRESSION: 20 % slower", "within the noise")
    assert re.search("^compiler .*Other 1.0", printed, re.M) and "hdf5" not in printed
    page = (miniapp.folder / "out/compare/report.html").read_text()
    assert "Other 1.0" in page and "<slow>" not in page
    tool("compare", base, slow, "--threshold=25%")
    larger = miniapp(miniapp.folder / "small.yaml", "--enlarge=2").output
    assert "another problem" in tool("compare", base, larger).stdout
    assert "not the folder of" in tool("compare", base, "nowhere", status=2).stderr
