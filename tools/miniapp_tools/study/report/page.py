"""Pieces of HTML. Whatever is not already `Html` is escaped."""

import base64
import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path
from urllib.parse import quote

from matplotlib.figure import Figure

from ..files import publish

STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; color: #1b1b1b; background: #fff;
       max-width: 66rem; margin: 2rem auto; padding: 0 1rem; }
h2 { margin-top: 2.2rem; border-bottom: 1px solid #ccc; }
img { display: block; width: 100%; margin: 1rem 0; }
div { overflow-x: auto; }
table { border-collapse: collapse; margin: .6rem 0; font-variant-numeric: tabular-nums; }
th, td { padding: .2rem .6rem; text-align: right; border-bottom: 1px solid #e4e4e4; }
td { white-space: nowrap; }
.words th, .words td { text-align: left; white-space: normal; overflow-wrap: break-word; }
.failed { color: #b00020; font-weight: 600; }
.model { background: #fff6dd; padding: .6rem .9rem; border-left: 4px solid #e69f00; }
pre { background: #f5f5f5; padding: .6rem; white-space: pre-wrap; }
"""


@dataclass(frozen=True)
class Html:
    text: str


Content = Html | str


def tag(name: str, *children: Content, style: str = "") -> Html:
    inner = "".join(child.text if isinstance(child, Html) else escape(child) for child in children)
    opening = f'{name} class="{style}"' if style else name
    return Html(f"<{opening}>{inner}</{name}>")


def table(head: Sequence[str], rows: Iterable[Sequence[Content]], style: str = "") -> Html:
    lines = [tag("tr", *(tag("th", name) for name in head))]
    lines += [tag("tr", *(tag("td", cell) for cell in row)) for row in rows]
    return tag("div", tag("table", *lines, style=style))


def link(target: str, text: str) -> Html:
    return Html(f'<a href="{quote(target)}">{escape(text)}</a>')


def picture(figure: Figure, description: str) -> Html:
    svg = io.BytesIO()
    figure.savefig(svg, format="svg", metadata={"Date": None})
    data = base64.b64encode(svg.getvalue()).decode()
    return Html(f'<img alt="{escape(description)}" src="data:image/svg+xml;base64,{data}">')


def heading(label: str) -> list[Html]:
    """A study that sweeps nothing needs none for its only series."""
    return [tag("h3", label)] if label else []


def write_page(path: Path, title: str, body: Iterable[Html]) -> None:
    head = (
        '<!DOCTYPE html>\n<html lang="en">\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
    )
    parts = [tag("title", title), tag("style", Html(STYLE)), tag("h1", title), *body]
    text = "\n".join([head, *(part.text for part in parts), "</html>\n"])
    publish(path, text.encode("utf-8", "replace"))


def duration(seconds: float) -> str:
    for unit, scale in (("s", 1), ("ms", 1e3), ("µs", 1e6), ("ns", 1e9)):
        if seconds * scale >= 0.9995:
            value = seconds * scale
            return f"{value:.0f} {unit}" if value >= 99.95 else f"{value:#.3g} {unit}"
    return f"{seconds * 1e9:.3g} ns" if seconds else "0"


def percent(fraction: float, sign: str = "") -> str:
    return f"{round(100 * fraction):{sign}d} %"


def per(unit: str) -> str:
    return f"an {unit}" if unit[0] in "aeiou" else f"a {unit}"
