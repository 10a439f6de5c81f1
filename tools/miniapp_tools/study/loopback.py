"""Plans runs of one rank in loopback, each on the share that a rank of a larger job would have.

The program's dry run gives the real partition. The loopback run then gives the kernels' rate at
that size, and counts the messages and bytes on the real halo routes.
"""

import json
import math
import re
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path

from ..errors import InputError
from .cases import ask, value_in
from .definition import Study, Variant
from .files import publish

PROJECTED_RANKS = [2, 4, 8, 16, 32, 64, 256, 1024, 4096, 10_000]
FILE_NAME = "loopback.json"


@dataclass(frozen=True)
class Share:
    """The largest subdomain of a job."""

    ranks: int
    cells: list[int]
    name: str
    """Of its run, which jobs with the same share have in common."""
    arguments: list[str]

    def folder(self, case: Path, repeat: int) -> Path:
        return case.parent / "loopback" / self.name / str(repeat)


@dataclass(frozen=True)
class Layout:
    cells: list[int]
    split: list[int]
    largest_box: list[int]


def plan_shares(study: Study, variant: Variant, program: Path, projected: Iterable[int]) -> None:
    case, measured = study.case_file(variant), study.rank_counts(variant)
    # The loopback run's keys are as old as this one.
    if not value_in(case, "measure.kernels"):
        return
    unit = study.ranks_in_unit(variant)
    beyond = {math.ceil(ranks / unit) * unit for ranks in projected if ranks > measured[-1]}
    whole, shares = _lay_out(program, [str(case)], measured[0]), []
    for ranks in sorted({*measured, *beyond} - {1}):
        try:
            layout = _lay_out(program, [str(case), *study.enlarging(variant, ranks)], ranks)
        except InputError:
            # The case fixes its split, or has outgrown one of the program's limits.
            continue
        if all(parts <= cells for parts, cells in zip(layout.split, layout.cells, strict=True)):
            shares.append(_share(case, ranks, layout, whole, study.kind == "weak"))
    publish(case.with_name(FILE_NAME), json.dumps(list(map(asdict, shares)), indent=2).encode())


def read_shares(case: Path) -> list[Share]:
    path = case.with_name(FILE_NAME)
    try:
        return [Share(**each) for each in json.loads(path.read_bytes())] if path.exists() else []
    except (ValueError, TypeError) as error:
        raise InputError(f"{path} is damaged: {error}") from error


def _lay_out(program: Path, arguments: list[str], ranks: int) -> Layout:
    text = ask(program, [*arguments, "--dry-run", "--ranks", str(ranks)]).decode(errors="replace")
    found = re.search(r"^  size +(.+)\n  split +(.+) ranks, each with at most (.+)$", text, re.M)
    if not found:
        raise InputError(f"the program's dry run shows no split:\n{text}")
    return Layout(*([int(word) for word in axes.split("×")] for axes in found.groups()))


def _share(case: Path, ranks: int, layout: Layout, whole: Layout, is_weak: bool) -> Share:
    # Among subdomains that keep their size, a middle rank's routes are the same from three on.
    split = [min(parts, 3) for parts in layout.split] if is_weak else layout.split
    keys = ["parallel.loopback=true", f"parallel.loopback_split={split}"]
    keys += _resized(case, whole.cells, layout.largest_box)
    if value_in(case, "parallel.ranks"):
        keys.append(f"parallel.ranks={[1] * len(split)}")
    name = "_of_".join("x".join(map(str, axes)) for axes in (layout.largest_box, split))
    return Share(ranks, layout.largest_box, name, [word for key in keys for word in ("--set", key)])


def _resized(case: Path, whole: list[int], box: list[int]) -> list[str]:
    """The keys that give the case the box's size. With none, the whole case stands in for it."""
    if box == whole:
        return []
    if written := value_in(case, "mesh.cells"):
        # The key may count a boundary that is no part of the split.
        sides = zip(json.loads(written), whole, box, strict=True)
        copies = [f"mesh.copies={[1] * len(box)}"] if value_in(case, "mesh.copies") else []
        return [f"mesh.cells={[side - inner + part for side, inner, part in sides]}", *copies]
    if value_in(case, "grid.thin"):
        return [f"grid.nodes={box}"]
    if repeat := value_in(case, "rays.repeat"):
        return [f"rays.repeat={math.ceil(int(repeat) * math.prod(box) / math.prod(whole))}"]
    return []
