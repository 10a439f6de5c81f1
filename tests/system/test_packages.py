"""The ways to get miniapp without a checkout. They build the last commit, from its git URL."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from harness import ENVIRONMENT, ROOT, Miniapp

pytestmark = pytest.mark.xdist_group("packages")

URL = ROOT.as_uri()
PARALLEL = ["--parallel", os.cpu_count()]
# Optimising would more than double the time of a build, and is no part of what is tested here.
UNOPTIMISED = "-DCMAKE_BUILD_TYPE=None"
BENCHMARK_1 = {"mesh.cells": [10, 10], "check.problem": 1}
TEMPERATURE = pytest.approx(157.55084183279294, rel=1e-9)


def run(*command, cwd=None):
    done = subprocess.run(
        list(map(str, command)), cwd=cwd, env=ENVIRONMENT, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def packages(request):
    if not request.config.getoption("--packages"):
        pytest.skip("needs --packages, which takes root and some minutes")


@pytest.fixture(scope="module")
def build(packages, tmp_path_factory):
    clone = tmp_path_factory.mktemp("clone")
    run("git", "clone", URL, clone)
    run("cmake", "--preset", "package", UNOPTIMISED, cwd=clone)
    run("cmake", "--build", "--preset", "package", *PARALLEL, cwd=clone)
    return clone / "build-package"


@pytest.fixture
def installed_deb(build):
    assert not Path("/usr/bin/miniapp").exists(), "this test would remove the installed miniapp"
    (deb,) = build.glob("miniapp_*.deb")
    run("apt-get", "install", "-y", "--no-install-recommends", deb)
    yield
    run("dpkg", "--remove", "miniapp")


def check_example_plug_in(source, folder, *options):
    run("cmake", "-S", source, "-B", folder, "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", *options)
    run("cmake", "--build", folder, *PARALLEL)
    run("ctest", "--test-dir", folder, "--output-on-failure", "--no-tests=error")


def test_deb_runs_a_case_and_its_tools(installed_deb, tmp_path):
    miniapp = Miniapp(Path("/usr/bin/miniapp"), ["mpirun"], tmp_path)
    done = miniapp("/usr/share/miniapp/examples/tea.yaml", ranks=2, keys=BENCHMARK_1)
    assert done.results["temperature"] == TEMPERATURE
    # Debian's own Python, which has only what the package depends on.
    run("/usr/bin/python3", "/usr/bin/miniapp-plot", done.output)
    assert (done.output / "plots" / "temperature.png").exists()
    run("/usr/bin/python3", "/usr/bin/miniapp-study", "--help")


def test_package_needs_no_avx(build):
    code = run("objdump", "--disassemble", "--no-show-raw-insn", build / "miniapp")
    assert "%xmm" in code and "%ymm" not in code and "%zmm" not in code and "vfmadd" not in code


def test_moved_installation_runs_and_builds_a_plug_in(build, tmp_path):
    run("cmake", "--install", build, "--prefix", tmp_path / "first")
    prefix = (tmp_path / "first").rename(tmp_path / "moved here")
    examples = prefix / "share" / "miniapp" / "examples"
    miniapp = Miniapp(prefix / "bin" / "miniapp", ["mpirun"], tmp_path)
    done = miniapp(examples / "tea.yaml", ranks=2, keys=BENCHMARK_1)
    assert done.results["temperature"] == TEMPERATURE

    check_example_plug_in(examples / "plugin", tmp_path / "kit", f"-DCMAKE_PREFIX_PATH={prefix}")
    spots = examples / "plugin" / "spots.yaml"
    run(tmp_path / "kit" / "gray-scott", spots, "--set", "steps=20", cwd=tmp_path)
    assert json.loads((tmp_path / "out" / "spots" / "summary.json").read_text())["steps"] == 20
    # The example names no build type.
    (unit,) = json.loads((tmp_path / "kit" / "compile_commands.json").read_text())
    assert "-O3" in unit["command"].split()

    study = [sys.executable, prefix / "bin" / "miniapp-study", "strong", spots, "--ranks=1,2"]
    short = "--set=steps=20", "--repeats=1", "--warmups=0"
    run(*study, *short, "--miniapp", tmp_path / "kit" / "gray-scott", cwd=tmp_path)
    probes = tmp_path / "out" / "spots-strong" / "probes" / "2_ranks" / "summary.json"
    assert json.loads(probes.read_text())["results"]["probes"][0]["gb_per_s"] > 0


@pytest.mark.parametrize("example", ["lessons", "embedding"])
def test_examples_build_against_the_installation(build, tmp_path, example):
    run("cmake", "--install", build, "--prefix", tmp_path)
    source = tmp_path / "share" / "miniapp" / "examples" / example
    options = f"-DCMAKE_PREFIX_PATH={tmp_path}", UNOPTIMISED
    run("cmake", "-S", source, "-B", tmp_path / "build", *options)
    run("cmake", "--build", tmp_path / "build", *PARALLEL)


def test_installed_headers_keep_to_their_folder_and_need_no_mpi(build, tmp_path):
    run("cmake", "--install", build, "--prefix", tmp_path)
    assert [path.name for path in (tmp_path / "include").iterdir()] == ["miniapp"]
    for header in (tmp_path / "include").rglob("*.hpp"):
        included = re.findall(r'#include [<"](.+)[>"]', header.read_text())
        assert not {"mpi.h", "hdf5.h", "netcdf.h"} & set(included), header
        for name in included:
            assert not name.startswith("miniapp/") or (tmp_path / "include" / name).exists(), header


def test_plug_in_fetches_the_framework(packages, tmp_path):
    source = shutil.copytree(ROOT / "examples" / "plugin", tmp_path / "plugin")
    quickly = UNOPTIMISED, "-DCMAKE_UNITY_BUILD=ON"
    check_example_plug_in(source, tmp_path / "build", f"-DMINIAPP_GIT_URL={URL}", *quickly)
