"""The checkpoints in formats/1/easywave, which commit 3708e91 wrote in the middle of a rupture."""

import shutil

import numpy as np
import pytest
from harness import ROOT

FAULTS = """-location 1 1 25 -strike 20 -dip 15 -rake 90 -mw 7.2 -rise_time 90
-location 1.2 1.3 25 -strike 20 -dip 15 -rake 90 -mw 7 -start_time 100
"""
CASE = {
    "physics": "easywave",
    "grid": {"file": "sea.grd"},
    "source": {"file": "quake.flt"},
    "time": {"minutes": 4},
}
FORMS = {
    "flags": ["easywave", "-grid", "sea.grd", "-source", "quake.flt", "-time", "30"],
    "yaml": ["case.yaml"],
}


def write_inputs(miniapp):
    miniapp.write("sea.grd", "DSAA\n25 25\n0 2.4\n0 2.4\n0 0\n" + "-4000\n" * 625)
    miniapp.write("quake.flt", FAULTS)
    miniapp.write("case.yaml", CASE)


# A YAML case gets the rest of its uplift as cell means, where the checkpoint has values at nodes.
@pytest.mark.parametrize(("form", "tolerance"), [("flags", 1e-3), ("yaml", 0.05)])
def test_it_resumes_to_the_answer_of_an_unbroken_run(miniapp, form, tolerance):
    write_inputs(miniapp)
    shutil.copytree(ROOT / "tests/system/formats/1/easywave" / form, miniapp.folder / "out")
    resumed = miniapp(*FORMS[form], "--resume", output="out", ranks=2)
    assert resumed.summary["resumed_from"] == 3
    inner = np.s_[1:-1, 1:-1]
    crest = miniapp(*FORMS[form]).field("ssh_max")[inner]
    np.testing.assert_allclose(resumed.field("ssh_max")[inner], crest, atol=tolerance * crest.max())
