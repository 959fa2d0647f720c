"""From one meeting's files and settings to the next one's."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from core.book.edits import with_edited_facts
from core.book.sources import bundled, shared_options
from core.platform.roster import Roster
from core.reading.options import SERIES_ROLES
from core.review.dataset import Dataset
from core.source import Bundle, Source

OF_ONE_MEETING = ("proposed", "scenarios", "flow", "notice_from", "years", "focus", "rival")


def _with_earlier_roles(source: Source, earlier: Sequence[Source]) -> Source:
    """What a series is holds in any file. What a column holds is known only of the same sheet."""
    roles: dict[str, str] = {}
    for each in earlier:
        alike = each.options.get("sheet") == source.options.get("sheet") and each.name == source.name
        alike |= "sheet" in source.options and each.options.get("sheet") == source.options["sheet"]
        given = each.options.get("roles", {})
        roles |= {name: role for name, role in given.items() if alike or role in (*SERIES_ROLES, "ignore")}
    return replace(source, options={"roles": roles} | source.options) if roles else source


def with_hires(bundle: Bundle, roster: Roster, holdings: Mapping[str, float]) -> Bundle:
    """Candidates to whom a decision gave capital are held from now on. A later file may say otherwise."""
    candidates = {
        id for id, standing in zip(roster.ids, roster.standing, strict=True) if standing == "candidate"
    }
    hired = {id: "held" for id, amount in holdings.items() if amount > 0 and id in candidates}
    return with_edited_facts(bundle, roster, {"closed": hired})


def rolled(bundle: Bundle, dataset: Dataset, sources: Sequence[Source]) -> Bundle:
    """The new files follow the old, less those that later ones had already replaced in full.

    Records that have no dates cannot be continued, so the new ones take their place.
    """
    returns, spent = dataset.platform.returns, set(dataset.book.superseded)
    if returns is None or not returns.dated:
        parts = dataset.readback.parts or [dataset.readback]
        spent |= {at for at, part in enumerate(parts) if part.facts.get("holds") != "managers"}
    kept = [source for at, source in enumerate(bundle.sources) if at not in spent]
    shared = {name: value for name, value in shared_options(bundle).items() if name != "end"}
    return bundled([*kept, *(_with_earlier_roles(each, bundle.sources) for each in sources)], shared)


def carried(settings: Mapping[str, Any], capital_is_new: bool) -> dict[str, Any]:
    """Limits and assumptions go on. Proposals do not, nor typed capital where the files now give it anew."""
    dropped = {*OF_ONE_MEETING, *["capital"] * capital_is_new}
    return {name: value for name, value in settings.items() if name not in dropped}
