"""The command line of miniapp-study."""

import argparse
import math
import re
import shlex
from collections.abc import Callable, Sequence
from pathlib import Path

from .catalogue import SIZES
from .loopback import PROJECTED_RANKS

PURPOSES = {
    "strong": "run the same case on more and more ranks",
    "weak": "take the case as one rank's share, and enlarge it with the ranks",
    "suite": "run the standard cases, and give each one's figure of merit",
    "nodes": "find the slow ranks, nodes and links",
    "compare": "put machines, builds or commits side by side",
    "report": "write the tables and the report again",
}


def parse(arguments: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="miniapp-study",
        description="Measures a machine or a build, and writes a table and report.html.",
        epilog="To continue a study, repeat its command.",
    )
    choice = parser.add_subparsers(dest="kind", required=True)
    commands = {
        kind: choice.add_parser(kind, help=purpose, description=purpose)
        for kind, purpose in PURPOSES.items()
    }
    parser.set_defaults(
        latency=None, bandwidth=None, allreduce_latency=None, fit_up_to=None, fastest=False
    )
    for kind in ("strong", "weak"):
        _add_case(commands[kind])
        _add_runs(commands[kind], f"<case name>-{kind}")
        _add_sweeps(commands[kind])
        _add_probes(commands[kind])
        _add_model(commands[kind])
    _add_suite(commands["suite"])
    _add_nodes(commands["nodes"])
    _add_compare(commands["compare"])
    commands["report"].add_argument("folder", type=Path, help="the study's folder")
    _add_model(commands["report"])
    _add_tolerance(commands["report"])
    return parser.parse_args(arguments)


def _add_case(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("case", nargs="+", metavar="CASE", help="a case or a deck; or, after --, any other form")
    add(
        "--project", type=_counts, default=PROJECTED_RANKS, metavar="64,1024", help="ranks to model"
    )


def _add_suite(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--size", choices=list(SIZES), default="small", help="default: small")
    add("--weak", action="store_true", help="the size is that for each rank, or for each node")
    add("--cases", type=_words, metavar="A,B", help="these, in place of the size's usual ones")
    _add_runs(parser, "suite-<size>")
    _add_sweeps(parser)


def _add_nodes(parser: argparse.ArgumentParser) -> None:
    _add_runs(parser, "nodes-<date and time>")
    _add_tolerance(parser)
    parser.set_defaults(warmups=0, sweep=[], env=[])


def _add_tolerance(parser: argparse.ArgumentParser) -> None:
    help_ = "for nodes: flag a rank that is so much slower than the median (default: 20)"
    parser.add_argument("--tolerance", type=_percentage, default=0.2, metavar="PERCENT", help=help_)


def _add_compare(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("base", type=Path, metavar="A", help="the folder of a suite, a study or a run")
    add("others", nargs="+", type=Path, metavar="B", help="each is compared with A")
    add("--threshold", type=_percentage, metavar="PERCENT", help="status 3 if so much slower")
    add(
        "--output",
        type=Path,
        default=Path("out/compare"),
        metavar="DIR",
        help="default: out/compare",
    )


def _add_runs(parser: argparse.ArgumentParser, usual_folder: str) -> None:
    axis = parser.add_mutually_exclusive_group(required=True).add_argument
    axis("--ranks", type=_counts, default=[], metavar="1,2,4", help="the rank counts")
    axis("--nodes", type=_counts, default=[], metavar="1,2,4", help="needs --ranks-per-node")
    add = parser.add_argument
    add("--repeats", type=_count(1), default=3, metavar="N", help="timed runs (default: 3)")
    add("--warmups", type=_count(0), default=1, metavar="N", help="runs before them")
    add("--set", action="append", default=[], metavar="KEY=VALUE", help="replace a key of the case")
    add("--output", type=Path, metavar="DIR", help=f"default: out/{usual_folder}")
    add("--retry-failed", action="store_true", help="when continuing, repeat failed runs too")

    add = parser.add_argument_group("starting the runs").add_argument
    add("--miniapp", metavar="PATH", help="the program")
    add("--launcher", type=shlex.split, metavar="COMMAND", help="default: mpirun, or srun")
    add("--ranks-per-node", type=_counts, default=[], metavar="N,M", help="try each")
    add("--threads", type=_counts, default=[], metavar="N,M", help="of a rank; try each")
    add("--timeout", type=_positive, metavar="SECONDS", help="a longer run is ended, and fails")
    add("--slurm", action="store_true", help="submit a job for each rank count")
    add("--sbatch", action="append", default=[], metavar="OPTION", help="as --sbatch=--time=10")
    add("--no-wait", action="store_true", help="end once the jobs are submitted")


def _add_sweeps(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("trying every combination of values").add_argument
    add("--sweep", action="append", default=[], type=_sweep, metavar="KEY=A,B", help="of a key")
    add(
        "--env",
        action="append",
        default=[],
        type=_variable,
        metavar="NAME=A,B",
        help="of a variable",
    )


def _add_probes(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("measuring the machine with the bandwidth plug-in").add_argument
    add("--no-probes", action="store_true", help="leave it out")
    add("--probes", type=Path, metavar="DIR", help="keep its runs here, for several studies")
    add("--probe-set", action="append", default=[], metavar="KEY=VALUE", help="replace a key of it")


def _add_model(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group(
        "the model, and its network if not the measured one"
    ).add_argument
    add("--fit-up-to", type=_count(2), metavar="RANKS", help="keep larger runs for a test of it")
    add("--fastest", action="store_true", help="model the fastest repeats, on a shared machine")
    add("--latency", type=_positive, metavar="SECONDS", help="for one message")
    add("--bandwidth", type=_positive, metavar="GB/S", help="that one rank can send")
    add("--allreduce-latency", type=_positive, metavar="SECONDS", help="for a doubling of ranks")


def _count(least: int) -> Callable[[str], int]:
    def convert(text: str) -> int:
        if not text.strip().isdecimal() or int(text) < least:
            raise argparse.ArgumentTypeError(f"'{text}' is not a whole number from {least} up")
        return int(text)

    return convert


def _counts(text: str) -> list[int]:
    return sorted({_count(1)(word) for word in text.split(",")})


def _words(text: str) -> list[str]:
    return list(dict.fromkeys(word.strip() for word in text.split(",")))


def _positive(text: str) -> float:
    try:
        if 0 < (value := float(text)) < math.inf:
            return value
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"'{text}' is not a positive number, such as 2.5 or 1e-6")


def _percentage(text: str) -> float:
    """Returns a fraction."""
    try:
        if 0 <= (value := float(text.strip().removesuffix("%"))) < 100:
            return value / 100
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"'{text}' is not a percentage below 100, such as 5 or 2.5")


def _sweep(text: str) -> tuple[str, list[str]]:
    key, _, listed = text.partition("=")
    # A comma inside brackets belongs to a list.
    values = [value.strip() for value in re.split(r",(?![^\[]*\])", listed)]
    if not all(values):
        raise argparse.ArgumentTypeError(f"'{text}' is not of the form KEY=A,B")
    return key.strip(), list(dict.fromkeys(values))


def _variable(text: str) -> tuple[str, list[str]]:
    name, values = _sweep(text)
    if not re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII):
        raise argparse.ArgumentTypeError(f"'{name}' is not the name of an environment variable")
    # Brackets only keep a value's commas together.
    return name, [re.sub(r"^\[(.*)\]$", r"\1", value) for value in values]
