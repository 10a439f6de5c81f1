"""Draws the speed of every rank and link, with a row for each node."""

import re
from collections import defaultdict

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.ticker import MaxNLocator, PercentFormatter

from ...style import literal, new_figure
from ..outliers import Survey
from .charts import WIDTH

MOST_NAMES = 40
MOST_ROWS = 200

Cells = dict[str, dict[int, float]]


def heat_maps(survey: Survey) -> Figure:
    maps = {probe: _of_ranks(survey, probe) for probe in survey.ranks[0].rates}
    if survey.links:
        maps |= {probe: _of_links(survey, probe) for probe in ("latency", "bandwidth")}
    rows = max(map(len, maps.values()))
    figure = new_figure(WIDTH, len(maps) / 2 * (1.3 + 0.17 * min(rows, MOST_NAMES)))
    for number, (probe, cells) in enumerate(maps.items(), 1):
        axes = figure.add_subplot(len(maps) // 2, 2, number)
        image = _draw(axes, cells)
        axes.set(title=probe.capitalize(), xlabel="rank on the node" if number <= 2 else "round")
    figure.colorbar(
        image, ax=figure.axes, format=PercentFormatter(1), label="speed, over the median"
    )
    return figure


def _of_ranks(survey: Survey, probe: str) -> Cells:
    cells: Cells = defaultdict(dict)
    median = survey.median(probe)
    for rank in survey.ranks:
        cells[rank.host][len(cells[rank.host])] = rank.rates[probe] / median
    return cells


def _of_links(survey: Survey, probe: str) -> Cells:
    cells: Cells = defaultdict(dict)
    median = survey.median(probe)
    for link in survey.links:
        speed = median / (1e6 * link.latency) if probe == "latency" else link.gb_per_s / median
        for end in link.ends:
            cells[end][link.round] = speed
    return cells


def _draw(axes: Axes, cells: Cells) -> AxesImage:
    # Numbers are padded, so that node9 precedes node10.
    names = sorted(cells, key=lambda name: re.sub(r"\d+", lambda digits: digits[0].zfill(9), name))
    # Where nodes must share a row, it shows the slowest, which a thinned picture could lose.
    in_row = -(-len(names) // MOST_ROWS)
    speeds = np.full((-(-len(names) // in_row), 1 + max(map(max, cells.values()))), np.nan)
    for place, name in enumerate(names):
        for column, speed in cells[name].items():
            speeds[place // in_row, column] = np.fmin(speeds[place // in_row, column], speed)
    image = axes.imshow(
        speeds, cmap="cividis", vmin=0, vmax=1.2, aspect="auto", interpolation="none"
    )
    named = range(0, len(speeds), -(-len(speeds) // MOST_NAMES))
    axes.set_yticks(named, [literal(names[row * in_row]) for row in named], fontsize="small")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    return image
