"""The radiance plug-in against results of JURASSIC and JURASSIC-GPU."""

import shutil
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

CASES = [
    "continua-n2-o2-only",
    "limb",
    "limb-real",
    "nadir",
    "hydro0-refrac0",
    "hydro0-refrac1",
    "hydro1-refrac0",
    "hydro1-refrac1",
    "continua",
    "continua-n2-scaled",
    "profiles",
    "fov",
    "kernel",
]


@pytest.fixture
def cases(reference):
    return reference / "radiance" / "cases"


@pytest.fixture
def jurassic(miniapp, cases, tmp_path):
    """Runs `formod` or `kernel` in a case's folder, and returns the file that it writes."""

    def run(case, *pairs, program="formod", ranks=1):
        result = tmp_path / "result.tab"
        files = ["case.ctl", "obs.tab", "atm.tab", result]
        env = {"MINIAPP_CONTINUA": str(cases.parent / "continua")}
        in_case = replace(miniapp, folder=cases / case)
        in_case(program, *files, *pairs, ranks=ranks, output=False, env=env)
        return result

    return run


def assert_same_rays(file, expected_file, temperatures=False):
    ours, theirs = np.loadtxt(file), np.loadtxt(expected_file)
    assert ours.shape == theirs.shape
    assert_allclose(ours[:, :7], theirs[:, :7], rtol=1e-5)
    assert_allclose(ours[:, 7], theirs[:, 7], rtol=0, atol=5e-4)
    assert_allclose(ours[:, 8:10], theirs[:, 8:10], rtol=0, atol=1e-3)
    radiance, transmittance = np.hsplit(ours[:, 10:], 2)
    expected, expected_transmittance = np.hsplit(theirs[:, 10:], 2)
    rtol, atol = (0, 0.005) if temperatures else (1e-4, 1e-15)
    assert_allclose(radiance, expected, rtol=rtol, atol=atol, equal_nan=True)
    seen = np.isfinite(expected)
    assert_allclose(transmittance[seen], expected_transmittance[seen], rtol=0, atol=5e-5)


def comments(file):
    return [line for line in file.read_text().splitlines() if not line or line.startswith("#")]


def words_of(file):
    lines = file.read_text().splitlines()
    return np.array([line.split() for line in lines if line[:1].isdigit()])


@pytest.mark.parametrize("ranks", [1, 3])
@pytest.mark.parametrize("case", CASES)
def test_radiances(jurassic, cases, tmp_path, case, ranks):
    pairs = []
    if case == "continua-n2-scaled":
        folder = shutil.copytree(cases.parent / "continua", tmp_path / "continua")
        folder.chmod(0o755)
        (folder / "n2.txt").unlink()
        shutil.copy(cases / case / "n2.txt", folder)
        pairs = ["CONTINUA", folder]
    result = jurassic(case, *pairs, ranks=ranks)
    assert_same_rays(result, cases / case / "expected/rad.tab", temperatures=case == "nadir")


@pytest.mark.parametrize("ranks", [1, 3])
def test_curtis_godson(jurassic, cases, ranks):
    result = jurassic("limb-real", "FORMOD", 0, ranks=ranks)
    assert_same_rays(result, cases / "limb-real/expected/rad-curtis-godson.tab")


def test_a_key_corrects_the_nitrogen_continuum(jurassic, cases):
    result = jurassic("continua", "CTM_N2_SCALE", "1e6")
    assert_same_rays(result, cases / "continua-n2-scaled/expected/rad.tab")


def test_rad_tab_is_laid_out_like_jurassics(jurassic, cases):
    assert comments(jurassic("limb")) == comments(cases / "limb/expected/rad-jurassic.tab")


@pytest.mark.parametrize("ranks", [1, 3])
def test_jacobian(jurassic, cases, ranks):
    result = jurassic("kernel", program="kernel", ranks=ranks)
    layout = cases / "kernel/expected/kernel-jurassic.tab"
    assert comments(result) == comments(layout)
    words = words_of(result)
    assert_array_equal(words[:, :12], words_of(layout)[:, :12])

    rows = words_of(cases / "kernel/expected/kernel.tab")
    nonzero = {(row[0], row[6]): float(row[12]) for row in rows}
    expected = np.array([nonzero.get((row[0], row[6]), 0) for row in words])
    for quantity in set(words[:, 7]):
        chosen = words[:, 7] == quantity
        largest = np.abs(expected[chosen]).max()
        ours = words[chosen, 12].astype(float)
        assert_allclose(ours, expected[chosen], rtol=0, atol=1e-3 * largest)


@pytest.mark.parametrize("program", ["jurassic", "jurassic-gpu"])
@pytest.mark.parametrize("view", ["limb", "nadir"])
def test_published_tangent_points(miniapp, cases, program, view):
    folder = cases / "public" / f"{program}-{view}"
    for wavenumber in ["792.0000", "832.0000", "667.7820", "668.5410", "669.8110"]:
        miniapp.write(f"none_{wavenumber}.filt", f"{wavenumber} 1\n")
    files = [folder / f"{view}.ctl", folder / "obs.tab", folder / "atm.tab", "rad.tab"]
    pairs = ["TBLBASE", "none", "CTM_CO2", 0, "CTM_H2O", 0]
    miniapp("formod", *files, *pairs, "RAYDZ", 0.1 if program == "jurassic" else 0.5, output=False)
    expected = np.loadtxt(folder / "rad.org")
    ours = np.loadtxt(miniapp.folder / "rad.tab")[: len(expected)]
    assert_allclose(ours[:, 7], expected[:, 7], rtol=0, atol=5e-4)
    assert_allclose(ours[:, 8:10], expected[:, 8:10], rtol=0, atol=1e-3)
