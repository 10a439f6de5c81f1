"""Many tsunamis in one run, and the hazard that they add up to."""

import csv
import re

import numpy as np
import pytest
from easywave_cases import flat_sea
from easywave_files import Grid
from tool_runs import run_tool

HEADINGS = "name,lon,lat,depth,strike,dip,rake,length,width,slip,refpos,rate\n"
SLIPS = [1, 4, 2, 8, 3]
RATES = [0.02, 0.002, 0.007, 0.0005, 0.003]
HEIGHTS = [0.05, 0.2, 0.5]
PERIODS = [10, 100, 1000]


def row(k):
    return f"q{k},{142 + 0.2 * k},{1.5 + 0.2 * k},20,20,15,90,120,50,{SLIPS[k]},c,{RATES[k]}\n"


@pytest.fixture
def base(miniapp):
    """A sea that shoals towards a coast in the west."""
    relief = Grid.of(
        lambda lon, lat: np.maximum(3000 * (140.5 - lon), -4000), (140, 146, 0, 4), (61, 41)
    )
    miniapp.write("points.poi", "near 141 2 0\nfar 145 3 0\ncoast 140.7 1 1\n")
    miniapp.write("faults.csv", HEADINGS + "".join(map(row, range(len(SLIPS)))))
    return {
        "physics": "easywave",
        "grid": {"file": relief.write(miniapp.folder / "sea.grd").name},
        "time": {"minutes": 30},
        "pois": {"file": "points.poi"},
    }


@pytest.fixture
def case(miniapp, base):
    scenarios = {"table": "faults.csv", "heights": HEIGHTS, "return_periods": PERIODS}
    return miniapp.write("hazard.yaml", base | {"scenarios": scenarios})


def single_run(miniapp, base, k, keys=None):
    source = {"file": "faults.csv", "row": k + 1}
    return miniapp(miniapp.write("one.yaml", base | {"source": source}), keys=keys)


def same(a, b):
    return np.array_equal(a, b, equal_nan=True)


def assert_same_result(run, other):
    assert run.results == other.results
    names = ["ssh_max", "arrival_time", "ssh_max_exceedance_rate", "ssh_max_hazard"]
    for name in [*names, "poi_ssh_max", "poi_arrival_time", "poi_exceedance_rate", "poi_hazard"]:
        assert same(run.field(name), other.field(name)), name


@pytest.mark.parametrize("equations", ["linear", "nonlinear"])
def test_a_scenario_has_the_bits_of_a_single_run(miniapp, base, case, equations):
    model = {"model.equations": equations}
    single = single_run(miniapp, base, 3, model)
    brief = miniapp(case, keys=model | {"ensemble.at_once": 2})
    full = miniapp(case, keys=model | {"scenarios.series": True, "scenarios.fields": True})
    for name in ["ssh", "ssh_max", "arrival_time", "poi_ssh"]:
        assert same(full.field(name, "member_3.h5"), single.field(name)), name
    for name in ["ssh_max", "arrival_time"]:
        expected = np.float32([point[name] for point in single.results["pois"]])
        assert same(brief.field(f"poi_{name}")[3], expected)
    assert not list(brief.output.glob("member_*"))
    assert_same_result(brief, full)


@pytest.mark.parametrize("limits", [(130, 160, -10, 10), (0, 358, -40, 40)], ids=["open", "ring"])
@pytest.mark.parametrize(
    "keys", [{}, {"model.coriolis": True}, {"sweep.depth": 3, "model.edge": "easywave"}], ids=str
)
def test_long_scenarios_side_by_side_keep_their_bits(miniapp, base, case, limits, keys):
    """A GPU replays captured steps here, with checks of the energy between them."""
    flat_sea(limits, (180, 101)).write(miniapp.folder / "sea.grd")
    keys = keys | {"time.minutes": 900, "time.step": 20, "pois.search_distance": 300}
    single = single_run(miniapp, base, 3, keys)
    run = miniapp(case, keys=keys | {"ensemble.at_once": 3, "scenarios.fields": True})
    for name in ["ssh", "ssh_max", "arrival_time"]:
        assert same(run.field(name, "member_3.h5"), single.field(name)), name
    assert run.field("scenario_computed_fraction")[3] == single.results["computed_fraction"]


@pytest.mark.parametrize("equations", ["linear", "nonlinear"])
def test_scenarios_flood_a_nested_coast(miniapp, base, case, equations):
    nest = {"name": "shore", "longitudes": [140.25, 141.25], "latitudes": [1.45, 2.45]}
    keys = {"model.equations": equations, "nests": [nest | {"file": "sea.grd", "ratio": 3}]}
    run = miniapp(case, ranks=2, keys=keys | {"scenarios.fields": True})
    single = single_run(miniapp, base, 3, keys)
    crests = [run.field("shore_ssh_max", f"member_{k}.h5") for k in range(len(RATES))]
    assert same(crests[3], single.field("shore_ssh_max"))
    assert same(run.field("shore_ssh_max"), np.fmax.reduce(crests))
    assert np.nanmax(run.field("shore_flow_depth_max_hazard")) > 0
    assert sorted(name.tobytes().strip(b"\0") for name in run.field("poi_name")) == [
        b"coast",
        b"far",
        b"near",
    ]
    run_tool("miniapp-plot", run.output, cwd=miniapp.folder)
    assert (run.output / "plots" / "shore_hazard_1000.png").exists()


def test_envelope_and_hazard_follow_from_the_scenarios(miniapp, case):
    run = miniapp(case, keys={"scenarios.fields": True})
    crests = np.stack([run.field("ssh_max", f"member_{k}.h5") for k in range(len(RATES))])
    arrivals = np.stack([run.field("arrival_time", f"member_{k}.h5") for k in range(len(RATES))])
    assert same(run.field("ssh_max"), crests.max(axis=0))
    assert same(run.field("arrival_time"), np.fmin.reduce(arrivals))

    def exceedance(peaks, height):
        return np.tensordot(RATES, peaks.astype(float) > height, 1)

    def reached(peaks, period):
        """The greatest of the peaks that is reached at least once in the period."""
        rates = np.tensordot(RATES, peaks[:, None] >= peaks[None, :], 1)
        return np.where(rates >= 1 / period, peaks, 0).max(axis=0)

    sea = ~np.isnan(run.field("depth"))
    assert np.isnan(run.field("ssh_max_hazard")[:, ~sea]).all()
    crests = crests[:, sea]
    map_rates = run.field("ssh_max_exceedance_rate")[:, sea]
    map_hazard = run.field("ssh_max_hazard")[:, sea]
    at_points = run.field("poi_ssh_max")
    for k, height in enumerate(HEIGHTS):
        assert map_rates[k] == pytest.approx(exceedance(crests, height))
        assert run.field("poi_exceedance_rate")[k] == pytest.approx(exceedance(at_points, height))
    for k, period in enumerate(PERIODS):
        assert same(run.field("poi_hazard")[k], reached(at_points, period))
        # A map is interpolated, so it lies between the same two thresholds as the exact height.
        exact = np.searchsorted(np.float32(HEIGHTS), reached(crests, period), "right")
        mapped = np.searchsorted(np.float32(HEIGHTS), map_hazard[k], "right")
        assert np.array_equal(mapped, exact)
    assert not map_hazard[0].any()
    assert map_hazard[2].max() > HEIGHTS[-1]


def test_the_tables_hold_each_scenario_and_each_points_hazard(miniapp, case):
    table = miniapp.folder / "faults.csv"
    table.write_text(table.read_text().replace("q1,", "=q1,"))
    run = miniapp(case, ranks=2)

    def columns(name):
        with open(run.output / name, encoding="utf-8", newline="") as file:
            return {head: cells for head, *cells in zip(*csv.reader(file), strict=True)}

    def numbers(cells):
        return np.float32([cell or "nan" for cell in cells])

    scenarios, points = columns("result_members.csv"), columns("result_points.csv")
    assert scenarios["scenario"] == ["q0", "'=q1", "q2", "q3", "q4"]
    assert points["poi_name"] == ["near", "far", "coast"]
    for name in ["poi_ssh_max", "poi_arrival_time"]:
        for k, point in enumerate(points["poi_name"]):
            assert same(numbers(scenarios[f"{name}:{point}"]), run.field(name)[:, k])
    for name, levels in [("poi_hazard", PERIODS), ("poi_exceedance_rate", HEIGHTS)]:
        for k, level in enumerate(levels):
            assert same(numbers(points[f"{name}:{level}"]), run.field(name)[k])


def test_the_result_is_the_same_on_any_ranks_and_across_a_resume(miniapp, case):
    whole = miniapp(case)
    assert_same_result(miniapp(case, ranks=7), whole)
    miniapp(case, ranks=2, keys={"run.stop_after": 3}, output="parts", status=75)
    assert_same_result(miniapp(case, "--resume", ranks=3, output="parts"), whole)


def test_a_resume_refuses_finished_scenarios_that_have_changed(miniapp, case):
    miniapp(case, keys={"run.stop_after": 2}, output="out", status=75)
    longer = miniapp(case, "--resume", keys={"time.minutes": 40}, output="out", status=2)
    assert "scenario 'q0' has other keys or inputs" in longer.stderr
    table = miniapp.folder / "faults.csv"
    table.write_text(table.read_text().replace("q1,142.2", "q1,142.3"))
    assert "faults.csv" in miniapp(case, "--resume", output="out", status=2).stderr


def test_a_resume_takes_mended_sources_that_have_not_run_yet(miniapp, base):
    for k in range(3):
        miniapp.write(f"q{k}.csv", HEADINGS + row(k) if k < 2 else "broken")
    case = miniapp.write("files.yaml", base | {"scenarios": {"sources": "q?.csv"}})
    miniapp(case, keys={"run.stop_after": 2}, output="out", status=75)
    miniapp.write("q1.csv", HEADINGS + row(4))
    assert "'q1.csv' has other keys" in miniapp(case, "--resume", output="out", status=2).stderr
    miniapp.write("q1.csv", HEADINGS + row(1))
    miniapp.write("q2.csv", HEADINGS + row(2))
    assert miniapp(case, "--resume", output="out").results["done"] == 3


def test_bad_rows_are_reported_and_left_out(miniapp, case):
    whole = miniapp(case)
    bad = [
        "far,10,50,20,20,15,90,120,50,1,c,0.1\n",
        row(0).replace("q0", "x").replace("0.02", "-1"),
    ]
    miniapp.write("faults.csv", HEADINGS + "".join([*bad, *map(row, range(len(SLIPS)))]))
    run = miniapp(case, ranks=2, status=3)
    assert "scenario 'far' has failed" in run.stderr
    assert "faults.csv:3: an annual rate cannot be negative" in run.stderr
    assert np.isnan(run.field("poi_ssh_max")[:2]).all()
    for name in ["ssh_max", "ssh_max_hazard", "poi_exceedance_rate"]:
        assert same(run.field(name), whole.field(name))


@pytest.mark.parametrize(
    "rates",
    [
        "a 0.02\nb c.csv 0.002\n",
        '\ufeffname,rate\r\n"a",2e-2\r\n\r\n"b c",0.002\r\n',
        "Name;Rate\na.csv;0,02\nb c;0,002",
        "scenario;events a year\na.csv;0,02\nb c;0,002",
        "sep=,\nThe trench\nmw,rate,name,note\n8.1,0.02,a,checked\n8.4,0.002,b c\n",
    ],
)
def test_files_match_a_pattern_and_rates_their_names(miniapp, base, rates):
    folder = miniapp.folder / "set [1]"
    folder.mkdir()
    (folder / "a.csv").write_text(HEADINGS + row(0))
    (folder / "b c.csv").write_text(HEADINGS + row(1))
    scenarios = {"sources": "set [1]/*.csv", "rates": miniapp.write("rates.txt", rates).name}
    run = miniapp(miniapp.write("files.yaml", base | {"scenarios": scenarios}))
    assert [scenario["name"] for scenario in run.results["scenarios"]] == ["a.csv", "b c.csv"]
    assert list(run.field("scenario_rate")) == RATES[:2]
    assert run.field("scenario_ssh_max")[1] > run.field("scenario_ssh_max")[0]


@pytest.mark.parametrize(
    ("rates", "message"),
    [
        ("name,return period\nq0,20\n", "not return periods"),
        ("name,rate\nq0,0,02\n", "3 values under 2 headings"),
        ("name,mw,rate\nq0,8.1\n", "expected a name and an annual rate"),
    ],
)
def test_rates_that_could_be_misread_are_refused(miniapp, base, rates, message):
    scenarios = {"table": "faults.csv", "rates": miniapp.write("rates.csv", rates).name}
    run = miniapp(miniapp.write("bad.yaml", base | {"scenarios": scenarios}), status=2)
    assert message in run.stderr


def test_a_range_of_unit_sources(miniapp, base, reference):
    relief = Grid.of(lambda *_: -4000, (155, 175, 48, 60), (61, 37)).write(miniapp.folder / "n.grd")
    table = str(reference / "sources" / "info_sz.dat.txt")
    case = base | {
        "grid": {"file": relief.name},
        "scenarios": {"table": table, "units": "acszab1-2"},
    }
    del case["pois"]
    run = miniapp(miniapp.write("units.yaml", case))
    names = [scenario["name"] for scenario in run.results["scenarios"]]
    assert names == ["acsza1", "acszb1", "acsza2", "acszb2"]


@pytest.mark.parametrize(
    ("scenarios", "message"),
    [
        ({"sources": "none*.flt"}, "no file matches"),
        ({"sources": ["faults.csv", "./faults.csv"]}, "twice"),
        ({"sources": "faults.csv", "table": "faults.csv"}, "give either"),
        ({"sources": "faults.csv", "return_periods": 100}, "needs annual rates"),
        ({"table": "sea.grd"}, "is no table of faults"),
        ({"table": "faults.csv", "heights": [1, 0.5]}, "must rise"),
        ({"table": "faults.csv", "rates": "points.poi"}, "has no rate for the scenario 'q0'"),
    ],
)
def test_mistakes_are_named(miniapp, base, scenarios, message):
    case = miniapp.write("wrong.yaml", base | {"scenarios": scenarios})
    assert message in miniapp(case, status=2).stderr


def test_a_scenario_warns_only_of_what_its_single_run_does(miniapp, base):
    """The floor moves at these points, though at the outer ones by a trifle of the later crest."""
    miniapp.write("points.poi", "".join(f"p{k} {142.5 + k / 10} 1.4 0\n" for k in range(30)))
    miniapp.write("faults.csv", HEADINGS + row(3))
    keys = {"source.superposable": True, "pois.interval": 0}

    def warnings(run):
        return re.findall(r"the source moves the sea floor at \d+", run.stderr)

    single = warnings(single_run(miniapp, base, 0, keys))
    case = miniapp.write("set.yaml", base | {"scenarios": {"table": "faults.csv"}})
    assert len(single) == 1
    assert warnings(miniapp(case, keys=keys)) == single


def test_pictures_of_a_scenario_set(miniapp, case):
    run = miniapp(case)
    run_tool("miniapp-plot", run.output, cwd=miniapp.folder)
    drawn = {path.stem for path in (run.output / "plots").iterdir()}
    assert {"envelope", "hazard_curves", "hazard_1000"} <= drawn
