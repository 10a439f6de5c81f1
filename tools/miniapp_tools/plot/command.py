"""miniapp-plot from start to end. What is drawn follows from the variables in the files."""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path

from matplotlib.figure import Figure

from ..errors import InputError
from .animation import animate
from .files import DataFile, RunFiles, Variable, read_file, read_run
from .histories import histories
from .inundation import inundation_figures, mapped_variables
from .maps import field_maps
from .rays import ray_figures
from .slices import Plane, require_planes, slice_maps
from .tsunami import ON_THE_MAP, tsunami_figures

DOTS_PER_INCH = 130


def main(arguments: Sequence[str]) -> int:
    wanted = _parse(arguments)
    run = read_run(wanted.folder)
    require_planes(run.final, wanted.slice)
    moving = None if wanted.no_animation else _to_animate(run, wanted.animate)
    target = wanted.output or wanted.folder / "plots"
    target.mkdir(parents=True, exist_ok=True)
    for name, figure in _figures(run.final, wanted.slice):
        path = target / f"{name}.{wanted.format}"
        figure.savefig(path, dpi=DOTS_PER_INCH)
        print(path, flush=True)
    if moving:
        path = target / f"{moving.name}.gif"
        animate(moving, run.snapshots, path, wanted.slice)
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
    add = parser.add_mutually_exclusive_group().add_argument
    add("--animate", metavar="FIELD", help="the snapshots' field to animate (default: the first)")
    add("--no-animation", action="store_true", help="draw only still pictures")
    return parser.parse_args(arguments)


def _figures(file: DataFile, planes: Sequence[Plane]) -> Iterator[tuple[str, Figure]]:
    yield from tsunami_figures(file)
    yield from inundation_figures(file)
    yield from ray_figures(file)
    yield from field_maps(file, but={*ON_THE_MAP, *mapped_variables(file)})
    yield from slice_maps(file, planes)
    yield from histories(file)


def _to_animate(run: RunFiles, name: str | None) -> Variable | None:
    variables = read_file(run.snapshots[-1]).variables if len(run.snapshots) > 1 else {}
    fields = {key: each for key, each in variables.items() if each.lies_on_mesh or each.is_volume}
    if name is None:
        return next(iter(fields.values()), None)
    if not fields:
        raise InputError("an animation needs two snapshots or more; set output.every in the case")
    if name not in fields:
        raise InputError(f"the snapshots hold no field '{name}', only {', '.join(fields)}")
    return fields[name]
