"""miniapp-plot from start to end. What is drawn follows from the variables in the files."""

import argparse
import math
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from matplotlib.figure import Figure

from ..errors import InputError
from .animation import animate
from .files import DataFile, RunFiles, Variable, read_file, read_run
from .hazard import hazard_figures, is_scenario_set
from .histories import histories
from .inundation import inundation_figures, mapped_variables
from .labels import separate_labels
from .maps import field_maps
from .nests import point_names
from .observed import Record, read_records
from .rays import ray_figures
from .slices import Plane, require_planes, slice_maps
from .tsunami import ON_THE_MAP, tsunami_figures
from .view import View

DOTS_PER_INCH = 130


def main(arguments: Sequence[str]) -> int:
    wanted = _parse(arguments)
    run = read_run(wanted.folder)
    view = View.parse(wanted.region, wanted.range)
    view.require_fit(run.final)
    final = view.of(run.final)
    require_planes(final, wanted.slice)
    records = read_records(wanted.observed, point_names(final))
    moving = None if wanted.no_animation else _to_animate(run, wanted.animate, view)
    target = wanted.output or wanted.folder / "plots"
    target.mkdir(parents=True, exist_ok=True)
    for name, figure in _figures(final, wanted, records):
        separate_labels(figure)
        path = target / f"{name}.{wanted.format}"
        figure.savefig(path, dpi=DOTS_PER_INCH)
        print(path, flush=True)
    if moving:
        path = target / f"{moving.name}.gif"
        animate(moving, run.snapshots, path, wanted.slice, view)
        print(path)
    return 0


def _parse(arguments: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="miniapp-plot", description="Draws what fits a run.")
    add = parser.add_argument
    add("folder", type=Path, metavar="OUT_DIR", help="the run's output folder")
    add("--output", type=Path, metavar="DIR", help="for the pictures (default: OUT_DIR/plots)")
    add("--format", choices=["png", "svg", "pdf"], default="png", help="default: png")
    add(
        "--slice",
        type=Plane.parse,
        action="append",
        default=[],
        metavar="AXIS=VALUE",
        help="a plane through 3-D fields, such as z=1.5; repeat it for more (default: the middles)",
    )
    add(
        "--region",
        type=float,
        nargs=4,
        metavar=("WEST", "EAST", "SOUTH", "NORTH"),
        help="crop the maps to these degrees, or limits of x and y",
    )
    add(
        "--range",
        nargs=3,
        action="append",
        default=[],
        metavar=("FIELD", "LOW", "HIGH"),
        help="the values at the ends of a field's colours; repeat it for more fields",
    )
    add("--contours", type=float, metavar="MINUTES", help="between arrival times; 0 for none")
    add(
        "--observed",
        action="append",
        default=[],
        metavar="POINT=FILE",
        help="a record of seconds and metres to lay over a point's series; repeat it for more",
    )
    add = parser.add_mutually_exclusive_group().add_argument
    add("--animate", metavar="FIELD", help="the snapshots' field to animate (default: the first)")
    add("--no-animation", action="store_true", help="draw only still pictures")
    wanted = parser.parse_args(arguments)
    if wanted.contours is not None and not 0 <= wanted.contours < math.inf:
        parser.error("--contours needs a number of minutes from 0")
    return wanted


def _figures(
    file: DataFile, wanted: argparse.Namespace, records: Mapping[str, Record]
) -> Iterator[tuple[str, Figure]]:
    if is_scenario_set(file):
        yield from hazard_figures(file, wanted.contours)
        return
    yield from tsunami_figures(file, wanted.contours, records)
    yield from inundation_figures(file)
    yield from ray_figures(file)
    yield from field_maps(file, but={*ON_THE_MAP, *mapped_variables(file)})
    yield from slice_maps(file, wanted.slice)
    yield from histories(file)


def _to_animate(run: RunFiles, name: str | None, view: View) -> Variable | None:
    variables = view.of(read_file(run.snapshots[-1])).variables if len(run.snapshots) > 1 else {}
    fields = {key: each for key, each in variables.items() if each.lies_on_mesh or each.is_volume}
    if name is None:
        return next(iter(fields.values()), None)
    if not fields:
        raise InputError("an animation needs two snapshots or more; set output.every in the case")
    if name not in fields:
        raise InputError(f"the snapshots hold no field '{name}', only {', '.join(fields)}")
    return fields[name]
