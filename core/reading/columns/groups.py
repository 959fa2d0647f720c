"""Roles for the columns of a wide table that belong to one manager."""

import re
from collections import defaultdict

from core.reading.columns.choice import AMOUNT, best_of, could_be_paid, preference, set_beside
from core.reading.columns.owners import Owners
from core.reading.figures import READABLE
from core.reading.options import ADJUSTMENTS, Question
from core.reading.words import UNIT, fact_named

# Saved reviews know a manager with no figures but these by its whole header, as in "Elm Return".
KEPT_IN_NAME = re.compile(
    r"((net |gross |total |monthly |ytd )?(returns?|ret|ror|performance|perf|mtd)|adj\w* close|adjusted|vami"
    r"|nav( per (share|unit))?|close|price|open|high|low|capital|(net )?assets( under management)?|weight"
    r"|shares( outstanding)?|units|flows?|ytd|dividends|stock splits|aum|volume|market value)?"
    rf"( ({UNIT}))*"
)


def _which_figure(owners: Owners, columns: list[int]) -> Question:
    def roles(some: list[int]) -> dict[str, dict[str, str]]:
        return {"roles": {owners.survey.headers[column]: "manager" for column in some}}

    every = sorted(column for column in owners.sure if owners.survey.numeric[column])
    answers = {
        label: roles([c for c in every if owners.label(c) == label]) for label in map(owners.label, columns)
    }
    text = "Each manager has several columns. Which holds its returns or NAVs?"
    return Question(text, answers | {"All: each is a manager": roles(every)})


def _to_read(owners: Owners, group: list[int]) -> list[int]:
    survey, figures = owners.survey, {column: owners.figures[column] for column in group}
    chosen = [column for column in group if survey.roles[column] in ("manager", "value")]
    if chosen and (set(chosen) <= owners.sure or survey.roles[chosen[0]] == "value"):
        return chosen
    free = [column for column in group if survey.roles[column] is None and not survey.text[column]]
    bare = [column for column in free if not figures[column]]
    if not set(bare) <= owners.sure:  # "Elm" is read, and "Elm Market Value" is what we hold
        figures = {column: figure for column, figure in figures.items() if figure != "account"}
    if best := best_of(preference(owners.ledger, figures)):
        return best
    if len(bare) > 1 and set(bare) <= owners.sure:
        raise _which_figure(owners, bare)
    return chosen or bare or [column for column in free if column in owners.sure][:1]


def _stands_alone(owners: Owners, column: int, read: int) -> bool:
    """Whether a column is a manager of its own, as "Elm Capital" may be."""
    figure, ledger = owners.figures[column], owners.ledger
    if column in owners.sure or figure == "amount" or not owners.survey.numeric[column]:
        return False
    if figure == "distribution":
        return not (could_be_paid(ledger, column, read) or ledger.share_of(column, read)[1])
    return not figure or (owners.figures[read] not in READABLE and figure not in (*ADJUSTMENTS, "account"))


def _known_as_before(owners: Owners, column: int) -> bool:
    survey = owners.survey
    if survey.text[column] and not survey.table.pairs and len(set(survey.table.texts(column)) - {""}) < 2:
        return True
    return bool(KEPT_IN_NAME.fullmatch(owners.label(column))) and survey.roles[column] not in ADJUSTMENTS


def _settle(owners: Owners, group: list[int]) -> None:
    survey, read = owners.survey, _to_read(owners, group)
    for column in read:
        survey.roles[column] = "manager"
    if not read:
        for column in group:
            if owners.figures[column] == "amount" or owners.label(column) == "shares outstanding":
                survey.ignore(column, AMOUNT)
        return
    beside = [column for column in group if column not in read and not _stands_alone(owners, column, read[0])]
    for column in beside:
        if survey.roles[column] is None and not (owners.ledger.numbers(column) < 0).any():
            survey.roles[column] = fact_named(owners.label(column))
    set_beside(owners.ledger, {column: owners.figures[column] for column in (read[0], *beside)}, read[0])
    if len(read) == 1 and (beside or read[0] in owners.sure):
        survey.names[read[0]] = owners.name(read[0]) or survey.headers[read[0]]


def settle_groups(owners: Owners) -> None:
    groups = defaultdict(list)
    for column, owner in owners.of.items():
        groups[owner or (column if not owners.figures[column] and column not in owners.sure else "")].append(
            column
        )
    for group in groups.values():
        if len(group) > 1 or owners.figures[group[0]] or group[0] in owners.sure:
            _settle(owners, group)
    survey = owners.survey
    if len(survey.dates) < 2 and all(_known_as_before(owners, column) for column in survey.owners):
        survey.names.clear()
