"""The command line of miniapp-study."""

import argparse
import math
import re
import shlex
from collections.abc import Callable, Sequence
from pathlib import Path

KINDS = {
    "strong": "run the same case on more and more ranks",
    "weak": "take the case as one rank's share, and enlarge it with the ranks",
}


def parse(arguments: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="miniapp-study",
        description="Runs a scaling study, and writes study.csv and report.html.",
        epilog="To continue a study, repeat its command.",
    )
    commands = parser.add_subparsers(dest="kind", required=True)
    for kind, purpose in KINDS.items():
        command = commands.add_parser(kind, help=purpose, description=purpose)
        _add_runs(command)
        _add_launching(command)
        _add_probes(command)
        _add_network(command)
    report = commands.add_parser("report", help="write the CSV and the report again")
    report.add_argument("folder", type=Path, help="the study's folder")
    _add_network(report)
    return parser.parse_args(arguments)


def _add_runs(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("case", nargs="+", metavar="CASE", help="a case or a deck; or, after --, any other form")
    add("--ranks", required=True, type=_rank_counts, metavar="1,2,4", help="the rank counts")
    add("--repeats", type=_count(1), default=3, metavar="N", help="timed runs (default: 3)")
    add("--warmups", type=_count(0), default=1, metavar="N", help="runs before them (default: 1)")
    add("--set", action="append", default=[], metavar="KEY=VALUE", help="replace a key of the case")
    add("--sweep", action="append", default=[], type=_sweep, metavar="KEY=A,B", help="try each")
    add("--output", type=Path, metavar="DIR", help="default: out/<case name>-<strong or weak>")
    add("--retry-failed", action="store_true", help="when continuing, repeat failed runs too")


def _add_launching(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("starting the runs").add_argument
    add("--miniapp", metavar="PATH", help="the program")
    add("--launcher", type=shlex.split, metavar="COMMAND", help="default: mpirun, or srun")
    add("--timeout", type=_positive, metavar="SECONDS", help="a longer run is ended, and fails")
    add("--slurm", action="store_true", help="submit a job for each rank count")
    add("--sbatch", action="append", default=[], metavar="OPTION", help="as --sbatch=--time=10")
    add("--ranks-per-node", type=_count(1), metavar="N", help="sets each job's number of nodes")
    add("--no-wait", action="store_true", help="end once the jobs are submitted")


def _add_probes(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("measuring the machine with the bandwidth plug-in").add_argument
    add("--no-probes", action="store_true", help="leave it out")
    add("--probes", type=Path, metavar="DIR", help="keep its runs here, for several studies")
    add("--probe-set", action="append", default=[], metavar="KEY=VALUE", help="replace a key of it")


def _add_network(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("the model's network, if not the measured one").add_argument
    add("--latency", type=_positive, metavar="SECONDS", help="for one message")
    add("--bandwidth", type=_positive, metavar="GB/S", help="that one rank can send")
    add("--allreduce-latency", type=_positive, metavar="SECONDS", help="for a doubling of ranks")


def _count(least: int) -> Callable[[str], int]:
    def convert(text: str) -> int:
        if not text.strip().isdecimal() or int(text) < least:
            raise argparse.ArgumentTypeError(f"'{text}' is not a whole number from {least} up")
        return int(text)

    return convert


def _rank_counts(text: str) -> list[int]:
    return sorted({_count(1)(word) for word in text.split(",")})


def _positive(text: str) -> float:
    try:
        if 0 < (value := float(text)) < math.inf:
            return value
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"'{text}' is not a positive number, such as 2.5 or 1e-6")


def _sweep(text: str) -> tuple[str, list[str]]:
    key, _, listed = text.partition("=")
    # A comma inside brackets belongs to a list.
    values = [value.strip() for value in re.split(r",(?![^\[]*\])", listed)]
    if not all(values):
        raise argparse.ArgumentTypeError(f"'{text}' is not of the form KEY=A,B")
    return key.strip(), list(dict.fromkeys(values))
