"""JURASSIC's files as users really leave them: untidy, or wrong."""

import struct

import numpy as np
import pytest
import yaml
from radiance_cases import Case, grey_table

CONTROL = "TBLBASE = t\nNG = 1\nEMITTER[0] = X\nND = 1\nNU[0] = 800\n"
FILES = ["case.ctl", "obs.tab", "atm.tab", "rad.tab"]
TABLE = "t_800.0000_X.tab"


@pytest.fixture
def formod(miniapp):
    """Writes a good case, and runs it as it then stands."""
    case = Case(miniapp)
    case.table = grey_table(1e-24, nodes=50)
    for altitude in (10, 20, 30):
        case.add_limb_ray(altitude)
    case.write_files()
    miniapp.write("case.ctl", CONTROL)

    def run(*pairs, **options):
        options.setdefault("env", {"MINIAPP_CONTINUA": ""})
        return miniapp("formod", *FILES, *pairs, output=False, **options)

    return run


def edit(path, line, change):
    lines = path.read_text().splitlines()
    lines[line - 1] = " ".join(change(lines[line - 1].split()))
    path.write_text("\n".join(lines) + "\n")


def column(number, text):
    return lambda words: [*words[:number], text, *words[number + 1 :]]


def binary_table(text_file):
    curves = np.loadtxt(text_file).reshape(2, 2, -1, 4)
    parts = [struct.pack("<i2d", 2, *curves[:, 0, 0, 0])]
    for level in curves:
        parts.append(struct.pack("<i2d", 2, *level[:, 0, 1]))
        for curve in level:
            parts += [struct.pack("<i", len(curve)), curve[:, 2:].T.astype("<f4").tobytes()]
    return b"".join(parts)


@pytest.mark.parametrize(
    ("file", "line", "change", "message"),
    [
        ("atm.tab", 3, column(5, "25O"), "temperature must be a finite number, not '25O'"),
        ("atm.tab", 3, column(0, "0,0"), "no decimal comma"),
        ("atm.tab", 4, lambda words: words[:-1], "too short"),
        ("atm.tab", 5, column(1, "2"), "not monotonic"),
        ("atm.tab", 61, column(0, "1"), "two or more levels"),
        ("obs.tab", 2, lambda words: words[:6], "too short"),
        ("obs.tab", 2, column(1, "-1"), "below the profile"),
        ("obs.tab", 3, lambda words: words[:4] + words[1:4] + words[7:], "no direction"),
        (TABLE, 7, column(3, "nan"), "must be finite"),
        (TABLE, 120, column(0, "0.001"), "sorted"),
        ("case.ctl", 5, column(2, "8OO"), "not '8OO'"),
        ("case.ctl", 2, column(2, "2"), "EMITTER[1] is missing"),
    ],
)
def test_a_bad_line_is_named(formod, tmp_path, file, line, change, message):
    (tmp_path / "rad.tab").write_text("earlier")
    edit(tmp_path / file, line, change)
    errors = formod(status=2, ranks=2).stderr
    assert errors.count(f"{file}:{line}: ") == 1 and message in errors
    assert (tmp_path / "rad.tab").read_text() == "earlier"


def test_a_ray_needs_a_profile(formod, tmp_path):
    for line in (60, 61):
        edit(tmp_path / "atm.tab", line, column(0, "9"))
    edit(tmp_path / "obs.tab", 2, column(0, "5"))
    assert "obs.tab:2: the ray has no profile" in formod(status=2).stderr


def test_a_field_of_view_needs_a_scan(formod, miniapp, tmp_path):
    miniapp.write("fov.tab", "0 1\n")
    edit(tmp_path / "obs.tab", 3, column(0, "5"))
    assert "obs.tab:3: a field of view needs" in formod("FOV", "fov.tab", status=2).stderr


def test_physics_that_is_not_modelled_is_refused(formod, miniapp):
    miniapp.write("case.ctl", CONTROL + "NCL = 1\n")
    assert "case.ctl:6: NCL = 1 asks for a cloud layer" in formod(status=2).stderr


def test_a_result_that_cannot_be_written_is_refused_at_the_start(formod, miniapp):
    run = miniapp("formod", *FILES[:3], "nowhere/rad.tab", status=2, output=False)
    assert "nowhere/rad.tab: cannot be written" in run.stderr


def test_a_kernel_needs_a_range(formod, miniapp):
    assert "RETT_ZMIN" in miniapp("kernel", *FILES, status=2, output=False).stderr


def test_binary_tables(formod, tmp_path):
    formod()
    expected = (tmp_path / "rad.tab").read_text()
    whole = binary_table(tmp_path / TABLE)
    (tmp_path / TABLE).unlink()
    (tmp_path / "t_800.0000_X.bin").write_bytes(whole)
    formod("TBLFMT", 2)
    assert (tmp_path / "rad.tab").read_text() == expected
    (tmp_path / "t_800.0000_X.bin").write_bytes(whole[:-5])
    errors = formod("TBLFMT", 2, status=2).stderr
    assert "t_800.0000_X.bin: byte" in errors and "cut short" in errors


def test_untidy_files_give_the_same_result(formod, tmp_path):
    formod()
    expected = (tmp_path / "rad.tab").read_text()
    for name in [*FILES[:3], TABLE, "t_800.0000.filt"]:
        text = (tmp_path / name).read_text().strip().lower().replace("= x", "= X")
        text = text.replace(" = ", "=").replace(" ", " \t").replace("\n", " # note\r\n\r\n  ")
        (tmp_path / name).write_bytes(b"\xef\xbb\xbf" + text.replace("e-", "D-").encode())
    assert formod().stderr == ""
    assert (tmp_path / "rad.tab").read_text() == expected


def test_warnings(formod, tmp_path):
    (tmp_path / TABLE).unlink()
    edit(tmp_path / "atm.tab", 61, column(5, "450"))
    errors = formod("RAYDX", 1, ranks=2).stderr
    for warning in (f"{TABLE} is missing", "450 K at 60 km", "unknown key 'RAYDX'"):
        assert errors.count(warning) == 1


def test_continuum_coefficients(formod, miniapp, tmp_path):
    miniapp.write("t_2400.0000.filt", "2400 1\n")
    channel = ["NU[0]", 2400]
    errors = formod(*channel, status=2).stderr
    assert "ctmn2.tbl" in errors and "github.com/slcs-jsc" in errors and "CTM_N2 = 0" in errors
    formod(*channel, "CTM_N2", 0)

    arrays = {"ba": "1e-6,\n .2e-5", "betaa": "802., 0", "nua": "2120., 2605."}
    text = "".join(f"double const ({name})[2] = {{ {row} }};\n" for name, row in arrays.items())
    miniapp.write("ctmn2.tbl", text)
    assert "million times too weak" in formod(*channel, env={"MINIAPP_CONTINUA": "."}).stderr
    assert "too weak" not in formod(*channel, "CONTINUA", ".", "CTM_N2_SCALE", 1e6).stderr
    scaled = np.loadtxt(tmp_path / "rad.tab")
    miniapp.write("n2.txt", "2120 1 802\n2605 2 0\n")
    formod(*channel, "CONTINUA", ".")
    assert np.all(scaled[:, 11] < 0.999)
    assert np.loadtxt(tmp_path / "rad.tab") == pytest.approx(scaled)


def test_a_control_file_converts_to_yaml(formod, miniapp, tmp_path):
    pairs = ["HYDZ", 10, "RAYDZ", 1, "WRITE_BBT", 1]
    formod(*pairs)
    expected = (tmp_path / "rad.tab").read_text()
    (tmp_path / "rad.tab").unlink()
    printed = formod(*pairs, "--print-case").stdout
    assert yaml.safe_load(printed)["atmosphere"]["balance_altitude"] == 10
    miniapp(miniapp.write("converted.yaml", printed))
    assert (tmp_path / "rad.tab").read_text() == expected


@pytest.mark.parametrize("name", ["t_800.0000_X.bin", "t_800.0000_x.tab", "t_800.0000_Y.tab"])
def test_a_table_that_is_overlooked_does_not_make_the_air_transparent(formod, tmp_path, name):
    (tmp_path / TABLE).rename(tmp_path / name)
    assert name in formod(status=2).stderr
    (tmp_path / TABLE).touch()
    assert "results are those of air without X" in formod().stderr


def test_pasted_numbers_give_the_same_result(formod, tmp_path):
    formod()
    expected = (tmp_path / "rad.tab").read_text()
    for name in [*FILES[:3], "t_800.0000.filt"]:
        text = (tmp_path / name).read_text().replace(" =", ":").replace(" ", "\u00a0")
        (tmp_path / name).write_text("\u00a0" + text)
    assert formod().stderr == ""
    assert (tmp_path / "rad.tab").read_text() == expected


@pytest.mark.parametrize(
    ("pairs", "message"),
    [
        (["NG", 0], "atm.tab:1: the row has a number in column 8"),
        (["EMITTER[0]", '"X"'], "is not the name of a gas"),
        (["HYDZ", 500], "above the top of a profile, 60 km"),
    ],
)
def test_a_setting_that_does_not_fit_the_files(formod, pairs, message):
    assert message in formod(*pairs, status=2).stderr


def test_keys_without_an_effect_draw_warnings(formod):
    ranges = [{"quantity": "X", "altitudes": [9, 9]}, {"quantity": "pressure", "altitudes": [9, 5]}]
    errors = formod("--dry-run", keys={"scan.rays": 5, "jacobian": ranges}).stderr
    assert "scan.rays is ignored" in errors and "leaves out pressure" in errors
