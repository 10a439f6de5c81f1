"""easyWave's command line and files, and what bad input is told."""

import re
import signal

import numpy as np
import pytest
from easywave_files import HEADER, Grid, read_series, read_summary
from restarts import running, wait_until

FAULT = "-location 176 35 25 -strike 20 -dip 15 -rake 90 -mw 8\n"
FLAGS = ["easywave", "-grid", "sea.grd", "-source", "quake.flt", "-time", "20"]


@pytest.fixture
def sea(miniapp):
    """Across the date line, with land west of 168° E."""
    grid = Grid.of(lambda lon, lat: np.where(lon < 168, 50, -4000), (155, 190, 28, 42), (211, 85))
    grid.write(miniapp.folder / "sea.grd")
    miniapp.write("quake.flt", FAULT)
    return grid


def their_files(folder):
    paths = [*folder.glob("eWave.*"), *folder.glob("*.lst")]
    return {path.name: path.read_bytes() for path in paths}


def test_files_cover_the_disturbed_region_and_hold_our_fields(miniapp, sea):
    miniapp.write("points.poi", "buoy 177 35 0\nshore 177 35\n")
    run = miniapp(*FLAGS, "-poi", "points.poi", "-propagation", "10", "-ssh_transparency", "0.01")
    peak = Grid.read(miniapp.folder / "eWave.2D.sshmax")
    assert peak.values.size < sea.values.size / 2
    np.testing.assert_allclose(peak.padded_to(sea, 0), run.field("ssh_max"), atol=1e-4)
    header = HEADER.unpack_from((miniapp.folder / "eWave.2D.sshmax").read_bytes())
    assert header[-2:] == (0, peak.values.max())

    arrival = Grid.read(miniapp.folder / "eWave.2D.time").padded_to(sea, -1 / 60)
    np.testing.assert_allclose(60 * arrival, np.nan_to_num(run.field("arrival_time"), nan=-1), 1e-6)

    last = Grid.read(miniapp.folder / "eWave.2D.01200.ssh")
    rows, columns = last.place_in(sea)
    height = run.field("ssh")[rows, columns]
    np.testing.assert_array_equal(last.values, np.where(abs(height) < 0.01, 9999, height))
    index = (miniapp.folder / "eWave.2D.idx").read_text().splitlines()
    assert index[0] == "155 190 211 28 42 85"
    assert index[3:] == [
        f"003 00:20:00 {columns.start + 1} {columns.stop} {rows.start + 1} {rows.stop}"
    ]

    minutes, series = read_series(miniapp.folder / "eWave.poi.ssh")
    assert minutes.tolist() == [k / 2 for k in range(41)]
    np.testing.assert_allclose(series["shore"], series["buoy"] * 4000**0.25, atol=5e-3)
    summary = read_summary(miniapp.folder / "eWave.poi.summary")
    assert summary["buoy"][1] == pytest.approx(run.field("ssh_max")[42, 132], abs=5e-4)


def test_files_are_the_same_after_a_stop_on_other_ranks(miniapp, sea):
    miniapp.write("points.poi", "a 177 35\nb 172 38\n")
    flags = [*FLAGS, "-poi", "points.poi", "-poi_report"]
    miniapp(*flags, output=False)
    unbroken = their_files(miniapp.folder)
    assert len(unbroken) == 12
    for name in unbroken:
        (miniapp.folder / name).unlink()
    miniapp(*flags, output=False, ranks=6, keys={"run.stop_after": 47}, status=75)
    miniapp(*flags, "--resume", output=False, ranks=3)
    assert their_files(miniapp.folder) == unbroken


def test_longitudes_may_follow_either_convention(miniapp, sea):
    heights = []
    for lon in (184, -176):
        miniapp.write("quake.flt", FAULT.replace("176", str(lon)))
        miniapp.write("points.poi", f"a {lon} 36\n")
        heights.append(miniapp(*FLAGS, "-poi", "points.poi").field("poi_ssh"))
        assert Grid.read(miniapp.folder / "eWave.2D.sshmax").limits[1] > 184
    np.testing.assert_array_equal(*heights)
    assert heights[0].max() > 0.1


def test_only_the_flags_shift_latitudes(miniapp, sea):
    shifted = miniapp(*FLAGS)
    case = miniapp.write("case.yaml", miniapp(*FLAGS, "--print-case", output=False).stdout)
    np.testing.assert_array_equal(miniapp(case).field("ssh"), shifted.field("ssh"))
    plain = miniapp.write(
        "plain.yaml",
        "physics: easywave\ngrid: {file: sea.grd}\nsource: {file: quake.flt}\ntime: {minutes: 20}",
    )
    unshifted = miniapp(plain, keys={"source.sampling": "node"})
    assert 1e-5 < np.abs(unshifted.field("ssh") - shifted.field("ssh")).max() < 1e-2


def test_dropped_points_are_explained_and_the_run_goes_on(miniapp, sea):
    miniapp.write("points.poi", "good 177 35\nfar 10 35\ninland 160 35\ncomma 177,5 35\n")
    run = miniapp(*FLAGS, "-poi", "points.poi", "-poi_report", "-poi_dt_out", "40", ranks=2)
    for expected in [
        "points.poi:2: 'far' is dropped: it is outside the grid",
        "points.poi:3: 'inland' is dropped: no node within 10 km",
        "points.poi:4: 'comma' is dropped: the longitude must be a finite number",
        "sampled every 45 s",
    ]:
        assert run.stderr.count(expected) == 1
    minutes, series = read_series(miniapp.folder / "eWave.poi.ssh")
    assert list(series) == ["good"]
    assert minutes[-1] == 19.5
    assert len((miniapp.folder / "poi_rejected.lst").read_text().splitlines()) == 3

    miniapp.write("points.poi", "; name lon lat\n")
    assert "points.poi: holds no point" in miniapp(*FLAGS, "-poi", "points.poi").stderr


def test_a_file_of_points_without_a_readable_line_is_refused(miniapp, sea):
    miniapp.write("points.poi", "Buoys\na 177°30E 35°00N\nb 178.5E 35N\n")
    message = refusal(miniapp, *FLAGS, "-poi", "points.poi", ranks=3)
    assert message.count("points.poi:2: the longitude must be a finite number") == 1


def test_a_label_is_one_living_jobs(miniapp, sea):
    # With its usual step, a GPU would finish the longest run within seconds.
    endless = ["-time", "1e6", "-step", "0.1", "-propagation", "1e6"]
    with running(miniapp, *FLAGS, *endless, ranks=1) as first:
        wait_until((miniapp.folder / "eWave.2D.idx").exists)
        second = miniapp(*FLAGS, status=2, output=False, ranks=2)
        assert "eWave: the name is in use by process" in second.stderr
        assert not (miniapp.folder / "eWave.2D.sshmax").exists()
        miniapp(*FLAGS, "-label", "other", output=False)
        first.signal(0, signal.SIGKILL)
        first.finish()
    miniapp(*FLAGS, output=False)
    assert not list(miniapp.folder.glob(".*.claim"))


def refusal(miniapp, *flags, ranks=1):
    message = miniapp(*flags, status=2, output=False, ranks=ranks).stderr
    assert not their_files(miniapp.folder)
    return message


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["-step", "70"], "-step: time.step is unstable"),
        (["-step", "0.01", "-time", "1e6"], "time.minutes takes more than 2000000000 steps"),
        (["-coriolus"], "-coriolus: unknown flag; the nearest valid flag is '-coriolis'"),
        (["-poi", "-coriolis"], "-poi: needs a value"),
        (["-poi", "none.poi"], "none.poi: cannot be read"),
        (["-grid", "file://sea.grd"], "only local files are opened"),
    ],
)
def test_bad_flags_are_refused(miniapp, sea, flags, message):
    assert message in refusal(miniapp, *FLAGS, *flags)


def test_a_step_just_below_the_stated_limit_is_stable(miniapp, sea):
    message = refusal(miniapp, *FLAGS, "-step", "70")
    limit = float(message.split("must be below ")[1].split()[0])
    flags = ["-time", "3000", "-propagation", "0", "-step", 0.999 * limit]
    assert np.abs(miniapp(*FLAGS, *flags).field("ssh")).max() < 0.05


@pytest.mark.parametrize(
    ("wrong", "right", "message"),
    [
        ("100 35", "176 35", "the source is outside the grid"),
        ("158 35", "176 35", "the source is on land"),
        ("-strke", "-strike", "unknown key '-strke'; the nearest valid key is '-strike'"),
    ],
)
def test_bad_faults_are_refused_with_their_line(miniapp, sea, wrong, right, message):
    miniapp.write("quake.flt", "; a comment\n" + FAULT.replace(right, wrong))
    assert f"quake.flt:2: {message}" in refusal(miniapp, *FLAGS)


def test_progress_lines_are_easywaves(miniapp, sea):
    def times(*flags):
        output = miniapp(*FLAGS, "-propagation", "0", *flags, output=False, ranks=2).stdout
        return re.findall(r"^Model time = (\S+),   elapsed: \d+ msec$", output, re.M)

    assert times() == ["00:00:00", "00:10:00", "00:20:00"]
    assert times("-time", "100", "-progress", "45") == ["00:00:00", "00:45:00", "01:30:00"]
    assert times("-progress", "0") == []
    assert not (miniapp.folder / "error.msg").exists()


def test_errors_are_appended_to_error_msg(miniapp, sea):
    miniapp.write("quake.flt", FAULT.replace("176", "158"))
    refusal(miniapp, *FLAGS, ranks=2)
    refusal(miniapp, *FLAGS, "-time", "soon")
    first, second, third = (miniapp.folder / "error.msg").read_text().splitlines()
    assert first == "Zero initial displacement"
    assert "the source is on land" in second
    assert "'soon'" in third


def test_a_folder_that_takes_no_files_is_found_before_the_run(miniapp, sea):
    """Not even root can make a file in /proc."""
    run = miniapp(*FLAGS, "-propagation", "0", "-label", "/proc/eWave", status=1)
    assert "cannot write /proc/eWave.2D.sshmax" in run.stderr
    assert "Model time" not in run.stdout


@pytest.mark.parametrize("name", ["eWave.2D.time", "eWave.poi.ssh", "eWave.poi.summary"])
def test_a_file_that_the_disk_refuses_is_not_published(miniapp, sea, name):
    miniapp.write("points.poi", "a 177 35\n")
    miniapp.write(name, "the last result")
    (miniapp.folder / f"{name}.partial").symlink_to("/dev/full")
    run = miniapp(*FLAGS, "-poi", "points.poi", status=1, ranks=2)
    assert f"cannot write {name}: No space left on device" in run.stderr
    assert (miniapp.folder / name).read_text() == "the last result"


@pytest.mark.parametrize(
    ("flag", "original", "name"),
    [
        ("-source", "quake.flt", "eWave.2D.00300.ssh"),
        ("-grid", "sea.grd", "eWave.2D.sshmax"),
        ("-poi", "points.poi", "poi_rejected.lst"),
    ],
)
def test_no_output_replaces_an_input(miniapp, sea, flag, original, name):
    miniapp.write("points.poi", "a 177 35\n")
    content = (miniapp.folder / original).read_bytes()
    (miniapp.folder / name).write_bytes(content)
    run = miniapp(*FLAGS, "-poi", "points.poi", "-poi_report", flag, f"./{name}", status=2)
    assert f"{name}: writing it would destroy the input" in run.stderr
    assert their_files(miniapp.folder) == {name: content}


def test_a_dry_run_shows_the_step_and_refuses_what_a_run_would(miniapp, sea):
    dry = [*FLAGS, "--dry-run"]
    assert "81 steps of 15 s" in miniapp(*dry, output=False, ranks=2).stdout
    refused = refusal(miniapp, *FLAGS, "-step", "70").splitlines()[0]
    assert refused in refusal(miniapp, *dry, "-step", "70")
    for lon, message in [("100", "is outside the grid"), ("158", "is on land")]:
        miniapp.write("quake.flt", FAULT.replace("176", lon))
        assert message in refusal(miniapp, *dry)


def test_bad_grids_are_refused_with_their_line(miniapp, sea):
    miniapp.write("sea.grd", "".join(sea.text().splitlines(keepends=True)[:50]))
    assert "sea.grd:50: is cut short" in refusal(miniapp, *FLAGS)

    sea.values[80, 200] = np.nan
    miniapp.write("sea.grd", sea.text())
    message = refusal(miniapp, *FLAGS, ranks=3)
    assert (
        message.count("sea.grd:86: the height at longitude 188.333, latitude 41.3333 is NaN") == 1
    )
    assert np.isnan(miniapp(*FLAGS, keys={"grid.nan_is_land": True}).field("depth")[80, 200])
