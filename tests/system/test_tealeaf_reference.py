"""Our TeaLeaf against the figures that TeaLeaf_ref gave for the same decks."""

import csv

import pytest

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
    rows = csv.DictReader((cases / "expected.csv").read_text().splitlines())
    return {row["deck"].removesuffix(".in"): row for row in rows}


def check_sums(run, row):
    assert run.summary["steps"] == int(row["steps"])
    for key in ("volume", "mass", "internal_energy", "temperature"):
        assert run.results[key] == pytest.approx(float(row[key]), rel=1e-9), key


def check_counts(run, row):
    for ours, theirs in (("", "total"), ("inner_", "ppcg_inner")):
        count = pytest.approx(int(row[f"{theirs}_iterations"]), rel=0.02, abs=int(row["steps"]))
        assert run.results[f"{ours}iterations"] == count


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
