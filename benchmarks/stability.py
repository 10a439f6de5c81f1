#!/usr/bin/env python3
"""Runs a week of tsunami, with rotation, on random coastal regions of ETOPO5, at the default step
and at the longest that is accepted. The status is 1 if the waves grow in any run."""

import argparse
import json
import random
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import h5py  # type: ignore[import-untyped]
import numpy as np

DAYS = 7
NODES_PER_DEGREE = 12
# Open sea is the easy case: it takes a shelf to trap a wave.
LAND_SHARES = (0.05, 0.8)

Case = dict[str, Any]


@dataclass
class Outcome:
    step: float
    error: str = ""
    # The conserved energy at the end, over the source's.
    energy_left: float = float("nan")
    # The potential energy of each day's snapshot, over the first's: a measure of our own.
    highest_potential: float = float("nan")

    @property
    def grows(self) -> bool:
        return not (self.energy_left <= 1.001 and self.highest_potential <= 1.001)

    def __str__(self) -> str:
        if self.error:
            return f"{self.step:7.2f} s: {self.error}"
        return f"{self.step:7.2f} s: {self.energy_left:8.2e} left, {self.highest_potential:8.2e}"


def random_case(draw: random.Random, etopo5: Path) -> Case:
    """A region of 48 to 160 nodes on a side, at 5′, 10′ or 20′, with an earthquake in it."""
    thin = draw.choice([1, 2, 4])
    width, height = (draw.randint(48, 160) * thin / NODES_PER_DEGREE for _ in range(2))
    west, south = draw.uniform(-180, 180), draw.uniform(-70, 70 - height)
    epicentre = [west + width * draw.uniform(0.2, 0.8), south + height * draw.uniform(0.2, 0.8)]
    fault = {
        "location": [*epicentre, 10],
        "refpos": "mt",
        "strike": draw.uniform(0, 360),
        "dip": draw.uniform(10, 30),
        "rake": 90,
        "mw": draw.uniform(7.5, 9),
    }
    return {
        "physics": "easywave",
        "grid": {
            "file": str(etopo5),
            "longitudes": [west, west + width],
            "latitudes": [south, south + height],
            "thin": thin,
        },
        "source": {"faults": [fault]},
        "model": {"coriolis": True},
        "time": {"minutes": DAYS * 1440},
    }


def potential_energy(snapshot: Path) -> float:
    with h5py.File(snapshot) as fields:
        area = np.cos(np.radians(fields["lat"][...]))[:, None]
        return float((area * fields["ssh"][...].astype(float) ** 2).sum())


@dataclass
class Region:
    """Has a folder of its own, in which each run replaces the last."""

    command: list[str]
    folder: Path

    def run(self, case: Case, *settings: str) -> subprocess.CompletedProcess[str]:
        (self.folder / "case.yaml").write_text(json.dumps(case))
        options = [word for setting in settings for word in ("--set", setting)]
        words = [*self.command, "case.yaml", "--output", "out", "--overwrite", *options]
        return subprocess.run(words, cwd=self.folder, capture_output=True, text=True, check=False)

    def result(self, name: str) -> float:
        return float(json.loads((self.folder / "out/summary.json").read_text())["results"][name])

    def suits(self, case: Case) -> bool:
        """Whether it has a coast, and its earthquake moves the sea."""
        probe = self.run(case, "time.minutes=0")
        if re.search("is on land|has no sea", probe.stderr):
            return False
        if probe.returncode != 0:
            raise SystemExit(probe.stderr)
        with h5py.File(self.folder / "out/result.h5") as fields:
            return bool(LAND_SHARES[0] <= np.isnan(fields["depth"][...]).mean() <= LAND_SHARES[1])

    def longest_step(self, case: Case) -> float:
        refusal = self.run(case, "time.step=1e6").stderr
        # The message rounds the limit to four digits.
        return 0.9994 * float(refusal.split("must be below ")[1].split()[0])

    def week(self, case: Case, step: float) -> Outcome:
        done = self.run(case, f"time.step={step}", f"output.every={int(86400 / step)}")
        if done.returncode != 0:
            return Outcome(step, done.stderr.strip().splitlines()[-1])
        first, *later = map(potential_energy, sorted(self.folder.glob("out/snapshot_*.h5")))
        return Outcome(step, "", self.result("energy_left"), max(later) / first)


def survey(number: int, options: argparse.Namespace) -> list[Outcome]:
    draw = random.Random(f"{options.seed} {number}")
    command = [*options.launcher, str(options.miniapp.resolve())]
    with tempfile.TemporaryDirectory() as folder:
        region = Region(command, Path(folder))
        while not region.suits(case := random_case(draw, options.etopo5.resolve())):
            pass
        case["model"]["edge"] = options.edge
        steps = [region.result("time_step"), region.longest_step(case)]
        outcomes = [region.week(case, step) for step in steps]
    place = "{:7.1f} to {:6.1f} E, {:5.1f} to {:5.1f} N".format(
        *case["grid"]["longitudes"], *case["grid"]["latitudes"]
    )
    print(f"{number:3} {place} |", " |".join(map(str, outcomes)), flush=True)
    if any(outcome.grows for outcome in outcomes):
        print(f"    grows: {json.dumps(case)}", flush=True)
    return outcomes


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("miniapp", type=Path, help="our program")
    parser.add_argument("etopo5", type=Path, help="etopo5.cdf, as in Debian's ferret-datasets")
    parser.add_argument("--regions", type=int, default=100, help="how many")
    parser.add_argument("--seed", type=int, default=2011, help="picks the regions")
    parser.add_argument("--edge", default="flather", help="the value of model.edge")
    parser.add_argument("--jobs", type=int, default=1, help="regions at a time")
    parser.add_argument("--launcher", type=shlex.split, default=[], help="such as 'mpiexec -n 1'")
    options = parser.parse_args()
    with ThreadPoolExecutor(options.jobs) as pool:
        regions = pool.map(lambda number: survey(number, options), range(options.regions))
        runs = [outcome for outcomes in regions for outcome in outcomes]
    bounded = [run for run in runs if not run.grows]
    print(f"{len(runs) - len(bounded)} of {len(runs)} runs grow")
    if bounded:
        left = [run.energy_left for run in bounded]
        print(f"energy left in the others: median {np.median(left):.2g}, at most {max(left):.6g}")
    return 0 if len(bounded) == len(runs) else 1


if __name__ == "__main__":
    sys.exit(main())
