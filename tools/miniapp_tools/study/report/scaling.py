"""Writes the report of a scaling study, which needs no other file."""

from collections.abc import Iterator
from pathlib import Path

from ..definition import Study
from ..machine import Given
from ..series import Point, Series
from . import charts, hardware
from .page import Content, Html, duration, heading, per, percent, picture, table, tag, write_page
from .projection import projections
from .provenance import missing_runs, provenance

STRONG = "The same problem on every rank count. Speed-up is that of the time in the loop."
WEAK = (
    "The problem grows with the ranks. Scaled speed-up counts the cells updated in a second, so"
    " a larger problem is not blamed for needing more iterations or steps."
)
SPLIT = (
    "Shares of the loop and the output, averaged over the ranks. Halo and all-reduce include"
    " waiting for slower ranks. Imbalance is by how much the busiest rank computes longer than the"
    " mean. Memory traffic counts each field of a kernel once; it can pass the triad when the"
    " subdomains fit in cache."
)


def write_report(path: Path, study: Study, all_series: list[Series], given: Given) -> None:
    outcomes = [run for series in all_series for run in series.outcomes]
    probes = [run for series in all_series for run in series.machine.probes]
    body = list(missing_runs(study.folder, outcomes + probes))
    if measured := [series for series in all_series if series.measured]:
        body += [*_scaling(study, measured), *_where_time_goes(measured)]
        body += [*hardware.kernels(measured), *hardware.roofline(measured)]
        body += [*hardware.energy(measured), *projections(study, measured, given)]
    body += provenance(study.command, (run.summary for run in outcomes if run.summary))
    for series in all_series:
        case = study.case_file(series.variant).read_text("utf-8", "replace")
        title = ": ".join(filter(None, ["The complete case", series.variant.label]))
        body.append(tag("details", tag("summary", title), tag("pre", case)))
    write_page(path, f"{study.kind.capitalize()} scaling of {study.name}", body)


def _scaling(study: Study, all_series: list[Series]) -> Iterator[Html]:
    yield tag("h2", "Speed-up and efficiency")
    yield tag(
        "p",
        WEAK if study.kind == "weak" else STRONG,
        f" Each point is the median of {study.repeats} run(s) after {study.warmups} warm-up(s);"
        " bars reach from the slowest run to the fastest.",
    )
    yield picture(charts.scaling(all_series), "Time, speed-up and efficiency against ranks")
    for series in all_series:
        yield from heading(series.variant.label)
        rows = [_scaling_row(series, point, all_series[0]) for point in series.points]
        head = list(max(rows, key=len).keys())
        yield table(head, ([row.get(name, "") for name in head] for row in rows))


def _scaling_row(series: Series, point: Point, first: Series) -> dict[str, Content]:
    count = f"{len(point.runs)} of {len(point.outcomes)}"
    is_whole = len(point.runs) == len(point.outcomes)
    row: dict[str, Content] = {
        series.axis: str(point.position),
        "ranks": str(point.ranks),
        "runs": count if is_whole else tag("span", count, style="failed"),
    }
    if not point.runs:
        return row
    run = point.median
    row["size"] = run.size
    row["loop"] = duration(run.loop_seconds)
    row["spread"] = percent(point.spread)
    if point.figure:
        row[point.figure.unit] = f"{point.figure.value:.4g}"
    if run.unit != "run":
        row[f"{run.unit}s"] = f"{run.units:,}"
        row[f"time {per(run.unit)}"] = duration(run.seconds_per_unit)
    row["speed-up"] = f"{series.speed_up(run):.2f}"
    row["efficiency"] = percent(series.efficiency(run))
    for other in first.measured if series is not first else []:
        if other.position == point.position:
            row["gain on the first"] = f"{other.median.loop_seconds / run.loop_seconds:.2f} ×"
    return row


def _where_time_goes(all_series: list[Series]) -> Iterator[Html]:
    yield tag("h2", "Where the time goes")
    yield tag("p", SPLIT)
    yield picture(charts.time_split(all_series), "Shares of compute, halo, all-reduce and I/O")
    yield picture(charts.balance_and_bandwidth(all_series), "Imbalance and GB/s")
    for series in all_series:
        yield from heading(series.variant.label)
        rows = []
        for run in (point.median for point in series.measured):
            triad = series.machine.triad.get(run.ranks)
            rows.append(
                [
                    str(run.ranks),
                    *(duration(phase(run)) for phase in charts.PHASES.values()),
                    percent(run.imbalance),
                    f"{run.gb_per_s:.1f}" if run.gb_per_s else "–",
                    percent(run.gb_per_s / triad) if triad and run.gb_per_s else "–",
                    run.straggler or "–",
                ]
            )
        yield table(
            ["ranks", *charts.PHASES, "imbalance", "GB/s", "of the triad", "slow rank"], rows
        )
