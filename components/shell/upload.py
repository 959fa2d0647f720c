"""Taking in a file, and the questions about it. The data that was in use stays where it is."""

from dataclasses import dataclass, replace
from typing import Any

from dash import Dash, html, set_props

from components.access.identity import owner_id, require_analyst
from components.address import View
from components.links import link_to, page_of
from components.shell.actions import Action, Press, form
from components.shell.notices import redraw, tell
from components.shell.switch import draft_link
from components.shell.widgets import MOST_CHOICES, field, text_input
from components.workspace import KEY_LENGTH, workspace
from core.allocation.decision import last_date
from core.book.sources import KEPT, name_of, overridden
from core.errors import InputError
from core.numerals import typed_number
from core.reading.options import EXCESS, Question
from core.reading.readback import ReadBack
from core.report.book import unranked_in_words
from core.review.dataset import Dataset
from core.source import Bundle
from core.storage.references import References
from core.storage.uploads import MOST_KEPT

READING = "Reading the file…"
ANSWER = Action("answer", READING)


class CashQuestion(Question):
    """Asked on the page alone. The command line subtracts nothing, and says so."""

    def __init__(self, series: tuple[str, ...]) -> None:
        text = "It has no cash series. What should be subtracted from the returns as cash?"
        super().__init__(text, {"Nothing: they are already in excess of cash": {"cash": EXCESS}})
        self.series = series


class NothingNew(InputError):
    """The files can be read, so there is no draft to mend."""


@dataclass(frozen=True)
class Reading:
    """Files on their way in."""

    bundle: Bundle
    keep: View  # the view to carry over, if they are the files in use, read in another way
    replaces: str | None = None  # the key of the reading that this one corrects

    @property
    def name(self) -> str:
        return name_of(self.bundle)

    def _with_kept(self, dataset: Dataset, readback: ReadBack) -> tuple[Reading, Dataset]:
        """A new upload takes what it lacks from the references on the server, if they fit it."""
        from core.book.kept import lent  # pandas is slow to import

        space = workspace()
        if self.keep or not (kept := References(space.database).kept()):
            return self, dataset
        try:
            bundle = lent(self.bundle, dataset.platform, kept.source)
            return (replace(self, bundle=bundle), space.datasets.read(bundle)) if bundle else (self, dataset)
        except InputError as reason:
            readback.note(f"The references kept on the server were not used. {reason}")
            return self, dataset

    def read(self, readback: ReadBack) -> tuple[Reading, Dataset]:
        reading, dataset = self._with_kept(workspace().datasets.read(self.bundle, readback), readback)
        platform = dataset.platform
        if platform.returns and platform.cash is None and "review" not in self.keep:
            raise CashQuestion(platform.roster.names)
        return reading, dataset

    def changed(self, changes: dict[str, Any] | None, part: int = 0) -> Reading:
        """With these changes to the overrides of one of its files. None clears them all."""
        return Reading(overridden(self.bundle, part, changes), self.keep, self.bundle.key)

    def store(self, readable: bool) -> str:
        """What it corrects stays, as another tab may show it, unless that is a draft or there is no room."""
        uploads, owner = workspace().uploads, owner_id()
        mine = {each.key: each for each in uploads.of(owner)}
        earlier = mine.get(self.replaces or "")
        is_spare = earlier and (not earlier.readable or (readable and len(mine) >= MOST_KEPT - 1))
        was_readable = self.bundle.key in mine and mine[self.bundle.key].readable
        key = uploads.put(owner, self.bundle, readable or was_readable).key
        if earlier and is_spare and earlier.key != key:
            uploads.discard(owner, earlier.key)
        return key

    def take(self, readback: ReadBack, after: str | None = None) -> tuple[dict[str, Any], str]:
        """Reads and stores it. Returns its view, and what was read in words."""
        space, (reading, dataset) = workspace(), self.read(readback)
        if after and (last_date(dataset.platform) or "") <= after:
            raise NothingNew(
                f"It has no returns after {after}, the date of those in use. To correct them, or to add"
                " facts, use “Add files”."
            )
        key = reading.store(readable=True)
        space.datasets.keep(dataset, key)
        space.uploads.activate(owner_id(), key)
        left_out = unranked_in_words(dataset)
        view = {name: value for name, value in self.keep.items() if name != "draft"}
        if len(dataset.files) <= part_in(view):
            del view["part"]
        borrowed = f", with the {KEPT.lower()}" * (reading is not self)
        if "review" in view and "data" not in view:  # a bare link stands for the settings that were saved
            view["as_saved"] = 1
        return view | {
            "data": key[:KEY_LENGTH]
        }, f"Read {self.name}{borrowed}: {len(dataset.records):,} ranked{left_out}."


def part_in(view: View) -> int:
    """The one whose read-back is shown."""
    part = str(view.get("part", ""))
    return int(part[:3]) if part.isdecimal() else 0


def in_use(view: View) -> Reading:
    space = workspace()
    return Reading(space.datasets.bundle(space.key_of(view, space.saved(view))), view)


def draft(key: str, view: View) -> Reading:
    """One of this person's uploads that was not read. It keeps the view if it is of the same files."""
    if (upload := workspace().uploads.find(owner_id(), key)) is None:
        raise InputError("That file has been read, has been discarded or has expired.")
    bundle, used = workspace().datasets.bundle(upload.key), in_use(view).bundle
    is_same = {each.sha256 for each in bundle.sources} & {each.sha256 for each in used.sources}
    return Reading(bundle, view if is_same else {})


def shown(view: View) -> Reading:
    """The files on the Data page."""
    return draft(view["draft"], view) if "draft" in view else in_use(view)


def _cash_forms(question: CashQuestion, key: str, place: str) -> list[html.Div]:
    rate = text_input(f"cash-rate-{place}", None, "such as 4.8%", name="cash")
    names = [html.Option(name, value=name) for name in ("", *question.series[:MOST_CHOICES])]
    series = html.Select(names, id=f"cash-series-{place}", name="cash")
    forms = []
    for kind, label, control in (
        ("rate", "An annual rate", rate),
        ("series", "A series in the file", series),
    ):
        id = f"use-{kind}-{place}"
        refusal = html.Small(id=f"{id}-refusal", className="refusal", role="alert")
        button = ANSWER.button(f"Use this {kind}", {"draft": key, "typed": kind, "id": id}, id=id)
        forms.append(form(id, field(label, control, refusal), button))
    return forms


def answers(error: InputError, key: str, part: int, place: str) -> list[Any]:
    """`place` keeps the ids apart, where the same question is on the page twice."""
    if not isinstance(error, Question):
        return []
    buttons = [
        ANSWER.button(label, {"draft": key, "part": part, "changes": changes})
        for label, changes in error.answers.items()
    ]
    if isinstance(error, CashQuestion):
        return [html.Div([*_cash_forms(error, key, place), *buttons], className="controls answers")]
    return buttons


def adopt(reading: Reading, press: Press, in_place: bool = False, after: str | None = None) -> None:
    """Opens the files if they can be read. If not, says why, above the page or `in_place` of it.

    With `after`, their returns must run past that date.
    """
    require_analyst()
    readback = ReadBack()
    try:
        view, said = reading.take(readback, after)
    except NothingNew:
        raise
    except InputError as error:
        refuse(reading, readback, error, press.view if in_place else None)
    else:
        redraw(view, said * (page_of(press.path) == "data"), press.path)


def refuse(reading: Reading, readback: ReadBack, error: InputError, shown_with: View | None) -> None:
    """Files that an override might mend are kept as a draft, which has an address of its own."""
    lead = "One question about" if isinstance(error, Question) else "Could not use"
    said = f"{lead} {reading.name}: {error} The data in use has not changed."
    if not (readback.facts or readback.sheets or readback.parts):
        tell(said)
        return
    key = reading.store(readable=False)
    if shown_with is None:
        tell(
            said, *answers(error, key, readback.failed_part, "notice"), draft_link("See how it was read", key)
        )
    else:
        path = None if "draft" in shown_with else link_to("/data")
        part = {"part": readback.failed_part} if readback.parts else {}
        redraw({**shown_with, "draft": key[:KEY_LENGTH], **part}, path=path)


def _typed_cash(press: Press) -> dict[str, Any]:
    cash = press.fields["cash"].strip()
    if press.choice["typed"] == "rate":
        typed_number(cash, "The rate", "percent")
    elif not cash:
        raise InputError("Choose a series.")
    return {"cash": cash}


def layout() -> list[Any]:
    return [ANSWER.store()]


def register(app: Dash) -> None:
    @ANSWER.handler(app)
    def answer(press: Press) -> None:
        require_analyst()
        try:
            changes = press.choice.get("changes") or _typed_cash(press)
        except InputError as reason:
            set_props(f"{press.choice['id']}-refusal", {"children": str(reason)})
            return
        reading = draft(press.choice["draft"], press.view)
        adopt(reading.changed(changes, press.choice.get("part", 0)), press, "draft" in press.view)
