"""What the benchmarks share: options, runs of our program and of a peer's, and tables."""

import argparse
import json
import shlex
import statistics
import subprocess
import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

EXAMPLES = Path(__file__).resolve().parents[1] / "examples"

Summary = dict[str, Any]
Argument = str | int | float | Path


def options(description: str | None) -> argparse.ArgumentParser:
    """The options of every benchmark; each adds its peers' binaries."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("miniapp", type=absolute, help="our program")
    parser.add_argument("--mpiexec", type=shlex.split, default=["mpiexec"], help="the launcher")
    parser.add_argument("--ranks", type=int, default=1, help="for both sides")
    parser.add_argument("--repeats", type=int, default=3, help="runs of which the median counts")
    return parser


def absolute(path: str) -> Path:
    return Path(path).resolve()


def output_of(command: Sequence[Argument], folder: Path | str | None = None) -> str:
    """Standard output of a command that has to succeed."""
    words = [str(word) for word in command]
    done = subprocess.run(words, cwd=folder, capture_output=True, errors="replace", check=False)
    if done.returncode != 0:
        raise SystemExit(f"{shlex.join(words)} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


@dataclass
class Bench:
    miniapp: Path
    mpiexec: list[str]
    ranks: int
    repeats: int

    @classmethod
    def of(cls, parsed: argparse.Namespace) -> "Bench":
        return cls(parsed.miniapp, parsed.mpiexec, parsed.ranks, parsed.repeats)

    def on_gpu(self) -> bool:
        versions = output_of([self.miniapp, "--version"])
        return "(Cuda)" in versions or "(HIP)" in versions

    def launcher(self) -> list[str]:
        return [*self.mpiexec, "-n", str(self.ranks)]

    def run(self, *arguments: Argument, keys: Mapping[str, object] | None = None) -> Summary:
        """Runs our program in a temporary folder, and returns its summary."""
        settings = [
            f"--set={key}={value if isinstance(value, str) else json.dumps(value)}"
            for key, value in (keys or {}).items()
        ]
        with tempfile.TemporaryDirectory() as folder:
            output_of([*self.launcher(), self.miniapp, *arguments, *settings, "--output=."], folder)
            return self.read(Path(folder))

    def read(self, folder: Path) -> Summary:
        summary: Summary = json.loads((folder / "summary.json").read_text())
        return summary

    def median(self, measure: Callable[[], float]) -> float:
        return statistics.median(measure() for _ in range(self.repeats))

    def median_run(self, *arguments: Argument, keys: Mapping[str, object] | None = None) -> Summary:
        """The run with the median time in its step loop."""
        runs = [self.run(*arguments, keys=keys) for _ in range(self.repeats)]
        return sorted(runs, key=lambda run: float(run["seconds"]["loop"]))[len(runs) // 2]


def print_header(*titles: str) -> None:
    print()
    print_row(*titles)
    print("|" + "---|" * len(titles))


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
