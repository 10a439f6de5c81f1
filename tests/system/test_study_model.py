"""The arithmetic of a study, against figures worked out by hand."""

from dataclasses import replace
from pathlib import Path

import pytest
from miniapp_tools.study.definition import Variant
from miniapp_tools.study.machine import Network
from miniapp_tools.study.model import Model, Subdomain
from miniapp_tools.study.outcome import Outcome, State
from miniapp_tools.study.series import Point, Series
from miniapp_tools.summary import Spread, read_summary

FORMATS = Path(__file__).parent / "formats"

# 100 iterations on 2 × 2 subdomains of 1000². In each, a rank computes for 1 ms, sends two rows of
# doubles, and joins one all-reduce.
RUN = replace(
    read_summary(FORMATS / "1/summary.json"),
    ranks=4,
    cells=(2000, 2000),
    split=(2, 2),
    periodic=(False, False),
    results={"iterations": 100},
    loop_seconds=0.125,
    compute=Spread(0.06, 0.08, 0.1),
    halo_messages=100 * 4 * 2,
    halo_bytes=100 * 4 * 2 * 8000,
    loop_allreduces=100,
)
MODEL = Model(RUN, Network(latency=2e-6, gb_per_s=8, allreduce_latency=5e-6, source=""))


@pytest.mark.parametrize("version", sorted(FORMATS.iterdir()), ids=lambda path: path.name)
def test_a_summary_of_every_format_can_be_read(version):
    assert read_summary(version / "summary.json").iterations == 60


def test_the_model_of_a_measured_run():
    prediction = MODEL.for_run(RUN)
    parts = (prediction.compute, prediction.halo, prediction.allreduce)
    assert parts == pytest.approx((1e-3, 2 * (2e-6 + 1e-6), 2 * 5e-6))
    assert MODEL.error(RUN) == pytest.approx(1.016 / 1.25 - 1)
    assert MODEL.for_run(replace(RUN, ranks=1, split=(1, 1))).seconds == pytest.approx(4e-3)
    assert RUN.imbalance == pytest.approx(0.25)


@pytest.mark.parametrize(("is_weak", "side"), [(True, 1000), (False, 20)])
def test_the_projection_to_ten_thousand_ranks(is_weak, side):
    last = MODEL.projection(is_weak)[-1]
    expected = (10_000, side**2 * 1e-9, 4 * (2e-6 + side * 1e-9), 14 * 5e-6)
    assert (last.ranks, last.compute, last.halo, last.allreduce) == pytest.approx(expected)


def test_the_projection_ends_where_a_rank_would_have_no_cell():
    assert replace(MODEL, largest=replace(RUN, cells=(20, 20))).projection(False)[-1].ranks == 256


@pytest.mark.parametrize(("split", "sides", "border"), [((1, 4), 2, 60), ((4, 1), 1.5, 120)])
def test_a_periodic_edge_counts_only_between_ranks(split, sides, border):
    run = replace(RUN, cells=(30, 80), split=split, periodic=(False, True))
    assert Subdomain.average_of(run) == Subdomain(600, sides, border)


def point_of(*runs):
    return Point(runs[0].ranks, [Outcome(Path(), State.DONE, summary=run) for run in runs])


def test_the_base_is_the_median_of_the_smallest_count_that_has_a_result():
    failed = Point(2, [Outcome(Path(), State.FAILED)])
    base = point_of(*(replace(RUN, loop_seconds=seconds) for seconds in (9, 2, 3)))
    large = replace(RUN, ranks=16, loop_seconds=1)
    series = Series(Variant(), False, [failed, base, point_of(large)])
    assert (series.speed_up(large), series.efficiency(large)) == pytest.approx((3, 0.75))


def test_weak_scaling_does_not_count_more_iterations_as_a_loss():
    large = replace(
        RUN, ranks=16, cells=(4000, 4000), results={"iterations": 200}, loop_seconds=0.5
    )
    assert Series(Variant(), True, [point_of(RUN), point_of(large)]).efficiency(large) == 0.5
