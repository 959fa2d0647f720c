"""Pack: the analyst's commentary, the sections, and the paper itself."""

from typing import Any

from dash import ClientsideFunction, Dash, Input, Output, State, dcc, html

from components.access.identity import current_user
from components.address import View
from components.pack.opened import paper_of
from components.pack.sections import SECTIONS, sections_in
from components.pages.data.saved import save_form
from components.shell.actions import Action, Press
from components.shell.notices import redraw
from components.shell.view import Controls
from components.shell.widgets import aria, download_link, notes, page_title, panel, row, section
from components.workspace import Opened, workspace
from core.errors import InputError
from core.report.paper import LONGEST_COMMENTARY, NO_COMMENTARY, checked_commentary
from core.report.verdict import verdict

CONTROLS = Controls("pack", {})
DISCARD = Action("discard", "Updating…")
ABOUT_COMMENTARY = (
    f"It prints on page one, and runs on if it is long: up to {LONGEST_COMMENTARY:,} characters. Until you"
    " save the review, it is kept in this tab alone."
)
ABOUT_SECTIONS = (
    "Page one is always printed: dates, assets, performance, changes, decisions and commentary. The choice"
    " also applies to the workbook."
)
ABOUT_PRINTING = "The pack is one file that opens with no server. Print it from a browser, on A4 or Letter."


def _commentary(opened: Opened) -> html.Section:
    if not current_user().is_analyst:
        said = (
            html.P(opened.commentary, className="commentary") if opened.commentary else notes([NO_COMMENTARY])
        )
        return section("The analyst's commentary", said)
    box = dcc.Textarea(id="commentary", value=opened.commentary, rows=9, spellCheck=True)
    return section(
        "The analyst's commentary",
        html.Label([html.Span(ABOUT_COMMENTARY), box], className="field commentary"),
        row(DISCARD.button("Go back to the saved commentary", id="discard-commentary"), DISCARD.store())
        if opened.saved and opened.saved.commentary and opened.has_saved_data
        else None,
        *save_form(opened),
    )


def _chosen(opened: Opened) -> list[str]:
    try:
        return sections_in(opened.asides.get("sections"))
    except InputError:  # `draw` says why
        return list(SECTIONS)


def layout(opened: Opened) -> list[Any]:
    downloads = (
        download_link("Committee pack", "pack.html", primary=True),
        download_link("Workbook", "pack.xlsx"),
    )
    choices = [{"value": key, "label": title} for key, title in SECTIONS.items()]
    ticks = dcc.Checklist(choices, _chosen(opened), id="sections", inline=True)
    return [
        CONTROLS.stores(opened.view),
        page_title("What goes to the committee?", verdict(opened.review).what_if, *downloads),
        html.Div(panel("pack-standing"), **aria(live="polite")),
        notes([ABOUT_PRINTING]),
        _commentary(opened),
        section("Sections", ticks, about=ABOUT_SECTIONS),
    ]


def register(app: Dash) -> None:
    CONTROLS.register(app)
    app.clientside_callback(
        ClientsideFunction("shortlist", "chooseSections"),
        Input("sections", "value"),
        State("sections", "options"),
        prevent_initial_call=True,
    )

    @DISCARD.handler(app)
    def discard(press: Press) -> None:
        redraw({**press.view, "commentary": ""}, stay=True)

    @app.callback(Output("pack-standing", "children"), CONTROLS.view, running=CONTROLS.while_drawing)
    def draw(view: View) -> list[html.P]:
        paper = paper_of(workspace().open(view))
        sections_in(view.get("sections"))
        checked_commentary(paper.commentary)
        return [
            html.P(said.text, className="caveats" if said.kind == "caution" else "")
            for said in paper.standing
        ]
