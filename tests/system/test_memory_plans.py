"""Every plug-in takes the memory that its plan says, and a plan takes little."""

import re
from dataclasses import replace

import numpy as np
import pytest
from harness import EXAMPLES

MEBIBYTE = 1 << 20
TEA = {"mesh.cells": [1200, 1200], "time.step": 1e-6, "time.max_steps": 1, "check.problem": 0}
TOHOKU = {"time.minutes": 1}
LIGHT = {"gases": ["O3"], "channels.count": 2, "scan.limb": [88, 89]}
JACOBIAN = {
    "atmosphere.synthetic_profiles": 1000,
    "scan.rays": 4,
    "jacobian": [{"quantity": "temperature", "altitudes": [80, 90]}],
}

# The example and its keys. Each needs several times the memory of the program itself.
CASES = {
    "jacobi": ("jacobi.yaml", {"mesh.cells": [4000, 4000], "solver.max_iterations": 2}),
    "bandwidth": (
        "bandwidth.yaml",
        {
            "repeats": 1,
            "copy.length": 10**7,
            "triad.length": 10**7,
            "gradient.cells": [2000, 2000],
            "network.bytes": [8],
        },
    ),
    # The step is long enough for PPCG to take over from CG.
    "tealeaf-ppcg": ("tea.yaml", TEA | {"solver.method": "ppcg", "time.step": 1e-4}),
    **{
        f"tealeaf-{method}": ("tea.yaml", TEA | {"solver.method": method})
        for method in ("cg", "chebyshev", "jacobi")
    },
    **{
        f"tealeaf-{name}": ("tea.yaml", TEA | {"solver.preconditioner": name})
        for name in ("jac_diag", "jac_block", "multigrid")
    },
    "tealeaf-3d": ("tea3d.yaml", TEA | {"mesh.cells": [125] * 3}),
    "heat": ("poisson.yaml", {"mesh.cells": [125] * 3, "solver.tolerance": 0.1}),
    "easywave": ("tohoku.yaml", TOHOKU | {"grid.nodes": [1500, 1500]}),
    "easywave-nonlinear": (
        "tohoku.yaml",
        {"grid.nodes": [1500, 1500], "model.equations": "nonlinear", "time.minutes": 1},
    ),
    "easywave-points": ("tohoku.yaml", {"time.minutes": 600, "pois.file": "many.poi"}),
    # The source's own lattice is many times the size of this grid.
    "easywave-source": (
        "tohoku.yaml",
        {
            "grid.longitudes": [142, 144],
            "grid.latitudes": [37, 39],
            "grid.nodes": [241, 241],
            "source.file": "one.flt",
            "time.minutes": 0,
        },
    ),
    "radiance-tables": ("radiance.yaml", {"channels.count": 12, "scan.rays": 8}),
    "radiance-lanes": ("radiance.yaml", {"gases": ["O3"], "channels.count": 1, "scan.rays": 1000}),
    "radiance-rays": ("radiance.yaml", LIGHT | {"scan.rays": 150_000, "tracing.step": 200}),
    "radiance-jacobian": ("radiance.yaml", LIGHT | JACOBIAN),
}


def planned_and_peak(run):
    memory = run.summary["memory"]
    return memory["planned_bytes_per_rank"], memory["peak_host_bytes"]["max"]


@pytest.fixture
def on_cpu(miniapp):
    if miniapp.on_gpu:
        pytest.skip("a GPU's plan is of device memory, and the peak is measured on the host")


@pytest.mark.parametrize("name", CASES)
def test_the_peak_is_within_a_factor_of_one_and_a_half_of_the_plan(miniapp, on_cpu, name):
    places = np.random.default_rng(1).uniform((150, 25), (160, 35), (20_000, 2))
    miniapp.write("many.poi", "".join(f"P{k} {x} {y}\n" for k, (x, y) in enumerate(places)))
    miniapp.write("one.flt", "-location 143 38 30 -strike 198 -dip 10 -rake 90 -mw 9\n")
    tiny = {"mesh.cells": [8, 8], "solver.max_iterations": 1}
    _, of_the_program = planned_and_peak(miniapp(EXAMPLES / "jacobi.yaml", keys=tiny))
    example, keys = CASES[name]
    run = miniapp(EXAMPLES / example, keys=keys)
    (run.output / "result.h5").unlink(missing_ok=True)
    planned, peak = planned_and_peak(run)
    used = peak - of_the_program
    print(f"{name}: {planned / MEBIBYTE:.0f} MiB planned, {used / MEBIBYTE:.0f} MiB used")
    assert used > 50 * MEBIBYTE
    assert planned / 1.5 < used < planned * 1.5


def under_ulimit(miniapp, mebibytes):
    """The limit is on the ranks, and not on their launcher."""
    script = miniapp.write(
        "limited", f'#!/bin/sh\nulimit -v {mebibytes << 10}\nexec "{miniapp.program}" "$@"\n'
    )
    script.chmod(0o755)
    return replace(miniapp, program=script)


def test_ulimit_counts_as_a_limit_for_each_rank(miniapp, on_cpu):
    limited = under_ulimit(miniapp, 1024)
    keys = {"mesh.cells": [16_000, 16_000], "solver.max_iterations": 1}
    refusal = limited(EXAMPLES / "jacobi.yaml", keys=keys, status=2).stderr
    assert "does not fit in memory" in refusal and "ulimit" in refusal
    limited(EXAMPLES / "jacobi.yaml", keys=keys | {"mesh.cells": [100, 100]}, ranks=2)


@pytest.mark.parametrize(("profiles", "rays"), [(1, 10**8), (10**5, 1000)])
def test_a_hundred_million_rays_are_planned_in_little_memory(miniapp, on_cpu, profiles, rays):
    keys = {"atmosphere.synthetic_profiles": profiles, "scan.rays": rays}
    plan = under_ulimit(miniapp, 700)(EXAMPLES / "radiance.yaml", "--dry-run", keys=keys).stdout
    assert "4 × 100000000" in plan
    results = 10**8 * 4 * 16 / 2**30
    assert results < float(re.search(r"([\d.]+) GiB a rank", plan)[1]) < 4 * results
