"""The manual and the layers agree with the code."""

import re

import pytest
from harness import ROOT
from tool_runs import run_tool

MAY_INCLUDE = {
    "core": set(),
    "halo": {"core"},
    "sweep": {"core", "halo"},
    "solve": {"core", "halo", "sweep"},
    "io": {"core"},
    "balance": {"core", "io"},
    "compare": {"core", "io"},
    "app": {"core", "halo", "sweep", "io"},
    "physics": set(),
}
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_includes_point_one_way():
    for file in (ROOT / "src").rglob("*.[ch]pp"):
        own = file.relative_to(ROOT / "src").parts[0]
        included = set(re.findall(r"#include .miniapp/detail/(\w+)", file.read_text()))
        assert included <= {own} | MAY_INCLUDE[own], file


def test_plug_ins_include_only_public_headers_and_their_own():
    physics = ROOT / "src" / "physics"
    for file in physics.rglob("*.[ch]pp"):
        text = file.read_text()
        for header in re.findall(r"#include <(miniapp/.+)>", text):
            assert (ROOT / "include" / header).is_file(), file
        for header in re.findall(r'#include "(.+)"', text):
            assert header.split("/")[0] == file.relative_to(physics).parts[0], file


def test_plug_ins_call_no_mpi_hdf5_or_cuda():
    for file in (ROOT / "src" / "physics").rglob("*.[ch]pp"):
        assert not re.search(r"\b(MPI_|H5|cuda|hip)[A-Z]\w*\(", file.read_text()), file


def test_parameter_reference_is_current(miniapp):
    made = run_tool(
        "parameter-reference", "--", *miniapp.command(), cwd=miniapp.folder, folder=ROOT / "scripts"
    )
    assert made.stdout == (ROOT / "docs" / "parameters.md").read_text()


def anchors_of(page):
    headings = re.findall(r"^#+ (.+)$", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`.*?`", "", page.read_text(), flags=re.S)
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors_of(target), f"{file}#{anchor}"
