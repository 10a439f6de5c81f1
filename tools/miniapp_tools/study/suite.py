"""miniapp-study suite: a study of each standard case, and a table of their figures of merit."""

import json
from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from ..errors import CHECK_FAILED, InputError
from ..summary import FORMAT, require_known_format
from . import scaling
from .catalogue import PROBE, SIZES, Size, case_files
from .conduct import check, conduct, define
from .definition import FILE_NAME, SUITE_FILE_NAME, Study
from .files import publish
from .launch import Launcher
from .machine import Given
from .report.page import Content, Html, duration, link, percent, table, tag, write_page
from .report.provenance import missing_runs, provenance
from .report.table import Row, print_table, write_csv
from .series import Point, Series


def run(wanted: Namespace) -> Path | None:
    """Returns the suite's folder, once its runs are over."""
    _refuse_other_problems([*(text.partition("=")[0] for text in wanted.set), *dict(wanted.sweep)])
    folder = (
        wanted.output or Path("out") / f"suite-{wanted.size}{'-weak' * wanted.weak}"
    ).resolve()
    definition = {"format": FORMAT, "size": wanted.size, "weak": wanted.weak}
    earlier = _load(folder) if (folder / SUITE_FILE_NAME).exists() else definition | {"cases": []}
    if earlier | definition != earlier or (folder / FILE_NAME).exists():
        raise InputError(f"{folder} holds a study of another size or kind; give another --output")
    launcher, size, studies = Launcher.of(wanted), SIZES[wanted.size], []
    for name, file in _chosen(wanted.cases, size).items():
        kind: Literal["weak", "strong"] = "weak" if wanted.weak and name != PROBE else "strong"
        study = define(wanted, kind, name, folder / name)
        study = replace(study, enlargement=size.enlargement(name))
        try:
            studies.append(check(study, launcher.program, [str(file)], wanted.set))
        except InputError as error:
            raise InputError(
                f"{error}\nTo leave {name} out, name the others with --cases."
            ) from None
    names = list(dict.fromkeys([*earlier["cases"], *(each.study.name for each in studies)]))
    publish(
        folder / SUITE_FILE_NAME,
        (json.dumps(definition | {"cases": names}, indent=2) + "\n").encode(),
    )
    return folder if conduct(studies, launcher, wanted) else None


def _refuse_other_problems(keys: list[str]) -> None:
    for key in keys:
        if not key.strip().startswith("parallel.") or "loopback" in key:
            raise InputError(
                f"the run rules do not allow {key} to change; only parallel.* may, without loopback"
            )


def _chosen(names: list[str] | None, size: Size) -> dict[str, Path]:
    files = case_files()
    for name in names or []:
        if name not in files:
            raise InputError(f"the suite has no case '{name}'; it has {', '.join(files)}")
    return {name: files[name] for name in names or size.usual_cases()}


def _load(folder: Path) -> dict[str, Any]:
    path = folder / SUITE_FILE_NAME
    try:
        content = json.loads(path.read_bytes())
        require_known_format(path, content["format"])
        return {key: content[key] for key in ("format", "size", "weak", "cases")}
    except (ValueError, LookupError, TypeError) as error:
        raise InputError(f"{path} is damaged: {error!r}") from error


def studies_in(folder: Path) -> list[Study]:
    """A case that was refused has none."""
    names = [name for name in _load(folder)["cases"] if (folder / name / FILE_NAME).exists()]
    if not names:
        raise InputError(f"{folder} holds no case of its suite")
    return [Study.load(folder / name) for name in names]


def report(folder: Path) -> int:
    studies = studies_in(folder)
    results = [
        (study, series) for study in studies for series in scaling.write_files(study, Given())
    ]
    points = [(study, series, point) for study, series in results for point in series.points]
    write_csv(folder / "suite.csv", [_csv_row(*each) for each in points])
    rows = [_shown_row(*each) for each in points]
    head = ["case", "ranks", "size", "loop", "figure of merit", "spread", "efficiency"]
    outcomes = [outcome for _, series in results for outcome in series.outcomes]
    linked: list[list[Content]] = [
        [link(f"{study.name}/report.html", row[0]), *row[1:]]
        for (study, _, _), row in zip(points, rows, strict=True)
    ]
    body: list[Html] = [
        *missing_runs(folder, outcomes),
        tag("h2", "Figures of merit"),
        tag(
            "p",
            "Each is that of the median run, and more is better. A case with"
            " a wrong answer in any of its runs has none.",
        ),
        table(head, linked),
        *provenance(studies[-1].command, (run.summary for run in outcomes if run.summary)),
    ]
    definition = _load(folder)
    title = f"The standard suite, {definition['size']}" + " and weak" * definition["weak"]
    write_page(folder / "report.html", title, body)
    print_table(head, rows)
    print(folder / "suite.csv", folder / "report.html", sep="\n")
    status = scaling.status_of([series for _, series in results])
    return CHECK_FAILED if any(outcome.is_wrong for outcome in outcomes) else status


def _shown_row(study: Study, series: Series, point: Point) -> list[str]:
    start = [", ".join(filter(None, [study.name, series.variant.label])), str(point.ranks)]
    if not (figure := point.figure):
        return [
            *start,
            "–",
            "–",
            "none: wrong answer" if point.is_wrong else "none: no result",
            "–",
            "–",
        ]
    run, is_probe = point.median, study.name == PROBE
    return [
        *start,
        "–" if is_probe else run.size,
        duration(run.loop_seconds),
        f"{figure.value:.4g} {figure.unit}",
        percent(point.figure_spread) if len(point.runs) > 1 else "–",
        percent(_efficiency(series, point)),
    ]


def _efficiency(series: Series, point: Point) -> float:
    """The figure for each rank, over that on the fewest ranks."""
    per_rank = {each.ranks: each.figure.value / each.ranks for each in series.points if each.figure}
    return per_rank[point.ranks] / per_rank[min(per_rank)]


def _csv_row(study: Study, series: Series, point: Point) -> Row:
    row: Row = {"case": study.name, **dict(series.variant.keys), "ranks": point.ranks}
    if not (figure := point.figure):
        return row | {"figure_of_merit": None}
    return row | {
        "figure_of_merit": figure.value,
        "unit": figure.unit,
        "spread": point.figure_spread,
        "efficiency": _efficiency(series, point),
        "runs": len(point.runs),
        "nodes": point.median.nodes,
        "size": point.median.size,
        "loop_seconds": point.median.loop_seconds,
    }
