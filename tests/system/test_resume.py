"""In every plug-in, a run that stops twice and changes its ranks equals an unbroken one."""

import pytest
from harness import EXAMPLES
from restarts import STOPPED, assert_same_datasets

TEA = {"mesh.cells": [37, 53], "time.step": 0.1, "time.max_steps": 5, "check.problem": 0}

# The example, its keys, the steps between snapshots, and the two stops.
CASES = {
    "jacobi": ("jacobi.yaml", {"mesh.cells": [37, 53], "solver.tolerance": 0.03}, 40, (13, 80)),
    "tealeaf-cg": ("tea.yaml", TEA, 2, (1, 4)),
}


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

    assert resumed.results == unbroken.results
    assert files_with_fields(folder) == files_with_fields(unbroken.output)
    for file in files_with_fields(folder):
        assert_same_datasets(folder / file, unbroken.output / file)
    for index in unbroken.output.glob("*.xdmf"):
        assert (folder / index.name).read_text() == index.read_text()
