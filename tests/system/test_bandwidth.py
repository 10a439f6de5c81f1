import pytest
from harness import EXAMPLES

CASE = EXAMPLES / "bandwidth.yaml"
SMALL = {
    "repeats": 2,
    "copy": {"length": 10007, "offset": 3, "skip": [100, 200]},
    "gradient": {"cells": [101, 67], "tile": [24, 10]},
    "triad.length": 30000,
    "network.bytes": [8, 40000],
    "launch": {"threads": 96, "block": 500},
}


@pytest.mark.parametrize("ranks", [1, 3])
def test_every_probe_checks_out_and_counts_its_bytes(miniapp, ranks):
    run = miniapp(CASE, ranks=ranks, keys=SMALL)
    probes = {row["name"]: row for row in run.results["probes"]}
    assert probes["copy"]["bytes"] == ranks * 16 * (10007 - 3 - 99)
    for kind in ("direct", "tiled, padding 0", "tiled, padding 1"):
        assert probes[f"gradient, {kind}"]["bytes"] == ranks * 24 * 101 * 67
    assert probes["triad"]["bytes"] == 24 * 30000 * (ranks if miniapp.on_gpu else 1)
    for table in ("halo", "allreduce"):
        assert [row["bytes"] for row in run.results[table]] == [8, 40000]
    rows = [row for table in run.results.values() for row in table]
    assert [row["wrong_values"] for row in rows] == [0] * 9
    assert run.stdout.count("  ok\n") == 9


@pytest.mark.parametrize(
    "keys",
    [
        {"copy.offset": 2_000_000},
        {"copy.skip": [9, 3]},
        {"gradient.tile": [100, 100]},
        {"network.bytes": [12]},
    ],
)
def test_refuses_sizes_that_make_no_sense(miniapp, keys):
    assert next(iter(keys)) in miniapp(CASE, keys=keys, status=2).stderr
