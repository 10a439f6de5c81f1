"""Our TeaLeaf against the figures that TeaLeaf3D_ref gave for the same decks."""

import pytest
from tealeaf_cases import check_counts, check_sums, expected_rows

SMALL = [
    "contrast_ppcg",
    "inverse_cheby",
    "mirror_cg_block",
    "point_jacobi",
    "ppcg_diag_halo3",
    "prime_walls_cg",
    "sphere_cg_diag",
    "tea_bm_1",
    "tea_bm_4",
]
LARGE = ["tea_bm_2", "tea_bm_3", "tea_bm_5", "tea_bm_6"]


@pytest.fixture
def cases(reference):
    return reference / "tealeaf3d" / "cases"


def require_large(request):
    if not request.config.getoption("--large"):
        pytest.skip("needs --large, for the large benchmarks and all rank counts")


def test_no_deck_is_left_out(cases):
    stems = {path.stem for path in cases.glob("*.in")}
    assert stems == set(expected_rows(cases)) == {*SMALL, *LARGE}


@pytest.mark.parametrize("ranks", [1, 2, 3, 7, 8])
@pytest.mark.parametrize("deck", SMALL + LARGE)
def test_decks_give_their_figures(request, miniapp, cases, deck, ranks):
    if deck in LARGE or ranks not in (1, 3):
        require_large(request)
    run = miniapp(cases / f"{deck}.in", ranks=ranks, timeout=3600)
    assert "may be wrong" not in run.stderr
    check_sums(run, expected_rows(cases)[deck])
    check_counts(run, expected_rows(cases)[deck])


@pytest.mark.parametrize("deck", ["tea_bm_4", *LARGE])
def test_multigrid_gives_the_benchmarks_figures(request, miniapp, cases, deck):
    if deck in LARGE:
        require_large(request)
    run = miniapp(cases / f"{deck}.in", keys={"solver.preconditioner": "multigrid"}, timeout=3600)
    assert "may be wrong" not in run.stderr
    check_sums(run, expected_rows(cases)[deck])
    assert run.results["iterations"] <= 250
