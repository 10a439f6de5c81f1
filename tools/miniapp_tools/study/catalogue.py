"""The standard suite's cases and sizes. ReFrame reads them too, so this needs no other package."""

from dataclasses import dataclass
from pathlib import Path

# TeaLeaf's own benchmarks are run at their published size.
PUBLISHED = "tealeaf-bm"
# Each rank probes its own hardware, so this case grows with the job by itself.
PROBE = "triad"


def case_files() -> dict[str, Path]:
    """They lie beside the folder that holds the package, in the source tree and once installed."""
    folder = Path(__file__).resolve().parents[3] / "suite"
    return {path.stem: path for path in sorted(folder.glob("*.yaml"))}


@dataclass(frozen=True)
class Size:
    factor: int
    published: str
    """TeaLeaf's own benchmark that suits such a machine."""

    def usual_cases(self) -> list[str]:
        return [
            name
            for name in case_files()
            if name == self.published or not name.startswith(PUBLISHED)
        ]

    def enlargement(self, case: str) -> int:
        return 1 if case.startswith((PUBLISHED, PROBE)) else self.factor


SIZES = {
    "tiny": Size(1, "tealeaf-bm1"),
    "small": Size(16, "tealeaf-bm3"),
    "medium": Size(256, "tealeaf-bm5"),
    "large": Size(4096, "tealeaf-bm6"),
    "huge": Size(262_144, "tealeaf-bm6"),
}
