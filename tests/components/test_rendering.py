"""Every figure, page and pack, on ordinary and awkward data, with no browser."""

import csv
import io
import re

import numpy as np
import openpyxl
import plotly.graph_objects as go
import pytest
from bs4 import BeautifulSoup

from components.figures import review as figures
from components.pack.contents import pack_of
from components.pack.forms import FORMS
from components.pack.page import PLOTLY
from components.pack.paper import Paper
from components.tables.of_review import managers_table
from components.tables.table import as_csv
from core.performance.performance import Performance
from tests.support.reviews import AWKWARD_NAMES, review_from, seeded_review, summary_csv
from tests.support.server import Client, serving
from tests.support.worlds import returns_in

NAMED = summary_csv([0.1, 0.2, 0.3, 2.4, 0.5, 0.0], [*AWKWARD_NAMES, "</script><script>alert(1)</script>"])
FILES = {
    "one manager": summary_csv([0.8]),
    "three": summary_csv([0.8, 0.1, -0.4]),
    "all alike": summary_csv([0.5] * 6),
    "all losing": summary_csv([-0.5, -1, -2, -0.2, -0.9, -1.4]),
    "names": NAMED,
    "tiny alphas": "fund,alpha,se\n" + "".join(f"F{i},{i * 1e-5},2e-5\n" for i in range(8)),
    "all closed": "name,sharpe,years,closed\nA,1,3,yes\nB,0,3,yes\n",
    "ragged returns": returns_in("ragged", np.random.default_rng(0), managers=12)[0].to_csv(),
    "many": summary_csv(np.random.default_rng(0).normal(0.5, 0.7, 1200)),
}
TOO_FEW = {"priors", "lab-skill"}
NO_CAPITAL = {"proposal", "weights", "lists"}
# The panels that do not apply to each file, and so give a reason. Only returns have a backtest.
REFUSING = {
    "one manager": TOO_FEW | {"proposal"},
    "three": TOO_FEW,
    "tiny alphas": NO_CAPITAL,
    "all closed": TOO_FEW | NO_CAPITAL,
}
VENDORED_TRACES = set(re.findall(r'moduleType:"trace",name:"(\w+)"', PLOTLY.read_text(encoding="utf-8")))
PAGES = {
    "": [("review-settled", "")],
    "allocation": [("allocation-view", output) for output in ("proposal", "weights", "lists")],
    "evidence": [
        ("evidence-view", output) for output in ("backtest.", "backtest-of", "sensitivity", "priors")
    ],
    "data": [],
    "lab": [("lab-skill", "")],
}


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    with serving({"SHORTLIST_DATA": str(tmp_path_factory.mktemp("data"))}) as (url, _):
        yield url


def figures_in(value):
    if isinstance(value, dict) and "layout" in value:
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from figures_in(each)


def check_figure(figure):
    """`go.Figure` knows every kind of trace, and the vendored bundle draws only some."""
    traces = go.Figure(figure).data
    assert {trace.type for trace in traces} <= VENDORED_TRACES
    return bool(traces)


def test_a_trace_that_the_bundle_lacks_is_caught():
    assert "scatter" in VENDORED_TRACES
    with pytest.raises(AssertionError):
        check_figure({"data": [{"type": "heatmap", "z": [[1]]}], "layout": {}})


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("view", [{}, {"tau": 0}, {"prior": "student-t", "nu": 3}], ids=str)
def test_every_panel_answers_with_valid_figures(url, name, view):
    client, drawn, refused = Client(url), 0, set()
    assert "redraw" in client.upload(FILES[name].encode()).text
    values = {"lab-skill": "active"}
    for path, callbacks in PAGES.items():
        page = client.page(path, "&".join(f"{key}={value}" for key, value in view.items()))
        assert "records.csv" in page.text and "cannot be shown" not in page.text
        answers = {None: page} | ({} if path else {"drawing": client.draw(view)})
        for trigger, output in callbacks:
            if f'"{trigger}"' in page.text:
                answers[output or trigger] = client.call(
                    trigger, {trigger: view, "opened-view": view} | values, output
                )
            else:
                refused.add(output or trigger)
        for panel, answer in answers.items():
            assert answer.ok and not {"sideUpdate", "problem"} & set(answer.json())
            drawn += sum(map(check_figure, figures_in(answer.json())))
            if panel and '"reason"' in answer.text:
                refused.add(panel)
    expected = REFUSING.get(name, set()) | (set() if "returns" in name else {"backtest.", "backtest-of"})
    assert refused == expected and drawn >= 3
    assert all(client.session.get(f"{url}download/pack{suffix}", params=view).ok for suffix in FORMS)


def test_axes_hold_still():
    def ranges(review):
        layouts = [
            draw(review).figure["layout"]
            for draw in (figures.shrinkage, figures.tau_posterior, figures.predictive)
        ]
        return [layout[axis]["range"] for layout in layouts for axis in ("xaxis", "yaxis")]

    assert ranges(seeded_review()) == ranges(seeded_review(years=20, tau=1.0, prior="student-t"))


def test_names_stay_text_in_figures_and_exports():
    review = review_from(NAMED)
    names = list(review.records.names)
    drawn = str(figures.shrinkage(review).figure)
    assert "Société &lt;b&gt;A&amp;B&lt;/b&gt;" in drawn and "<script>" not in drawn

    pack = pack_of(Paper(Performance(review)))
    page = BeautifulSoup(FORMS[".html"](pack), "html.parser")
    assert {row.td.text for row in page.select("[aria-label=Managers] tbody tr")} == set(names)
    assert len(page.find_all("script")) == 2 and not page.select("[src], a:not([href^='#']), p b")

    cells = [
        row[0]
        for row in openpyxl.load_workbook(io.BytesIO(FORMS[".xlsx"](pack)))["Managers"].iter_rows(min_row=2)
    ]
    assert {(cell.value, cell.data_type) for cell in cells} == {(name, "s") for name in names}
    assert [row[0] for row in csv.reader(io.StringIO(as_csv(managers_table(review))))][1:6] == [
        *AWKWARD_NAMES[:4],
        "'=1+1",
    ]
