"""Contributions, the layouts of a Jacobian, and the files that the radiance plug-in writes."""

import signal

import numpy as np
import pytest
from harness import EXAMPLES
from numpy.testing import assert_allclose, assert_array_equal
from radiance_cases import Case, as_text, grey_table
from restarts import STOPPED, assert_same_datasets, contents, running, wait_until

CONTROL = "TBLBASE = t\nNG = 2\nEMITTER[0] = X\nEMITTER[1] = H2O\nND = 1\nNU[0] = 1500\n"
FILES = ["c.ctl", "obs.tab", "atm.tab"]


def write_atmosphere(miniapp, x=4e-4, water=1e-3, extinction=1e-4):
    levels = [(0, z, 0, 0, 1000 * np.exp(-z / 7), 280 - z, x, water, extinction) for z in range(61)]
    miniapp.write("atm.tab", as_text(levels))


@pytest.fixture
def formod(miniapp):
    """Two gases, extinction and a continuum, along four rays, of which one is masked."""
    case = Case(miniapp)
    case.wavenumbers = [1500]
    case.table = grey_table(1e-24, nodes=50)
    for altitude in (10, 12, 14):
        case.add_limb_ray(altitude)
    case.add_ray((780, 0, 0), (16, 0, 26.7), masked=True)
    case.write_files()
    write_atmosphere(miniapp)
    miniapp.write("t_1500.0000_H2O.tab", as_text(grey_table(2e-25, nodes=50)))
    miniapp.write("o2.txt", "1360 1 0\n1805 1 0\n")
    miniapp.write("c.ctl", CONTROL + "CONTINUA = .\nCTM_H2O = 0\n")

    def run(result, *pairs, **options):
        return miniapp("formod", *FILES, result, *pairs, **({"output": False} | options))

    return run


def test_each_contribution_is_a_run_with_the_rest_at_zero(formod, miniapp, tmp_path):
    miniapp.write("fov.tab", "-1 1\n1 1\n")
    pairs = ["HYDZ", 5, "FOV", "fov.tab", "WRITE_BBT", 1]
    run = formod("rad.tab", *pairs, "TASK", "Cxyz", ranks=3, output=True)
    assert run.complaints == []
    formod("alone.tab", *pairs)
    assert (tmp_path / "rad.tab").read_text() == (tmp_path / "alone.tab").read_text()
    for name, others in [
        ("X", {"water": 0, "extinction": 0}),
        ("H2O", {"x": 0, "extinction": 0}),
        ("EXTINCT", {"x": 0, "water": 0}),
    ]:
        write_atmosphere(miniapp, **others)
        formod("alone.tab", *pairs, "CTM_O2", 0)
        assert (tmp_path / f"rad.tab.{name}").read_text() == (tmp_path / "alone.tab").read_text()
        expected = np.loadtxt(tmp_path / "alone.tab")
        assert np.isnan(expected[3, 10]) and np.all(expected[:, 11] < 0.99)
        assert_allclose(run.field(f"brightness_temperature_{name}")[:, 0], expected[:, 10], 1e-5)
        assert_allclose(run.field(f"transmittance_{name}")[:, 0], expected[:, 11], 1e-5)


def test_contributions_resume(formod):
    keys = {"lanes.package_rays": 3, "jacobian": [{"quantity": "X", "altitudes": [12, 12]}]}
    whole = formod("rad.tab", "TASK", "c", keys=keys, output=True)
    stop = keys | {"run.stop_after": 2}
    formod("rad.tab", "TASK", "c", keys=stop, output="long", ranks=2, status=STOPPED)
    resumed = formod("rad.tab", "TASK", "c", "--resume", keys=keys, output="long", ranks=3)
    assert_same_datasets(resumed.output / "result.h5", whole.output / "result.h5")


@pytest.mark.parametrize(
    "result", ["atm.tab", "./obs.tab", "c.ctl", "link", "o2.txt", "t_1500.0000_H2O.tab"]
)
def test_no_input_is_written_over(formod, tmp_path, result):
    (tmp_path / "link").symlink_to("atm.tab")
    before = contents(tmp_path)
    assert "would destroy the input" in formod(result, status=2, ranks=2).stderr
    assert contents(tmp_path) == before


def test_every_file_is_tried_before_the_run(formod, tmp_path):
    (tmp_path / "rad.tab.H2O").mkdir()
    run = formod("rad.tab", "TASK", "c", status=2)
    assert "rad.tab.H2O: cannot be written" in run.stderr and not (tmp_path / "rad.tab").exists()
    assert "takes no new file" in formod("/proc/rad.tab", "--dry-run", status=2).stderr
    both = {"files.kernel": "rad.tab", "jacobian": [{"quantity": "X", "altitudes": [12, 12]}]}
    assert "two results" in formod("rad.tab", keys=both, status=2).stderr


def test_a_result_file_is_one_living_jobs(formod, miniapp, tmp_path):
    (tmp_path / "link").symlink_to("rad.tab")
    long_run = ["formod", *FILES, "rad.tab", "RAYDS", 0.01, "--enlarge", 10**4]
    with running(miniapp, *long_run, ranks=1) as first:
        wait_until((tmp_path / ".rad.tab.claim").exists)
        assert "rad.tab: the name is in use by process" in formod("link", status=2, ranks=2).stderr
        formod("other.tab")
        first.signal(0, signal.SIGKILL)
        first.finish()
    formod("rad.tab")
    assert np.loadtxt(tmp_path / "rad.tab").shape == (4, 12)


def test_a_dry_run_spares_the_file_that_another_job_is_writing(formod, miniapp):
    partial = miniapp.write("rad.tab.partial", "half a result")
    formod("rad.tab", "--dry-run")
    assert partial.read_text() == "half a result"


def test_a_full_device_fails_the_run(formod):
    assert "cannot write /dev/full" in formod("/dev/full", status=1, ranks=2).stderr


def test_the_file_behind_a_link_is_replaced_whole(formod, miniapp, tmp_path):
    (tmp_path / "link").symlink_to(miniapp.write("rad.tab", "earlier"))
    with (tmp_path / "rad.tab").open() as reader:
        formod("link")
        assert reader.read() == "earlier"
    assert (tmp_path / "link").is_symlink() and np.loadtxt(tmp_path / "rad.tab").shape == (4, 12)


def kernel_elements(file):
    rows = np.loadtxt(file, usecols=(0, 6, 12))
    return rows[:, 0].astype(int), rows[:, 1].astype(int), rows[:, 2]


def test_a_jacobian_by_profile_is_the_dense_one_without_its_zeros(miniapp, tmp_path):
    """The second profile has fewer levels, and the rays of the two alternate."""
    levels = [(0, z) for z in range(0, 41, 5)] + [(1, z) for z in range(0, 41, 10)]
    air = [(time, z, 0, 0, 1000 * np.exp(-z / 7), 280 - z, 1e-3) for time, z in levels]
    miniapp.write("atm.tab", as_text(air))
    rays = [
        (k % 2, 700, 0, 0, 0, 0, k, 0, 0, 0, 0, np.nan if k == 2 else 0, 0, 0) for k in range(5)
    ]
    miniapp.write("obs.tab", as_text(rays))
    keys = {
        "gases": [],
        "channels.count": 2,
        "atmosphere": {"file": "atm.tab"},
        "scan": {},
        "rays.file": "obs.tab",
        "jacobian": [
            {"quantity": name, "altitudes": [0, 20]} for name in ("temperature", "extinct_window_0")
        ],
        "files.digits": 17,
    }
    example = EXAMPLES / "radiance.yaml"
    dense = miniapp(example, keys=keys | {"files.kernel": "dense.tab"}, ranks=2).field("jacobian")
    assert dense.shape == (9, 16) and np.count_nonzero(dense) == 5 * 10 + 4 * 6
    assert_array_equal(kernel_elements(tmp_path / "dense.tab")[2], dense.ravel())

    keys |= {"jacobian_layout": "by_profile", "files.kernel": "short.tab"}
    run = miniapp(example, keys=keys, ranks=3)
    numbers = run.field("element_number")[run.field("measurement_profile").astype(int)].astype(int)
    expected = np.where(numbers >= 0, np.take_along_axis(dense, numbers, axis=1), 0)
    assert_array_equal(run.field("jacobian_by_profile"), expected)
    rows, columns, values = kernel_elements(tmp_path / "short.tab")
    assert_array_equal((rows, columns), np.nonzero(dense))
    assert_array_equal(values, dense[rows, columns])
