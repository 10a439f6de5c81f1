"""In every plug-in, a run that stops twice and changes its ranks equals an unbroken one."""

import shutil

import pytest
from harness import EXAMPLES
from restarts import STOPPED, assert_same_datasets, contents

TEA = {"mesh.cells": [37, 53], "time.step": 0.1, "time.max_steps": 5, "check.problem": 0}

# The example, its keys, the steps between snapshots, and the two stops.
CASES = {
    "jacobi": ("jacobi.yaml", {"mesh.cells": [37, 53], "solver.tolerance": 0.03}, 40, (13, 80)),
    "tealeaf-cg": ("tea.yaml", TEA, 2, (1, 4)),
    "tealeaf-ppcg": ("tea.yaml", TEA | {"solver.method": "ppcg"}, 2, (1, 4)),
    "tealeaf-3d": ("tea3d.yaml", TEA | {"mesh.cells": [13, 17, 11]}, 2, (1, 4)),
    "easywave": ("tohoku.yaml", {"time.minutes": 45, "model.coriolis": True}, 70, (13, 140)),
    "radiance": ("radiance.yaml", {"lanes.package_rays": 8, "scan.rays": 30}, 2, (1, 4)),
}


def physical_results(run):
    of_the_job = ("computed_fraction", "work_imbalance", "rebalances")
    return {key: value for key, value in run.results.items() if key not in of_the_job}


def files_with_fields(folder):
    return sorted(path.name for path in folder.glob("*.h5") if "checkpoint" not in path.name)


@pytest.mark.parametrize("name", CASES)
def test_resuming_on_other_ranks_changes_no_bit(miniapp, name):
    example, keys, every, (first, second) = CASES[name]
    case = EXAMPLES / example
    keys = keys | {"parallel.reproducible": True, "output.every": every}
    unbroken = miniapp(case, keys=keys, ranks=2)

    folder = miniapp(case, keys=keys | {"run.stop_after": first}, ranks=3, status=STOPPED).output
    assert not (folder / "result.h5").exists()
    stop_again = keys | {"run.stop_after": second}
    stopped = miniapp(case, "--resume", keys=stop_again, output=folder, status=STOPPED).summary
    assert (stopped["resumed_from"], stopped["steps"]) == (first, second)
    assert stopped["stopped_by"] == "run.stop_after"
    resumed = miniapp(case, "--resume", keys=stop_again, output=folder, ranks=4)

    assert physical_results(resumed) == physical_results(unbroken) != {}
    assert files_with_fields(folder) == files_with_fields(unbroken.output)
    for file in files_with_fields(folder):
        assert_same_datasets(folder / file, unbroken.output / file)
    for index in unbroken.output.glob("*.xdmf"):
        assert (folder / index.name).read_text() == index.read_text()


TRANSIENT = {"mesh.cells": [8, 8, 8], "time.steady": False, "time.step": 0.1, "time.end": 1}
TRANSIENT |= {"states": [{"conductivity": 1, "density": 1, "specific_heat": 1, "temperature": 1}]}


@pytest.mark.parametrize(
    ("example", "keys", "end", "too_early", "reached"),
    [
        ("jacobi.yaml", {"mesh.cells": [37, 53]}, "solver.max_iterations", 2, 3),
        ("tea.yaml", TEA, "time.max_steps", 2, 3),
        ("tea.yaml", TEA, "time.end", 0.15, 0.25),
        ("poisson.yaml", TRANSIENT, "time.max_steps", 2, 3),
        ("poisson.yaml", TRANSIENT, "time.end", 0.2, 0.25),
        ("poisson.yaml", TRANSIENT | {"time.end_exactly": True}, "time.end", 0.25, 0.3),
    ],
)
def test_a_resumed_run_cannot_end_before_its_checkpoint(
    miniapp, example, keys, end, too_early, reached
):
    case = EXAMPLES / example
    folder = miniapp(case, keys=keys | {"run.stop_after": 3}, status=STOPPED).output
    refused = miniapp(case, "--resume", keys=keys | {end: too_early}, output=folder, status=2)
    assert end in refused.stderr
    resumed = miniapp(case, "--resume", keys=keys | {end: reached}, output=folder)
    assert resumed.summary["steps"] == 3


def test_input_files_may_move_but_not_change(miniapp):
    def copy_of_example(name):
        shutil.copytree(EXAMPLES / "tohoku", miniapp.folder / name / "tohoku")
        return shutil.copy(EXAMPLES / "tohoku.yaml", miniapp.folder / name)

    keys = {"time.minutes": 5, "run.stop_after": 9}
    folder = miniapp(copy_of_example("first"), keys=keys, status=STOPPED).output
    changed = copy_of_example("changed")
    with (miniapp.folder / "changed/tohoku/dart.poi").open("a") as points:
        points.write("Another 150 35\n")
    refusal = miniapp(changed, "--resume", keys=keys, output=folder, status=2).stderr
    assert "pois.file is a file with the checksum" in refusal
    assert miniapp(copy_of_example("moved"), "--resume", keys=keys, output=folder).results


def test_an_original_form_resumes_to_the_same_files_of_its_own(miniapp):
    tohoku = EXAMPLES / "tohoku"
    form = ["easywave", "-grid", tohoku / "etopo5_10min.grd", "-source", tohoku / "ucsb.flt"]
    form += ["-poi", tohoku / "dart.poi", "-time", 40, "-propagation", 10]

    def take_files():
        files = {name: data for name, data in contents(miniapp.folder).items() if "eWave" in name}
        for name in files:
            (miniapp.folder / name).unlink()
        return files

    miniapp(*form, output=False)
    unbroken = take_files()
    assert {"eWave.2D.sshmax", "eWave.poi.ssh"} < set(unbroken)
    miniapp(*form, keys={"run.stop_after": 91}, output=False, ranks=3, status=STOPPED)
    miniapp(*form, "--resume", output=False, ranks=2)
    assert take_files() == unbroken
