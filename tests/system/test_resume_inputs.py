"""A resumed run has the very bytes that the stopped one read, wherever they are now."""

import os
import shutil
import signal
import struct

import pytest
from harness import ROOT
from numpy.testing import assert_allclose
from radiance_cases import Case, as_text, grey_table
from restarts import STOPPED, checkpoint_steps, running, wait_until

FAULT = "-location 5 5 10 -strike 0 -dip 20 -rake 90 -slip {} -size 100 50\n"
TSUNAMI = {
    "physics": "easywave",
    "grid": {"file": "sea.grd", "longitudes": [0, 10], "latitudes": [0, 10]},
    "source": {"file": "quake.flt"},
    "time": {"minutes": 10**6},
}


def write_sea(path, side, depth):
    """A Surfer grid that has depths up to 11° N; the rest is a hole in the file."""
    with path.open("wb") as grid:
        edge = (side - 1) / 40 if side > 1000 else (side - 1) / 10
        grid.write(b"DSBB" + struct.pack("<2h6d", side, side, 0, edge, 0, edge, -depth, 0))
        grid.write(struct.pack("<f", -depth) * side * min(side, 440))
        grid.truncate(56 + 4 * side * side)


def stop_after_editing(miniapp, edit):
    """Edits files once the job has read them, then stops it. Gives a function that resumes."""
    case = miniapp.write("case.yaml", TSUNAMI)
    folder = miniapp.folder / "out"
    with running(miniapp, case, "--output", folder, ranks=2) as job:
        wait_until(lambda: (folder / "summary.json").exists() or job.launcher.poll() is not None)
        edit()
        job.signal(0, signal.SIGUSR1)
        status, printed = job.finish()
    assert status == STOPPED, printed
    keys = {"run.stop_after": checkpoint_steps(folder)[-1] + 1}
    return lambda status: miniapp(case, "--resume", keys=keys, output=folder, status=status)


def test_files_that_are_edited_while_the_job_runs(miniapp):
    def write(slip, depth):
        miniapp.write("quake.flt", FAULT.format(slip))
        write_sea(miniapp.folder / "sea.grd", 111, depth)

    write(slip=2, depth=4000)
    resume = stop_after_editing(miniapp, lambda: write(slip=3, depth=3999))
    write(slip=3, depth=4000)
    assert "source.file is a file with the checksum" in resume(2).stderr
    write(slip=2, depth=3999)
    assert "grid.file is a file with the checksum" in resume(2).stderr
    write(slip=2, depth=4000)
    resume(STOPPED)


@pytest.mark.parametrize("how", ["replaced", "written to"])
def test_a_grid_so_large_that_its_checksum_waits_for_the_checkpoint(miniapp, how):
    miniapp.write("quake.flt", FAULT.format(2))
    grid, copy = miniapp.folder / "sea.grd", miniapp.folder / "copy.grd"
    write_sea(grid, 3001, 4000)
    shutil.copy2(grid, copy)
    if how == "replaced":
        os.utime(copy, (0, 0))

    def edit():
        if how == "replaced":
            grid.unlink()
        write_sea(grid, 3001, 3999)

    resume = stop_after_editing(miniapp, edit)
    assert "grid.file is a file with the checksum" in resume(2).stderr
    copy.replace(grid)
    resume(STOPPED)


@pytest.fixture
def stopped_formod(miniapp):
    """Stops `formod` on three ranks, which share the reading. Gives a function that resumes."""
    case = Case(miniapp)
    case.wavenumbers = [1500, 1900]
    case.table = grey_table(1e-24, nodes=20)
    for altitude in range(10, 19):
        case.add_limb_ray(altitude)
    case.write_files()
    miniapp.write("t_1900.0000_X.tab", as_text(grey_table(2e-24, nodes=20)))
    miniapp.write("o2.txt", "1360 1 0\n1805 1 0\n")
    miniapp.write("c.ctl", "NG = 1\nEMITTER[0] = X\nND = 2\nNU[0] = 1500\nNU[1] = 1900\n")

    def formod(*words, base="t", **options):
        files = ["c.ctl", "obs.tab", "atm.tab", "rad.tab"]
        options.setdefault("env", {"MINIAPP_CONTINUA": "."})
        return miniapp("formod", *files, "TBLBASE", base, *words, output="out", **options)

    formod(keys={"lanes.package_rays": 1, "run.stop_after": 1}, ranks=3, status=STOPPED)
    return lambda *words, **options: formod(*words, "--resume", **options)


def test_tables_filters_and_continua_may_not_change(stopped_formod, tmp_path):
    first, second = "t_1500.0000_X.tab", "t_1900.0000_X.tab"
    for message, changes in [
        ("tables.base is", {second: as_text(grey_table(3e-24, nodes=20))}),
        ("tables.base is", {"t_1900.0000.filt": "1901 1\n"}),
        (
            "tables.base is",
            {first: (tmp_path / second).read_text()} | {second: (tmp_path / first).read_text()},
        ),
        ("(o2.txt)", {"o2.txt": "1360 1 0\n1805 2 0\n"}),
    ]:
        before = {name: (tmp_path / name).read_text() for name in changes}
        for name, text in changes.items():
            (tmp_path / name).write_text(text)
        assert message in stopped_formod(status=2).stderr
        for name, text in before.items():
            (tmp_path / name).write_text(text)
    (tmp_path / second).unlink()
    assert "3 file(s)" in stopped_formod(status=2).stderr


def test_tables_filters_and_continua_may_move(stopped_formod, tmp_path):
    (tmp_path / "moved").mkdir()
    for file in [*tmp_path.glob("t_*"), tmp_path / "o2.txt"]:
        file.rename(tmp_path / "moved" / file.name.replace("t_", "other_"))
    with (tmp_path / "c.ctl").open("a") as control:
        control.write("# The tables have moved.\n")
    run = stopped_formod("CONTINUA", "moved", base="moved/other", env={}, ranks=2)
    assert run.summary["resumed_from"] == 1
    assert run.complaints == []


def write_first_format_case(miniapp, temperature=250):
    """The case of formats/1/radiance/checkpoint_1.h5, which commit 3708e91 wrote."""
    miniapp.write("atm.tab", f"0 0 0 0 1000 290 1e-6 0\n0 40 0 0 3 {temperature} 5e-6 0\n")
    miniapp.write("obs.tab", "".join(f"0 700 0 0 0 0 {k} 0 0 0 0 0\n" for k in range(3)))
    keys = {
        "physics": "radiance",
        "gases": ["O3"],
        "channels": {"wavenumbers": [1040]},
        "tables": {"format": "synthetic"},
        "atmosphere": {"file": "atm.tab"},
        "rays": {"file": "obs.tab"},
        "jacobian": [{"quantity": "O3", "altitudes": [0, 40]}],
    }
    return miniapp.write("case.yaml", keys)


def test_a_checkpoint_with_the_first_kind_of_checksums_resumes(miniapp, tmp_path):
    shutil.copytree(ROOT / "tests/system/formats/1/radiance", tmp_path / "out")
    changed = write_first_format_case(miniapp, temperature=251)
    assert "atmosphere.file is" in miniapp(changed, "--resume", output="out", status=2).stderr
    case = write_first_format_case(miniapp)
    resumed, unbroken = miniapp(case, "--resume", output="out", ranks=2), miniapp(case)
    assert resumed.summary["resumed_from"] == 1
    assert_allclose(resumed.field("radiance"), unbroken.field("radiance"), rtol=1e-6)
    assert_allclose(resumed.field("jacobian"), unbroken.field("jacobian"), rtol=1e-2)


def write_first_format_tables(miniapp):
    """The case of formats/1/radiance-tables/, whose checkpoint names the tables by their path."""
    miniapp.write("t_1040.0000.filt", "1040 1\n")
    curve = [(1e15, 1e-5), (1e20, 0.6)]
    rows = [(p, t, *node) for p in (1, 1100) for t in (200, 300) for node in curve]
    miniapp.write("t_1040.0000_O3.tab", as_text(rows))
    keys = ["--set=tables.format=text", "--set=tables.base=/proc/self/cwd/t"]
    return [write_first_format_case(miniapp), *keys]


def test_a_checkpoint_without_checksums_of_tables_resumes_with_a_warning(miniapp, tmp_path):
    shutil.copytree(ROOT / "tests/system/formats/1/radiance-tables", tmp_path / "out")
    case = write_first_format_tables(miniapp)
    resumed, unbroken = miniapp(*case, "--resume", output="out", ranks=2), miniapp(*case)
    assert resumed.summary["resumed_from"] == 1
    assert resumed.stderr.count("holds no checksum of 2 input file(s)") == 1
    assert_allclose(resumed.field("radiance"), unbroken.field("radiance"), rtol=1e-6)
