import pytest
from harness import ENVIRONMENT

CLEAN = "physics: jacobi\nmesh:\n  cells: [40, 30]\nsolver:\n  tolerance: 0.001\n"


def printed_case(miniapp, name, content, env=None):
    (miniapp.folder / name).write_bytes(content.encode())
    return miniapp(name, "--print-case", output=False, env=env).stdout


def test_a_file_as_people_save_it_equals_a_clean_one(miniapp):
    clean = printed_case(miniapp, "clean.yaml", CLEAN)
    saved = (
        "\ufeff# café\r\n---\r\nphysics:\tJacobi  \r\n\t\r\nmesh:\r\n  cells: [4e1,\t+30] # x, y"
        "\r\n\r\nsolver:\r\n  tolerance: 1.D-3"
    )
    german = ENVIRONMENT | {"LC_ALL": "de_DE.UTF-8"}
    assert printed_case(miniapp, "é & 'a' \"b\".yaml", saved, german) == clean


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.replace("tolerance", "tolerence"), ":5: unknown key 'solver.tolerence'"),
        (CLEAN + "physics: jacobi\n", ":6: the key 'physics' is repeated"),
        (CLEAN.replace("0.001", "0,001"), "decimal comma"),
        (CLEAN.replace(": 0.001", ":\u00a00.001"), ":5: has a no-break space"),
        (CLEAN.replace("40", "-4"), ":3: mesh.cells must be"),
        (CLEAN.replace("40, 30", "9000000, 9000000"), "does not fit in memory"),
        ("", "'physics' is missing"),
    ],
    ids=["misspelt", "repeated", "comma", "space", "range", "memory", "empty"],
)
def test_a_bad_case_gets_one_message_and_no_files(miniapp, content, message):
    run = miniapp(miniapp.write("case.yaml", content), ranks=3, status=2)
    assert run.stderr.count(message) == 1
    assert not run.output.exists()


def laughs():
    levels = [f"a{k + 1}: &a{k + 1} [{', '.join([f'*a{k}'] * 10)}]" for k in range(12)]
    return "\n".join(["a0: &a0 x", *levels]).encode()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (laughs(), "past the limits"),
        (b"a: " + b"[" * 100_000, "not valid YAML"),
        (b"#" * (2**20 + 1), "larger than the limit"),
        (CLEAN.encode("utf-16"), "UTF-16"),
        (b"{physics: jacobi},", "a stray comma"),
    ],
    ids=["aliases", "nesting", "size", "encoding", "comma"],
)
def test_input_past_a_limit_is_refused_under_a_memory_cap(miniapp, content, message):
    (miniapp.folder / "case.yaml").write_bytes(content)
    miniapp.launcher = ["prlimit", f"--data={2**30}", *miniapp.launcher]
    assert message in miniapp("case.yaml", "--print-case", status=2, output=False).stderr
