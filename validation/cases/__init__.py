"""The cases, by name. Each takes a Lab and an empty figure, and yields its measures."""

from collections.abc import Callable, Iterator

from matplotlib.figure import Figure

from . import (
    conical_island,
    conservation,
    dam_break,
    monai,
    nested,
    okushiri,
    solitary_wave,
    thacker,
    tohoku,
)
from .lab import Lab, Measure

Case = Callable[[Lab, Figure], Iterator[Measure]]

ANALYTIC: dict[str, Case] = {
    "lake": conservation.lake_at_rest,
    "volume": conservation.volume,
    "thacker": thacker.bowl,
    "dam-break": dam_break.ritter_and_stoker,
    "nested-lake": nested.lake_at_rest,
    "nested-energy": nested.energy,
}
MEASURED: dict[str, Case] = {
    "bp1": solitary_wave.analytic,
    "bp4": solitary_wave.laboratory,
    "bp6": conical_island.run_up,
    "bp7": monai.valley,
    "bp9": okushiri.survey,
    "bp9-energy": okushiri.energy,
    "tohoku": tohoku.gauges,
}
