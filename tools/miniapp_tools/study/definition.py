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


@dataclass(frozen=True)
class Variant:
    """One value for each swept key."""

    keys: tuple[tuple[str, str], ...] = ()

    @property
    def assignments(self) -> list[str]:
        return [f"{key}={value}" for key, value in self.keys]

    @property
    def label(self) -> str:
        return ", ".join(self.assignments)

    @property
    def folder_name(self) -> str:
        return "+".join(quote(text, safe="=") for text in self.assignments) or "case"


@dataclass(frozen=True)
class Study:
    folder: Path
    kind: Literal["strong", "weak"]
    name: str
    ranks: list[int]
    repeats: int
    warmups: int
    command: str
    sweeps: dict[str, list[str]] = field(default_factory=dict)
    # Where the bandwidth plug-in's runs lie, relative to the study's folder.
    probes: str | None = None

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

    @property
    def probe_case_file(self) -> Path | None:
        return None if self.probes is None else self.folder / self.probes / "case.yaml"

    def probe_folder(self, ranks: int) -> Path | None:
        return self.probe_case_file and self.probe_case_file.parent / f"{ranks}_ranks"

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
