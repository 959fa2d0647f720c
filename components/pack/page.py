"""The pack as one HTML file that needs nothing else."""

from pathlib import Path

from jinja2 import Environment
from plotly.io.json import to_json_plotly

from components.figures.style import CONFIG
from components.pack.contents import Pack
from components.settings import ASSETS

MOST_PRINTED_ROWS = 300
PLOTLY = ASSETS / "vendor" / "plotly-basic.min.js"


def as_html(pack: Pack) -> str:
    template = Environment(autoescape=True).from_string(
        Path(__file__).with_name("pack.html").read_text(encoding="utf-8")
    )
    charts = [*pack.charts, *(chapter.chart for chapter in pack.chapters if chapter.chart)]
    # Plotly's JSON escapes <, > and /, so no name can close the script that holds it.
    drawings = to_json_plotly(
        {
            "figures": [each.figure for each in charts],
            "config": CONFIG | {"staticPlot": True, "responsive": False},
        }
    )
    return template.render(
        pack=pack, drawings=drawings, plotly=PLOTLY.read_text(encoding="utf-8"), most_rows=MOST_PRINTED_ROWS
    )
