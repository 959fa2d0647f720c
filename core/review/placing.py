"""Finding the managers that saved settings and old links refer to. None is ever moved in silence.

Format 1 named a manager by position among those that its reader ranked, and today's reader may rank others.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from core.errors import InputError
from core.review.dataset import Dataset
from core.review.review import Review

NAMING_ONE = ("focus", "rival")
EXACT = 1e-7


@dataclass(frozen=True)
class Edit:
    """A setting that is about one manager."""

    setting: str  # "focus", "rival" or "capital"
    manager: str | int  # an id, or a position of format 1
    amount: Any = None  # of capital


def _edits_in(settings: Mapping[str, Any]) -> list[Edit]:
    """Stored settings keep positions apart. An old link has `focus=2` and `capital=0:25,4:0`."""
    named = dict(settings.get("positions", {})) | {
        name: settings[name] for name in (*NAMING_ONE, "capital") if settings.get(name) not in (None, "")
    }
    capital = named.pop("capital", {})
    if isinstance(capital, str):
        capital = [edit.partition(":")[::2] for edit in capital.split(",") if edit]
    found = [(setting, manager, None) for setting, manager in named.items()]
    found += [("capital", manager, amount) for manager, amount in dict(capital).items()]
    return [
        Edit(setting, int(str(manager)[:9]) if str(manager).isdecimal() else str(manager), amount)
        for setting, manager, amount in found
    ]


def with_edits(settings: Mapping[str, Any], edits: list[Edit]) -> dict[str, Any]:
    capital = {edit.manager: edit.amount for edit in edits if edit.setting == "capital"}
    named = {edit.setting: edit.manager for edit in edits if edit.setting != "capital"}
    return {**settings, **named, "capital": dict(settings.get("capital", {})) | capital}


def _without_managers(settings: Mapping[str, Any]) -> dict[str, Any]:
    return {
        name: value for name, value in settings.items() if name not in (*NAMING_ONE, "capital", "positions")
    }


def ranks_as_format_1_did(dataset: Dataset, settings: Mapping[str, Any], headline: Mapping[str, Any]) -> bool:
    """The saved estimate depends on every ranked record, so getting it again shows that they are the same."""
    if not (focus := dataset.records.roster.ids_named([headline["manager"]])):
        return False
    try:
        review = Review.of(dataset, _without_managers(settings) | {"focus": min(focus)})
        figures = review.posterior.mean[review.focus], *review.focus_interval
    except InputError:
        return False
    saved_at = settings.get("positions", {}).get("focus", review.focus)
    feels_the_others = review.posterior.own_weight[review.focus] < 0.999 or len(dataset.platform.roster) == 1
    gaps = [abs(now - headline[name]) for now, name in zip(figures, ("mean", "low", "high"), strict=True)]
    return bool(saved_at == review.focus and feels_the_others and max(gaps) < EXACT * review.se.min())


def with_saved_focus(
    settings: Mapping[str, Any], dataset: Dataset, headline: Mapping[str, Any]
) -> dict[str, Any]:
    """Format 1 could lead with a manager who had closed, and such a review must still open on its verdict."""
    roster = dataset.records.roster
    gone = [id for id in roster.ids_named([headline["manager"]]) if not roster.active[roster.position(id)]]
    return {**settings, "focus": gone[0]} if gone else dict(settings)


def place(
    settings: Mapping[str, Any],
    dataset: Dataset,
    format_1: tuple[Mapping[str, Any], Mapping[str, Any]] | None = None,
) -> tuple[dict[str, Any], list[Edit]]:
    """The settings with every manager named by id, and the edits whose manager cannot be established.

    `format_1` gives the settings and the headline of the saved review, if that is its format.
    """
    roster, edits = dataset.records.roster, _edits_in(settings)
    known: dict[int, str] = {}
    if any(isinstance(edit.manager, int) for edit in edits):
        if dataset.simulated or (format_1 and ranks_as_format_1_did(dataset, *format_1)):
            known = dict(enumerate(roster.ids))
        elif format_1 and (position := format_1[0].get("positions", {}).get("focus")) is not None:
            known = dict.fromkeys([position], min(roster.ids_named([format_1[1]["manager"]]), default=""))
    placed, unplaced = [], []
    for edit in edits:
        id = known.get(edit.manager, "") if isinstance(edit.manager, int) else edit.manager
        if id in roster:
            placed.append(Edit(edit.setting, id, edit.amount))
        else:
            unplaced.append(edit)
    return with_edits(_without_managers(settings), placed), unplaced
