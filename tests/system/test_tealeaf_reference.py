"""Our TeaLeaf against the figures that TeaLeaf_ref gave for the same decks."""

import pytest
from tealeaf_cases import check_counts, check_sums, expected_rows

DECKS = [
    "capped_jacobi",
    "cheby_diag_presteps",
    "circle_cg",
    "contrast_ppcg",
    "end_time_ppcg_block",
    "end_time_roundoff_cg",
    "origin_inverse_cheby",
    "overlap_cg_diag",
    "point_hit_jacobi",
    "point_miss_cg",
    "ppcg_diag_halo4",
    "prime_cg_block",
    "tea_bm_1",
    "tea_bm_2",
    "tea_bm_3",
    "tea_bm_4",
]
GPU_DECKS = ["tea_bm_5", "tea_bm_6"]


@pytest.fixture
def cases(reference):
    return reference / "tealeaf" / "cases"


@pytest.fixture
def expected(cases):
    return expected_rows(cases)


def test_no_deck_is_left_out(cases, expected):
    assert {path.stem for path in cases.glob("*.in")} == set(expected) == {*DECKS, *GPU_DECKS}


@pytest.mark.parametrize("ranks", [1, 3])
@pytest.mark.parametrize("deck", DECKS)
def test_decks_give_their_figures(miniapp, cases, expected, deck, ranks):
    run = miniapp(cases / f"{deck}.in", ranks=ranks)
    assert "may be wrong" not in run.stderr
    check_sums(run, expected[deck])
    check_counts(run, expected[deck])


@pytest.mark.parametrize("deck", GPU_DECKS)
def test_the_largest_decks_give_their_figures(miniapp, cases, expected, deck):
    if not miniapp.on_gpu:
        pytest.skip("needs a GPU")
    run = miniapp(cases / f"{deck}.in")
    assert "may be wrong" not in run.stderr
    check_sums(run, expected[deck])
    check_counts(run, expected[deck])


@pytest.mark.parametrize("deck", ["tea_bm_4", *GPU_DECKS])
def test_multigrid_gives_the_benchmarks_figures(miniapp, cases, expected, deck):
    if deck in GPU_DECKS and not miniapp.on_gpu:
        pytest.skip("needs a GPU")
    run = miniapp(cases / f"{deck}.in", keys={"solver.preconditioner": "multigrid"})
    assert "may be wrong" not in run.stderr
    check_sums(run, expected[deck])
    assert run.results["iterations"] <= 170
