"""The nonlinear model meets the limits of docs/validation.md."""

import pytest
from cases import ANALYTIC, MEASURED
from cases.lab import Lab
from harness import ENVIRONMENT
from matplotlib.figure import Figure


def assert_within_limits(case, miniapp, data):
    measures = list(case(Lab(miniapp.command(), miniapp.folder, data, ENVIRONMENT), Figure()))
    assert any(measure.limit is not None for measure in measures)
    assert [str(measure) for measure in measures if not measure.passes] == []


@pytest.mark.parametrize("name", ANALYTIC)
def test_exact_solutions(miniapp, name):
    assert_within_limits(ANALYTIC[name], miniapp, miniapp.folder)


@pytest.mark.parametrize("name", ["bp1", "bp4", "bp6"])
def test_benchmarks(miniapp, reference, name):
    assert_within_limits(MEASURED[name], miniapp, reference / "coast")
