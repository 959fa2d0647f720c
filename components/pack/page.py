"""The pack as one HTML file that needs nothing else."""

import html
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup
from plotly.io.json import to_json_plotly

from components.figures.style import CONFIG, Chart, Spec
from components.pack.blocks import Columns, Listing, Plot, Words
from components.pack.contents import Pack
from components.pack.sections import SECTIONS
from components.settings import ASSETS
from components.tables.table import Column, Table
from core.errors import InputError
from core.report.paper import NO_COMMENTARY

PLOTLY = ASSETS / "vendor" / "plotly-basic.min.js"
KINDS = {"words": Words, "listing": Listing, "plot": Plot, "columns": Columns}
SHORT_TEXT = 16  # characters, as in a date or a strategy, which are never broken over two lines
LONGEST_FOOT = 110


def _css_text(text: str) -> str:
    """Every character is escaped, so none can end the string or the style sheet."""
    short = text if len(text) <= LONGEST_FOOT else f"{text[: LONGEST_FOOT - 16]}…{text[-15:]}"
    return "".join(f"\\{ord(each):06x}" for each in short)


def _cell_class(column: Column) -> str:
    if column.kind != "text":
        return "figure"
    return "text" if max(map(len, column.cells), default=0) > SHORT_TEXT else "text brief"


def _rows(table: Table) -> Markup:
    """Not in the template, which takes ten times as long over each cell."""
    columns = [
        [f'<td class="{look}">{html.escape(cell)}</td>' for cell in column.texts]
        for column, look in zip(table.columns, map(_cell_class, table.columns), strict=True)
    ]
    return Markup("\n".join(f"<tr>{''.join(cells)}</tr>" for cells in zip(*columns, strict=True)))


TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent),
    autoescape=True,
    trim_blocks=True,
    undefined=StrictUndefined,
)
TEMPLATES.filters |= {"css_text": _css_text, "cell_class": _cell_class, "rows": _rows}


def as_html(pack: Pack) -> str:
    figures: list[Spec] = []

    def draw(plot: Plot) -> Chart | None:
        try:
            chart = plot.draw()
        except InputError:  # the words beside it give the reason
            return None
        figures.extend([chart.figure] if chart else [])
        return chart

    def drawings() -> str:
        # Plotly's JSON escapes <, > and /, so no name can close the script that holds it.
        return to_json_plotly(
            {"figures": figures, "config": CONFIG | {"staticPlot": True, "responsive": False}}
        )

    def kind_of(block: Any) -> str:
        return next(name for name, kind in KINDS.items() if isinstance(block, kind))

    return TEMPLATES.get_template("pack.html").render(
        pack=pack,
        paper=pack.paper,
        titles=SECTIONS,
        no_commentary=NO_COMMENTARY,
        kind_of=kind_of,
        draw=draw,
        drawings=drawings,
        plotly=PLOTLY.read_text(encoding="utf-8"),
    )
