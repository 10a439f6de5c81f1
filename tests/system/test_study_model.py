"""The arithmetic of a study, against figures worked out by hand."""

from dataclasses import replace
from pathlib import Path

import pytest
from miniapp_tools.study.definition import Variant
from miniapp_tools.study.machine import Machine, Network
from miniapp_tools.study.model import Model, RankAlone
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
    results={"iterations": 100},
    loop_seconds=0.125,
    compute=Spread(0.06, 0.08, 0.1),
    halo_messages=100 * 4 * 2,
    halo_bytes=100 * 4 * 2 * 8000,
    loop_allreduces=100,
)
NETWORK = Network(latency=2e-6, gb_per_s=8, allreduce_latency=5e-6, source="")
MACHINE = Machine([], {}, {}, NETWORK)
ALONE = {
    4: RankAlone(1_000_000, kernels=640e-6, packing=4e-6, messages=2, bytes=16_000),
    16: RankAlone(250_000, kernels=160e-6, packing=4e-6, messages=8, bytes=16_000),
}
MODEL = Model.fit(ALONE, NETWORK, [RUN], full_node=8)


@pytest.mark.parametrize("version", sorted(FORMATS.iterdir()), ids=lambda path: path.name)
def test_a_summary_of_every_format_can_be_read(version):
    assert read_summary(version / "summary.json").iterations == 60


def parts_of(prediction):
    return prediction.compute, prediction.halo, prediction.allreduce, prediction.waiting


def test_what_the_messages_do_not_explain_is_waiting():
    assert MODEL.slowdown == pytest.approx(0.25 / 2)
    assert parts_of(MODEL.predict(4)) == pytest.approx((800e-6, 10e-6, 10e-6, 430e-6))
    assert RUN.imbalance == pytest.approx(0.25)


def test_more_ranks_have_their_own_rate_and_messages_and_wait_longer():
    compute = 160e-6 * (1 + 3 * 0.125)
    waiting = 430 / 800 * compute * 2.380729 / (1 / 2 + 1 / 3 + 1 / 4)
    assert parts_of(MODEL.predict(16)) == pytest.approx((compute, 22e-6, 20e-6, waiting))


def test_the_range_widens_with_the_ranks_and_with_the_noise():
    def width(ranks, spread):
        least, most = MODEL.range(ranks, spread)
        assert least < MODEL.predict(ranks).seconds < most
        return most / least

    assert width(4, 0) == pytest.approx(1.05**2)
    assert width(4, 0) < width(16, 0) < width(16, 0.2)


@pytest.mark.parametrize(("error", "is_a_miss"), [(0.29, False), (0.31, True), (-0.31, True)])
def test_a_miss_of_more_than_30_percent_counts_against_the_model(error, is_a_miss):
    large = replace(RUN, ranks=16, loop_seconds=100 * MODEL.predict(16).seconds / (1 + error))
    assert MODEL.worst_miss([RUN, large]) == (large if is_a_miss else None)


def point_of(*runs):
    return Point(
        runs[0].ranks, [Outcome(Path(), State.DONE, summary=run) for run in runs], runs[0].ranks
    )


def test_the_base_is_the_median_of_the_smallest_count_that_has_a_result():
    failed = Point(2, [Outcome(Path(), State.FAILED)], 2)
    base = point_of(*(replace(RUN, loop_seconds=seconds) for seconds in (9, 2, 3)))
    large = replace(RUN, ranks=16, loop_seconds=1)
    series = Series(Variant(), False, [failed, base, point_of(large)], MACHINE)
    assert (series.speed_up(large), series.efficiency(large)) == pytest.approx((3, 0.75))


def test_weak_scaling_does_not_count_more_iterations_as_a_loss():
    large = replace(
        RUN, ranks=16, cells=(4000, 4000), results={"iterations": 200}, loop_seconds=0.5
    )
    assert (
        Series(Variant(), True, [point_of(RUN), point_of(large)], MACHINE).efficiency(large) == 0.5
    )
