"""The radiance plug-in against closed forms, and against itself on other ranks and lanes."""

import h5py
import numpy as np
import pytest
from harness import EXAMPLES
from numpy.testing import assert_allclose, assert_array_equal
from radiance_cases import EARTH, Case, grey_table, planck

EXAMPLE = EXAMPLES / "radiance.yaml"
SMALL = {"channels.count": 2, "gases": ["CO2", "O3"], "atmosphere.synthetic_profiles": 3}


@pytest.fixture
def case(miniapp):
    return Case(miniapp)


def everything(run):
    with h5py.File(run.output / "result.h5") as file:
        return {name: values[...] for name, values in file.items()}


def assert_same_bits(run, expected):
    ours = everything(run)
    assert ours.keys() == expected.keys()
    for name, values in expected.items():
        assert ours[name].tobytes() == values.tobytes(), name


def test_an_opaque_isothermal_path_is_a_black_body(case):
    case.table = grey_table(1e-17)
    case.add_ray(observer=(10, 0, 0), view=(10, 0, 1))
    case.add_limb_ray(20)
    run = case.run(brightness_temperature=True)
    assert_allclose(run.field("radiance"), planck(800, 250), rtol=1e-9)
    assert_allclose(run.field("brightness_temperature"), 250, rtol=1e-9)
    assert_array_equal(run.field("transmittance"), 0)


def test_a_straight_ray_follows_its_chord(case):
    altitudes = np.array([3.3, 20, 41.7])
    case.extinction = 1e-3
    for altitude in altitudes:
        case.add_limb_ray(altitude)
    run = case.run(tracing={"refraction": False})
    assert_allclose(run.field("tangent_altitude"), altitudes, atol=1e-4)
    assert_allclose(run.field("tangent_latitude"), run.field("view_latitude"), atol=1e-4)
    chords = 2 * np.sqrt((EARTH + case.top) ** 2 - (EARTH + altitudes) ** 2)
    assert_allclose(-np.log(run.field("transmittance")[:, 0]), 1e-3 * chords, rtol=2e-4)


def test_refraction_keeps_bouguers_invariant(case):
    altitudes = np.array([5, 10, 25])
    for altitude in altitudes:
        case.add_limb_ray(altitude)
    tangent = case.run(tracing={"step": 1}).field("tangent_altitude")
    index = 1 + 7.753e-5 * case.pressure(tangent) / 250
    assert_allclose(index * (EARTH + tangent), EARTH + altitudes, rtol=0, atol=3e-3)


@pytest.mark.parametrize("method", ["growth", "curtis_godson"])
def test_a_grey_gas_obeys_beers_law(case, method):
    cross_section = 2e-22
    case.table = grey_table(cross_section)
    case.add_ray(observer=(0, 20, 35), view=(100, 20, 35))
    run = case.run(method=method, tracing={"vertical_step": 0.05})
    expected = np.exp(-cross_section * case.vertical_column())
    assert 0.1 < expected < 0.5
    assert_allclose(run.field("transmittance"), expected, rtol=2e-4)
    assert_allclose(run.field("radiance"), planck(800, 250) * (1 - expected), rtol=2e-4)
    assert run.field("points") > 1000


def test_a_negative_mixing_ratio_takes_back_what_a_positive_one_absorbs(case):
    case.table = grey_table(2e-22)
    case.pressure = lambda z: 100 + 0 * z
    case.ratio = lambda z: 3e-4 * (1 - z / 40)
    case.add_ray(observer=(0, 0, 0), view=(100, 0, 0))
    column = 10 * 3e-4 * 100 * 15 / (1.3806504e-23 * 250)
    assert_allclose(case.run().field("transmittance"), np.exp(-2e-22 * column), rtol=1e-4)


def test_the_ground_shines_through_the_air(case):
    case.temperature = lambda z: np.where(z == 0, 300, 220)
    case.extinction = 0.01
    case.add_ray(observer=(700, 0, 0), view=(0, 0, 0))
    run = case.run(tracing={"vertical_step": 0.01})
    through = np.exp(-0.01 * case.top)
    lowest_kilometre = np.mean(planck(800, np.linspace(220, 300, 1000))) - planck(800, 220)
    expected = planck(800, 220) * (1 - through) + through * planck(800, 300)
    assert_allclose(run.field("radiance"), expected + 0.01 * through * lowest_kilometre, rtol=1e-4)


def test_rays_that_aim_above_the_top(case):
    case.extinction = 1e-3
    case.add_limb_ray(75)
    case.add_limb_ray(30)
    far_angle = np.degrees(sum(np.arccos((EARTH + 30) / (EARTH + z)) for z in (780, 500)))
    case.add_ray(observer=(780, 0, 0), view=(500, 0, far_angle))
    run = case.run()
    missing, direct, through = run.field("transmittance")[:, 0]
    assert (missing, run.field("radiance")[0, 0], run.field("tangent_altitude")[0]) == (1, 0, 75)
    assert through == pytest.approx(direct, rel=1e-4)


def test_an_observer_may_stand_on_the_ground_anywhere(case):
    case.extinction = 0.01
    for latitude in np.linspace(-89, 89, 40):
        case.add_ray(observer=(0, 11, latitude), view=(30, 11, latitude))
    assert_allclose(case.run().field("transmittance"), np.exp(-0.01 * case.top), rtol=1e-6)


def test_a_lane_grows_for_a_ray_that_refraction_lengthens(case):
    case.pressure = lambda z: 4000 * np.exp(-z / 8.5)
    case.temperature = lambda z: 250 + 0 * z
    case.extinction = 1e-4
    case.add_limb_ray(8.5)
    tracing = {"vertical_step": 0}
    straight = case.run(tracing=tracing | {"refraction": False}).field("points")[0]
    run = case.run(tracing=tracing)
    points = run.field("points")[0]
    assert points > 1.25 * straight
    assert -np.log(run.field("transmittance")[0, 0]) == pytest.approx(1e-3 * points, abs=2e-3)


def test_channels_take_the_extinction_of_their_own_window(case):
    case.wavenumbers = [800, 900]
    case.extinction = (0.01, 0.02)
    case.add_ray(observer=(0, 0, 0), view=(1, 0, 0))
    run = case.run(atmosphere={"windows": 2}, channels={"windows": [1, 0]})
    assert_allclose(run.field("transmittance")[0], np.exp([-0.02 * 60, -0.01 * 60]), rtol=1e-6)


def test_the_oxygen_continuum_goes_with_the_square_of_the_density(case, miniapp):
    case.wavenumbers = [1500, 1900]
    miniapp.write("o2.txt", "1360 1 0\n1805 1 0\n")
    case.add_ray(observer=(0, 0, 0), view=(1, 0, 0))
    run = case.run(continua={"folder": "."}, tracing={"vertical_step": 0.02})
    depth = 0.1 * 0.21 * (273 * 1000 / (1013.25 * 250)) ** 2 * 7 / 2
    assert_allclose(-np.log(run.field("transmittance")[0]), [depth, 0], rtol=1e-5)


def test_a_field_of_view_averages_over_altitude(case, miniapp):
    case.extinction = 1e-3
    altitudes = np.arange(30, 9, -2)
    for altitude in altitudes:
        case.add_limb_ray(altitude)
    miniapp.write("fov.tab", "-2 1\n0 2\n1 2\n")
    sharp = case.run().field("radiance")[:, 0]
    mixed = case.run(field_of_view="fov.tab").field("radiance")[1:-1, 0]
    assert_allclose(mixed, (sharp[2:] + 3 * sharp[1:-1] + sharp[:-2]) / 5, rtol=1e-12)


def test_the_jacobian_of_a_clear_view_of_the_ground(case):
    case.add_ray(observer=(700, 0, 0), view=(0, 0, 0), masked=True)
    case.add_ray(observer=(700, 0, 0), view=(0, 0, 0))
    run = case.run(jacobian=[{"quantity": "temperature", "altitudes": [0, 2]}])
    assert_array_equal(run.field("measurement_ray"), [1])
    assert_array_equal(run.field("element_altitude"), [0, 1, 2])
    expected = [[planck(800, 251) - planck(800, 250), 0, 0]]
    assert_allclose(run.field("jacobian"), expected, rtol=1e-6, atol=1e-12)
    assert np.isnan(run.field("radiance")[0, 0]) and run.field("transmittance")[0, 0] == 1


def test_a_jacobian_is_the_difference_of_two_runs(case, miniapp):
    case.table = grey_table(1e-23)
    for altitude in (10, 12, 14, 16):
        case.add_limb_ray(altitude)
    miniapp.write("fov.tab", "-1 1\n1 1\n")
    keys = {"atmosphere": {"balance_altitude": 5}, "field_of_view": "fov.tab"}
    base = case.run(jacobian=[{"quantity": "temperature", "altitudes": [13, 13]}], ranks=3, **keys)
    case.temperature = lambda z: np.where(z == 13, 251, 250)
    change = case.run(**keys).field("radiance") - base.field("radiance")
    assert np.all(change != 0)
    assert_allclose(base.field("jacobian"), change, rtol=1e-6)


@pytest.fixture
def demanding(miniapp):
    """Keys with all that reaches across packages and ranks."""
    miniapp.write("fov.tab", "-4 1\n-1 3\n0.5 3\n4.5 1\n")
    return SMALL | {
        "scan.rays": 23,
        "field_of_view": "fov.tab",
        "brightness_temperature": True,
        "atmosphere.balance_altitude": 10,
        "jacobian": [{"quantity": "O3", "altitudes": [20, 21]}],
    }


def test_ranks_lanes_and_packages_leave_every_bit_alone(miniapp, demanding):
    expected = everything(miniapp(EXAMPLE, keys=demanding))
    for ranks, lanes, rays in [(1, 3, 1), (2, 1, 17), (3, 2, 40), (7, 4, 5)]:
        keys = demanding | {"lanes.count": lanes, "lanes.package_rays": rays}
        assert_same_bits(miniapp(EXAMPLE, keys=keys, ranks=ranks), expected)


def test_more_ranks_than_rays(miniapp, demanding):
    keys = demanding | {"scan.rays": 2, "atmosphere.synthetic_profiles": 1}
    del keys["jacobian"]
    assert_same_bits(miniapp(EXAMPLE, keys=keys, ranks=3), everything(miniapp(EXAMPLE, keys=keys)))


def test_a_run_resumes_from_its_finished_packages(miniapp, demanding):
    expected = everything(miniapp(EXAMPLE, keys=demanding))
    keys = demanding | {"lanes.package_rays": 10}
    miniapp(EXAMPLE, keys=keys | {"run.stop_after": 3}, ranks=3, status=75, output="long")
    miniapp(
        EXAMPLE, "--resume", keys=keys | {"run.stop_after": 5}, ranks=2, status=75, output="long"
    )
    run = miniapp(EXAMPLE, "--resume", keys=demanding | {"lanes.package_rays": 1}, output="long")
    assert_same_bits(run, expected)
    assert run.summary["steps"] == 5 + 3 * 69 - (3 * 3 + 2 * 2) * 10


def test_lanes_do_not_grow_with_the_rays(miniapp):
    keys = SMALL | {"gases": ["CO2"], "channels.count": 1, "scan.limb": [80, 89]}
    runs = [miniapp(EXAMPLE, "--enlarge", factor, keys=keys) for factor in (200, 600)]
    assert runs[1].results["rays"] == 3 * runs[0].results["rays"] == 600 * 3 * 64
    assert runs[1].results["lane_bytes"] == runs[0].results["lane_bytes"]
    repeats = runs[1].field("radiance").reshape(600, -1)
    assert np.all(repeats == repeats[0])


def test_the_example_is_a_plausible_limb_scan_and_says_that_it_is_synthetic(miniapp):
    run = miniapp(EXAMPLE)
    assert "synthetic" in run.stdout and run.results["input"] == "synthetic"
    radiance = run.field("radiance").reshape(4, 64, 4)
    assert np.all(radiance > 0) and np.all(radiance < planck(run.field("channel"), 300))
    assert np.all(radiance[:, -1] < 0.01 * radiance[:, 0])
    assert np.all(np.diff(run.field("transmittance").reshape(4, 64, 4), axis=1) >= 0)


def test_a_nadir_scan_ends_on_the_ground(miniapp):
    run = miniapp(EXAMPLE, keys=SMALL | {"scan": {"nadir": [-5, 5], "rays": 3}})
    assert_allclose(run.field("tangent_altitude"), 0, atol=1e-3)
    assert_allclose(run.field("tangent_latitude"), [-5, 0, 5] * 3, atol=1e-3)


def test_formod_gives_the_same_from_the_examples_files(miniapp):
    keys = {"channels.count": 1, "gases": ["O3"], "files.inputs": "."}
    miniapp.folder /= "case é & co"
    miniapp.folder.mkdir()
    direct = miniapp(EXAMPLE, keys=keys, output="../direct")
    files = ["case.ctl", "obs.tab", "atm.tab", "rad.tab"]
    run = miniapp("formod", *files, keys={"files.digits": 17}, ranks=2)
    assert_array_equal(run.field("transmittance"), direct.field("transmittance"))
    assert_allclose(run.field("radiance"), direct.field("radiance"), rtol=1e-12)
    assert_array_equal(np.loadtxt(miniapp.folder / "rad.tab")[:, 10:11], run.field("radiance"))
    assert "empty folder" in miniapp(EXAMPLE, keys=keys, status=2).stderr
