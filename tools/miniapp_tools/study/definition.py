"""What a study consists of, and where its files lie."""

import itertools
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Literal
from urllib.parse import quote

from ..errors import InputError
from ..summary import FORMAT, require_known_format
from .files import publish

FILE_NAME = "study.json"
# It marks a folder that holds a study for each case of the suite.
SUITE_FILE_NAME = "suite.json"
# These are swept like keys of the case, but say how a run is started.
THREADS = "threads-per-rank"
RANKS_PER_NODE = "ranks-per-node"
VARIABLE = "env-"


def is_of_launch(key: str) -> bool:
    return key in (THREADS, RANKS_PER_NODE) or key.startswith(VARIABLE)


@dataclass(frozen=True)
class Variant:
    """One value for each swept key."""

    keys: tuple[tuple[str, str], ...] = ()

    @property
    def of_launch(self) -> "Variant":
        """Without the keys of the case."""
        return Variant(tuple(pair for pair in self.keys if is_of_launch(pair[0])))

    @property
    def assignments(self) -> list[str]:
        """Of the case's keys."""
        return [f"{key}={value}" for key, value in self.keys if not is_of_launch(key)]

    @property
    def environment(self) -> list[str]:
        threads = [f"OMP_NUM_THREADS={count}"] if (count := self.count(THREADS)) else []
        named = [f"{key}={value}" for key, value in self.keys if key.startswith(VARIABLE)]
        return threads + [text.removeprefix(VARIABLE) for text in named]

    def count(self, key: str) -> int | None:
        return next((int(value) for name, value in self.keys if name == key), None)

    @property
    def label(self) -> str:
        return ", ".join(f"{key.removeprefix(VARIABLE)}={value}" for key, value in self.keys)

    @property
    def folder_name(self) -> str:
        return "+".join(quote("=".join(pair), safe="=") for pair in self.keys) or "case"


@dataclass(frozen=True)
class Study:
    folder: Path
    kind: Literal["strong", "weak", "nodes"]
    name: str
    ranks: list[int]
    repeats: int
    warmups: int
    command: str
    sweeps: dict[str, list[str]] = field(default_factory=dict)
    # Where the bandwidth plug-in's runs lie, relative to the study's folder.
    probes: str | None = None
    # If there are any, these take the place of the rank counts.
    nodes: list[int] = field(default_factory=list)
    ranks_per_node: int | None = None
    # Every run enlarges the case by this factor, besides that of weak scaling.
    enlargement: int = 1

    @property
    def axis(self) -> str:
        return "nodes" if self.nodes else "ranks"

    def ranks_on_node(self, variant: Variant) -> int | None:
        return variant.count(RANKS_PER_NODE) or self.ranks_per_node

    def ranks_in_unit(self, variant: Variant) -> int:
        """The ranks that one step along the axis adds."""
        return (self.ranks_on_node(variant) or 1) if self.nodes else 1

    def rank_counts(self, variant: Variant) -> list[int]:
        return [count * self.ranks_in_unit(variant) for count in self.nodes or self.ranks]

    def enlarging(self, variant: Variant, ranks: int) -> list[str]:
        """The program's option that gives the case its size on so many ranks."""
        if self.kind != "weak":
            return ["--enlarge", str(self.enlargement)] if self.enlargement > 1 else []
        return ["--enlarge", str(self.enlargement * max(ranks // self.ranks_in_unit(variant), 1))]

    @property
    def variants(self) -> list[Variant]:
        return [
            Variant(tuple(zip(self.sweeps, values, strict=True)))
            for values in itertools.product(*self.sweeps.values())
        ]

    @property
    def checklist(self) -> Path:
        """The checksums of the program and the input files, which each run checks first."""
        return self.folder / "checksums"

    def case_file(self, variant: Variant) -> Path:
        return self.folder / "runs" / variant.folder_name / "case.yaml"

    def point_folder(self, variant: Variant, ranks: int) -> Path:
        return self.case_file(variant).parent / f"{ranks}_ranks"

    def run_folders(self, variant: Variant, ranks: int) -> list[Path]:
        return [self.point_folder(variant, ranks) / str(k + 1) for k in range(self.repeats)]

    def warmup_folder(self, variant: Variant, ranks: int) -> Path:
        return self.point_folder(variant, ranks) / "warmup"

    @property
    def probe_case_file(self) -> Path | None:
        return None if self.probes is None else self.folder / self.probes / "case.yaml"

    def probe_folder(self, variant: Variant, ranks: int) -> Path | None:
        """Variants that are started in the same way share their probes."""
        launch = variant.of_launch.folder_name if variant.of_launch.keys else ""
        return self.probe_case_file and self.probe_case_file.parent / launch / f"{ranks}_ranks"

    def save(self) -> None:
        content = {"format": FORMAT} | asdict(self)
        del content["folder"]
        publish(self.folder / FILE_NAME, (json.dumps(content, indent=2) + "\n").encode())

    @classmethod
    def load(cls, folder: Path) -> "Study":
        path = folder / FILE_NAME
        try:
            content = json.loads(path.read_bytes())
            require_known_format(path, content.pop("format"))
            return cls(folder=folder, **content)
        except (OSError, ValueError, LookupError, TypeError) as error:
            raise InputError(f"{folder} holds no study: {error}") from error
