"""The Spack recipe agrees with the CMake files. Spack itself is not needed."""

import re

import pytest
from harness import ROOT

PATH = ROOT / "packaging/spack/spack_repo/miniapp/packages/miniapp/package.py"
RECIPE = PATH.read_text()
CMAKE = "".join(path.read_text() for path in [ROOT / "CMakeLists.txt", *ROOT.glob("cmake/*")])


def test_the_recipe_finds_its_checkout():
    assert PATH.parents[int(re.search(r"parents\[(\d+)\]", RECIPE)[1])] == ROOT


def test_the_options_exist():
    options = re.findall(r'"(MINIAPP_\w+)"', RECIPE)
    assert options
    for option in options:
        assert re.search(rf"(option|set)\({option} ", CMAKE), option


@pytest.mark.parametrize(
    ("package", "pattern"),
    [
        ("cmake", r"cmake_minimum_required\(VERSION ([\d.]+)"),
        ("hdf5", r"find_package\(HDF5 ([\d.]+)"),
        ("netcdf-c", r"netcdf>=([\d.]+)"),
        ("fmt", r"fmt_VERSION VERSION_LESS ([\d.]+)"),
        ("cli11", r"find_package\(CLI11 ([\d.]+)"),
        ("nlohmann-json", r"find_package\(nlohmann_json ([\d.]+)"),
    ],
)
def test_the_least_versions_agree(package, pattern):
    assert f'depends_on("{package}@{re.search(pattern, CMAKE)[1]}:' in RECIPE
