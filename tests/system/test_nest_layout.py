"""Nests are aligned with their parents, take their own relief, and are refused with a reason."""

import numpy as np
import pytest
from easywave_files import Grid
from nest_cases import cell_grid, nest, rough, rows_of, write_nested

BED = rough(40, 10, 3000)
A = nest("a", (500, 1500), (500, 1500))


def case_with(miniapp, nests, **sections):
    return write_nested(miniapp, BED, (3000, 2000), 100, nests, seconds=0, **sections)


def test_rough_boxes_are_aligned_and_parents_take_the_mean_bed(miniapp):
    nests = [nest("a", (1530, 460), (30, 1449), ratio=9), nest("b", (1490, 2000), (500, 900))]
    run = miniapp(case_with(miniapp, nests))
    assert rows_of(run)["a"]["limits"] == pytest.approx([500, 1500, 200, 1400])
    assert rows_of(run)["b"]["cells"] == [15, 12]
    fine = cell_grid(BED, 3000, 2000, 100 / 9).values
    np.testing.assert_allclose(run.field("a_bed"), fine[18:126, 45:135], atol=1e-4)
    means = fine.reshape(20, 9, 30, 9).mean(axis=(1, 3))
    np.testing.assert_allclose(run.field("bed")[5:9, 5:20], means[5:9, 5:20], atol=1e-4)


def test_a_nest_takes_its_parents_relief_where_its_file_has_none(miniapp):
    Grid.of(lambda x, y: -7 + 0 * x, (400, 1000, 400, 1600), (61, 121)).write(
        miniapp.folder / "part.grd"
    )
    run = miniapp(case_with(miniapp, [A | {"file": "part.grd"}]))
    assert "no value in 50 % of the nest 'a'" in run.stderr
    assert (run.field("a_bed")[:, :15] == -7).all()
    coarse = cell_grid(BED, 3000, 2000, 100).values
    np.testing.assert_allclose(run.field("a_bed")[1::3, 16::3], coarse[5:15, 10:15], atol=1e-4)


def test_a_dry_run_lists_the_nests_and_plans_their_memory(miniapp):
    run = miniapp(case_with(miniapp, [A | {"ratio": 9}]), "--dry-run", output=False)
    assert "90 × 90; x 500 to 1500, y 500 to 1500; cells of 11.1 × 11.1 m" in run.stdout
    without = miniapp(case_with(miniapp, []), "--dry-run", output=False)
    sizes = [float(each.stdout.split("memory")[1].split()[0]) for each in (run, without)]
    assert sizes[0] > 4 * sizes[1]


TWO_WAY = {"model": {"nesting": "two-way"}}


@pytest.mark.parametrize(
    ("nests", "sections", "reason"),
    [
        ([A, nest("b", (1400, 2000), (1000, 1800))], {}, "overlaps the nest 'a' in x 1400 to 1500"),
        ([A, nest("b", (700, 1000), (700, 1000))], {}, "give it the parent 'a'"),
        ([A, nest("b", (900, 1700), (700, 900), parent="a")], {}, "sticks out of the nest 'a'"),
        ([nest("a", (500, 1500), (-300, 900))], {}, "sticks out of the outermost grid"),
        ([nest("a", (500, 560), (500, 900))], {}, "is too small"),
        ([A | {"parent": "c"}], {}, "no nest of that name comes before it"),
        ([A, A], {}, "has the name of an earlier one"),
        ([A | {"name": "a/b"}], {}, "must be a letter and then"),
        ([A | {"name": "poi"}], {}, "needs another name"),
        ([A | {"longitudes": [1, 2]}], {}, "must give x in place of longitudes"),
        ([A | {"file": "far.grd"}], {}, "has no value within the nest 'a'"),
        ([A, nest("b", (1600, 2000), (500, 900))], TWO_WAY, "is too near to the nest 'a'"),
        ([], TWO_WAY, "needs nests"),
    ],
)
def test_bad_nests_are_refused(miniapp, nests, sections, reason):
    Grid.of(lambda x, y: -7 + 0 * x, (5000, 6000, 0, 900), (9, 9)).write(miniapp.folder / "far.grd")
    assert reason in miniapp(case_with(miniapp, nests, **sections), status=2).stderr
