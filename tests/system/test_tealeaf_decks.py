"""`miniapp tea.in`, and the tea.out that it writes."""

import re
import signal

import pytest
import yaml
from harness import EXAMPLES
from restarts import running, wait_until

STATES = """state 1 density=100.0 energy=0.0001
state 2 density=0.1 energy=25.0 geometry=rectangle xmin=0.0 xmax=1.0 ymin=1.0 ymax=2.0
state 3 density=0.1 energy=0.1 geometry=rectangle xmin=1.0 xmax=6.0 ymin=1.0 ymax=2.0
state 4 density=0.1 energy=0.1 geometry=rectangle xmin=5.0 xmax=6.0 ymin=1.0 ymax=8.0
state 5 density=0.1 energy=0.1 geometry=rectangle xmin=5.0 xmax=10.0 ymin=7.0 ymax=8.0
xmax=10.0 ymax=10.0 initial_timestep=0.004 end_step=10
"""
REAL = r" +(0\.\d+E[+-]\d\d)"


def deck(miniapp, lines="", solver="tl_use_cg tl_eps=1.0e-15"):
    """Benchmark 1. The added lines start at line 9."""
    return miniapp.write("tea.in", f"*tea\n{STATES}{solver}\n{lines}\n*endtea\n")


def case_of(miniapp, path):
    return yaml.safe_load(miniapp(path, "--print-case", output=False).stdout)


def tea_out(miniapp):
    return (miniapp.folder / "tea.out").read_text()


def test_tea_out_has_the_lines_that_scripts_look_for(miniapp):
    lines = "tl_use_ppcg tl_ch_cg_presteps=4 tl_check_result profiler_on verbose_on test_problem 1"
    run = miniapp(deck(miniapp, f"{lines} summary_frequency=4"), ranks=2, output=False)
    text = tea_out(miniapp)
    for pattern in [
        r"   Task Count      2",
        r" Step       2 time   0\.0040000 timestep   4\.00E-03",
        rf"Switching after +\d+ CG its, error{REAL}",
        rf"Eigen min{REAL} Eigen max{REAL} Condition number +[\d.]+ Error{REAL}",
        rf"Residual{REAL}",
        rf"Conduction error{REAL}",
        rf"EXACT error calculated as{REAL}",
        r"Iteration count [ \d]{8}",
        r"PPCG Iteration count [ \d]{7} \(Total [ \d]{8}\)",
        r"All-reduces +[1-9]\d*",
        r" +Solve Time +[\d.]+ +Its +\d+ +Time Per It +[\d.]+",
        r" Average time per cell +\S+",
        rf"Test problem   1 is within{REAL}% of the expected solution",
        r" This test is considered PASSED",
        r" Calculation complete",
        r"Profiler Output.*",
    ]:
        assert re.search(f"^{pattern}$", text, re.MULTILINE), pattern
    summaries = re.findall(rf"^ step: +(\d+){REAL * 5}$", text, re.MULTILINE)
    assert [int(row[0]) for row in summaries] == [0, 4, 8, 10]
    expected = [10, 100, 8401.6, 84.016, 3.49, 157.55084183279294]
    assert [float(word) for word in summaries[-1]] == pytest.approx(expected, rel=1e-12)
    clocks = [float(word) for word in re.findall(r"Wall clock +(\S+)", text)]
    assert len(clocks) == 11
    assert clocks == sorted(clocks)
    assert "considered PASSED" in run.stdout
    assert "Iteration count" in run.stderr
    assert sorted(path.name for path in miniapp.folder.iterdir()) == ["tea.in", "tea.out"]


def test_a_failed_test_problem_is_status_3(miniapp):
    miniapp(deck(miniapp, "test_problem 2"), status=3, output=False)
    assert "NOT PASSED\n" in tea_out(miniapp)


def test_a_deck_goes_on_after_the_limit_and_writes_snapshots(miniapp):
    run = miniapp(deck(miniapp, "tl_max_iters=2 visit_frequency=5"), output=False)
    assert run.stderr.count("not converged") == 10
    assert tea_out(miniapp).count("Iteration count        2\n") == 10
    assert len(list(miniapp.folder.glob("out/tea/snapshot_*.h5"))) == 3


def test_a_resumed_deck_adds_to_its_log(miniapp):
    path = deck(miniapp, "test_problem 1")
    miniapp(path, keys={"run.stop_after": 4}, output="parts", status=75)
    miniapp(path, "--resume", output="parts")
    assert re.findall(r"^ Step +(\d+)", tea_out(miniapp), re.MULTILINE) == [
        str(step) for step in range(1, 11)
    ]


def test_a_log_belongs_to_one_running_job(miniapp):
    path = deck(miniapp)
    (miniapp.folder / "link").symlink_to("tea.out")
    endless = ["--set", "time.max_steps=1000000", "--set", "time.end=1e9", "-x", 400, "-y", 400]
    with running(miniapp, path, *endless, ranks=1) as first:
        wait_until(lambda: (miniapp.folder / "tea.out").exists() and " Step " in tea_out(miniapp))
        second = miniapp(path, "-o", "link", ranks=2, status=2, output=False)
        assert "tea.out: the name is in use by process" in second.stderr
        assert "Task Count      1" in tea_out(miniapp)
        miniapp(path, "-o", "other.out", output=False)
        first.signal(0, signal.SIGKILL)
        first.finish()
    miniapp(path, output=False)
    assert "Calculation complete" in tea_out(miniapp)


def test_a_deck_may_be_typed_in_many_ways(miniapp):
    clean = case_of(miniapp, deck(miniapp))
    states = STATES.splitlines()
    lines = [
        "\ufeffx_cells=3 is outside the block",
        " *TEA ! the start",
        *reversed(states[1:5]),
        "STATE 1 Energy = 1.0D-4, \\",
        "\tDENSITY\t100 ; a comment",
        "xmax=3,\u00a0xmax 1e1, ymax=+10. initial_timestep",
        "",
        ".004 end_step=10 tl_use_ppcg tl_use_cg #tl_use_jacobi tl_eps=1e\u221215",
    ]
    assert case_of(miniapp, miniapp.write("typed & é.IN", "\r\n".join(lines))) == clean


def test_the_defaults_are_the_originals(miniapp):
    case = case_of(miniapp, miniapp.write("tea.in", "*tea\nstate 1 density 1 energy 1"))
    assert case["mesh"] == {"cells": [10, 10], "x": [0, 100], "y": [0, 100]}
    assert case["time"] == {"step": 0.10000000149011612, "end": 10, "max_steps": 640000}
    assert (case["solver"]["method"], case["solver"]["max_iterations"]) == ("jacobi", 1000)


def test_uob_decks_have_their_own_words_and_check(miniapp):
    words = (
        "use_ppcg\n# use_jacobi\nppcg_inner_steps 3\npresteps 5\nuse_c_kernels\ntest_problem 5\n"
    )
    path = miniapp.write("tea.in", STATES + words)
    run = miniapp(path)
    assert run.results["temperature"] == pytest.approx(157.55084183279294, rel=1e-12)
    assert run.results["inner_iterations"] > 0
    assert "tea.in:12: test_problem 5 has another mesh" in run.stderr
    assert "unknown" not in run.stderr
    miniapp.write("tea.problems", "10 10 4 1.0\n10 10 10 1.57e+02\n")
    assert "expects 157\n" in miniapp(path, status=3).stderr


def test_what_is_skipped_gets_a_warning_with_its_line(miniapp):
    lines = [
        "tl_use_chebychev",
        "state 6 density=1 energy=1 geometry=square",
        "state 7 density=1 energy=1 geometry=point xmin=2 ymin=2",
    ]
    errors = miniapp(deck(miniapp, "\n".join(lines)), ranks=2).stderr
    assert re.search(r"tea.in:9: unknown word 'tl_use_chebychev'.*'tl_use_chebyshev'", errors)
    assert errors.count("tea.in:10: this state paints no cell") == 1
    assert errors.count("tea.in:11: this state paints no cell") == 1


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("x_cells=20; y_cells=20", "9: 'y_cells' is skipped: it follows a ';'"),
        ("*endtea\nx_cells=20\nThe end.", "10: 'x_cells' is skipped: it lies outside"),
        ("end_step=3", "9: end_step replaces the value '10' from line 7"),
        ("reflective_boundary=false", "9: reflective_boundary takes no value"),
        ("preconditioner_on", "9: preconditioner_on has no effect"),
        ("tl_epsilon=1.0e-5", "9: unknown word 'tl_epsilon'"),
    ],
)
def test_no_setting_is_skipped_in_silence(miniapp, line, message):
    errors = miniapp(deck(miniapp, line), "--dry-run", output=False).stderr
    assert f"tea.in:{message}" in errors
    assert errors.count("warning") == 1


def test_every_row_of_the_problems_is_read(miniapp):
    path = miniapp.write("tea.in", STATES)
    for rows, status, message in [
        ("", 0, "tea.problems: no row has the deck's"),
        ("20 20 10 1.0\n", 0, "tea.problems: no row has the deck's"),
        ("10 10 10 1.0\n10 10 10 2.0\n", 0, "tea.problems:2: this row is skipped"),
        ("10 10 10 1.0\n20 2O 10 2.0\n", 2, "tea.problems:2: y cells"),
    ]:
        miniapp.write("tea.problems", rows)
        assert message in miniapp(path, "--dry-run", status=status, output=False).stderr


def test_with_no_argument_the_deck_in_the_working_folder_runs(miniapp):
    deck(miniapp, "test_problem 1")
    assert "considered PASSED" in miniapp(ranks=2, output=False).stdout
    assert "Calculation complete" in tea_out(miniapp)


def test_uob_flags_replace_the_decks_settings(miniapp):
    miniapp.write(
        "my deck", STATES + "x_cells=7\nuse_jacobi\npresteps 3\neps 1e-12\nvisit_frequency 10"
    )
    miniapp.write("rows", "10 10 10 157.55084183279294\n")
    flags = ["\u2013s", "cheby", "--file", "my deck", "-x", 10, "-y", 10, "-o", "log", "-p", "rows"]
    run = miniapp(*flags, "--device", 0, "--staging-buffer", "true", ranks=2, output=False)
    assert "considered PASSED" in run.stdout
    assert "set by parallel.transport" in run.stdout
    assert "Solver chebyshev" in (miniapp.folder / "log").read_text()
    assert not (miniapp.folder / "tea.out").exists()
    assert (miniapp.folder / "out" / "my deck" / "result.h5").exists()


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["-s", "gmres"], 2, "-s: solver.method must be"),
        (["-x"], 2, "-x: needs a value"),
        (["tea.in", "-f", "other.in"], 2, "-f: replaces"),
        (["tea.in", "-solve", "cg"], 2, "the nearest valid flag is '-solver'"),
        (["--staging-buffer", "yes"], 2, "true, false or auto"),
        (["-o", "./tea.in"], 2, "would destroy the input"),
        (["-o", "absent/log"], 1, "cannot write absent/log: No such file"),
        (["-o", "/dev/full"], 1, "cannot write /dev/full: No space left"),
    ],
)
def test_bad_flags_and_logs_end_the_run_before_its_first_step(miniapp, arguments, status, message):
    deck(miniapp)
    errors = miniapp(*arguments, ranks=2, status=status, output=False).stderr
    assert errors.count(message) == 1
    assert "Iteration count" not in errors


@pytest.mark.parametrize(("solver", "warnings"), [("tl_use_ppcg", 1), ("tl_use_cg", 0)])
def test_a_depth_of_1_gets_a_warning_where_it_costs_time(miniapp, solver, warnings):
    run = miniapp(deck(miniapp, "halo_depth=1", solver), "--print-case", output=False)
    assert run.stderr.count("tea.in:9: halo_depth 1") == warnings
    assert yaml.safe_load(run.stdout)["sweep"]["depth"] == 1


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("x_cells=1O", "x_cells"),
        ("xmax=10,5", "decimal comma"),
        ("ymin=11", "must rise"),
        ("tl_eps=nan", "tl_eps"),
        ("initial_timestep=-1", "above 0"),
        ("halo_depth=0", "at least 1"),
        ("tl_preconditioner_type=ilu", "jac_block"),
        ("state 2 density=1 energy=1", "defined twice"),
        ("state 6 density=0 energy=1 geometry=point", "density must be above 0"),
        ("end_step", "needs a value"),
        ("z_cells=0", "at least 1"),
    ],
)
def test_bad_values_are_refused_with_their_line(miniapp, line, message):
    earlier = miniapp.write("tea.out", "an earlier run")
    errors = miniapp(deck(miniapp, line), status=2, output=False).stderr
    assert re.search(rf"tea.in:9: .*{message}", errors)
    assert earlier.read_text() == "an earlier run"


@pytest.mark.parametrize(
    "path", sorted((EXAMPLES / "tealeaf").iterdir()), ids=lambda path: path.name
)
def test_the_examples_pass_their_checks(miniapp, path):
    assert "considered PASSED" in miniapp(path).stdout
