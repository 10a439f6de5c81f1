"""Our easyWave form against the files that easyWave itself wrote."""

import shutil

import numpy as np
import pytest
from easywave_files import Grid, first_peak, read_series, read_summary

CASES = [
    "sumatra-bengkulu",
    "sumatra-2004",
    "tohoku-pacific",
    "tohoku-multisegment",
    "dateline-tonga",
    "coriolis-kuril",
    "gridsource-caribbean",
    "faultkeys-makran",
    "nostrike-makran",
]
NEVER = np.float32(-1) / np.float32(60)


@pytest.fixture
def cases(reference):
    return reference / "easywave" / "cases"


def run_case(miniapp, folder, **options):
    for path in folder.iterdir():
        if path.is_file():
            shutil.copyfile(path, miniapp.folder / path.name)
    return miniapp("easywave", *(folder / "flags").read_text().split(), **options)


def relative_l2(ours, theirs):
    return np.linalg.norm(ours.astype(float) - theirs) / np.linalg.norm(theirs)


def compare_grids(ours, theirs, whole, step):
    def both(name, fill):
        return (Grid.read(folder / name).padded_to(whole, fill) for folder in (ours, theirs))

    peak, their_peak = both("eWave.2D.sshmax", 0)
    assert relative_l2(peak, their_peak) <= 1e-2
    assert np.abs(peak - their_peak).max() <= 5e-2 * their_peak.max()

    arrival, their_arrival = both("eWave.2D.time", NEVER)
    assert arrival.min() == NEVER
    late = np.abs(arrival - their_arrival) * 60 > 1.01 * step
    off = late | ((arrival < 0) != (their_arrival < 0))
    assert off.sum() <= 0.01 * (their_arrival >= 0).sum()

    snapshots = sorted(path.name for path in theirs.glob("eWave.2D.*.ssh"))
    assert sorted(path.name for path in ours.glob("eWave.2D.*.ssh")) == snapshots
    for name in snapshots:
        expected = Grid.read(theirs / name)
        height = Grid.read(ours / name).padded_to(whole, 0)[expected.place_in(whole)]
        assert relative_l2(height, expected.values) <= (1e-6 if name == snapshots[0] else 8e-2)


def compare_points(ours, theirs, step):
    minutes, series = read_series(ours / "eWave.poi.ssh")
    their_minutes, their_series = read_series(theirs / "eWave.poi.ssh")
    assert minutes.tolist() == their_minutes.tolist()
    assert list(series) == list(their_series)
    summary = read_summary(ours / "eWave.poi.summary")
    for name, (their_arrival, their_height) in read_summary(theirs / "eWave.poi.summary").items():
        expected = their_series[name]
        assert np.abs(series[name] - expected).max() <= 1.001e-3 + 0.04 * np.abs(expected).max()
        arrival, height = summary[name]
        assert abs(arrival - their_arrival) <= step / 60 + 0.011
        assert abs(height - their_height) <= 1.001e-3 + 0.01 * their_height
    for listed in theirs.glob("poi_*.lst"):
        assert (ours / listed.name).read_text() == listed.read_text()


@pytest.mark.parametrize("name", CASES)
def test_case_gives_easywaves_files(miniapp, cases, name):
    run = run_case(miniapp, cases / name)
    expected = cases / name / "expected"
    facts = dict(line.split(maxsplit=1) for line in (expected / "facts.txt").open())
    step = float(facts["dt_s"])
    assert run.results["time_step"] == step
    assert run.stderr.count("is dropped") == int(facts["pois_listed"]) - int(facts["pois_accepted"])
    compare_grids(miniapp.folder, expected, Grid.read(cases / name / "bathy.grd"), step)
    compare_points(miniapp.folder, expected, step)
    if (expected / "eWave.2D.idx").exists():
        ours, theirs = ((f / "eWave.2D.idx").read_text() for f in (miniapp.folder, expected))
        assert ours.splitlines()[:2] == theirs.splitlines()[:2]


def test_first_peaks_meet_the_dart_records(miniapp, cases):
    run_case(miniapp, cases / "tohoku-multisegment", ranks=2)
    minutes, series = read_series(miniapp.folder / "eWave.poi.ssh")
    for buoy in ["21418", "21401", "21413", "21419"]:
        seconds, level = np.loadtxt(cases / "observed" / f"dart{buoy}.txt").T
        # The ground's shaking comes first.
        after = seconds > 15 * 60
        seen_at, seen = first_peak(seconds[after] / 60, level[after])
        at, height = first_peak(minutes, series[buoy])
        assert abs(at - seen_at) <= 5
        assert abs(height / seen - 1) <= 0.5


def test_all_forms_of_a_grid_give_the_same_sea(miniapp, cases):
    heights = Grid.read(cases / "formats" / "surfer6-binary.grd").values
    depth = np.where(heights > 0, np.nan, np.maximum(-heights, 10))
    fault = {"location": [-157, 19, 20], "strike": 40, "dip": 20, "rake": 90, "mw": 8}
    case = {"physics": "easywave", "source": {"faults": [fault]}, "time": {"minutes": 10}}
    forms = sorted((cases / "formats").iterdir())
    assert len(forms) == 17
    first = None
    for form in forms:
        path = miniapp.write("case.yaml", case | {"grid": {"file": str(form)}})
        run = miniapp(path)
        first = first or run
        np.testing.assert_array_equal(run.field("depth"), depth, form.name)
        np.testing.assert_allclose(run.field("lon") % 360, np.linspace(199, 206, 43), atol=1e-9)
        np.testing.assert_allclose(run.field("lat"), np.linspace(18, 23, 31), atol=1e-9)
        np.testing.assert_allclose(run.field("ssh_max"), first.field("ssh_max"), atol=1e-4)
