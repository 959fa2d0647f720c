"""A proposal as a member would say it: "redeem Garrick, trim Nash by 20m, put 28m into Vantage"."""

import re
from difflib import get_close_matches

import numpy as np

from core.allocation.portfolio import Portfolio, no_estimate
from core.arrays import Floats
from core.errors import InputError
from core.phrases import listed, money
from core.platform.roster import bare_name

LONGEST = 2000
LIKE_A_NAME = 0.75
AMOUNT = r"(?P<amount>(?:[a-z]{0,3}[$€£¥₹₩]? ?)\.?\d[\d,.' ]*?(?: ?(?:%|[a-z]+))?)"
OUT, IN = "redeem|sell|take|withdraw|trim|cut|reduce", "put|add|invest|allocate|buy"
# The first form that fits is taken. Money leaves `source` and reaches `target`.
FORMS = [
    re.compile(form, re.IGNORECASE)
    for form in (
        rf"(?:move|switch) {AMOUNT} from (?P<source>.+) (?:to|into) (?P<target>.+)",
        rf"(?:{IN}|move) {AMOUNT} (?:into|in|to|with|of) (?P<target>.+) from (?P<source>.+)",
        rf"(?:{IN}) {AMOUNT} (?:into|in|to|with|of) (?P<target>.+)",
        rf"(?:raise|increase|top up) (?P<target>.+) by {AMOUNT}",
        rf"(?:{OUT}) {AMOUNT} (?:from|of|out of) (?P<source>.+)",
        rf"(?:{OUT}) (?P<source>.+) by {AMOUNT}",
        rf"(?:set|raise|increase|top up|{OUT}) (?P<level>.+) to {AMOUNT}",
        r"(?:redeem|sell|exit|terminate) (?:all of )?(?P<source>.+?)(?: in full)?",
        r"double (?P<target>.+)",
        r"(?P<half>halve) (?P<source>.+)",
    )
]
VERBS = f"{OUT}|{IN}|move|switch|raise|increase|top up|set|exit|terminate|double|halve"
# A name may hold a comma or an "and", so a new instruction starts only at a verb.
BETWEEN = re.compile(rf"(?:[,;.] (?:and |then )?|[,;]| and (?:then )?| then )(?=(?:{VERBS}) )", re.IGNORECASE)
EXAMPLES = "“redeem A”, “trim A by 20”, “put 20 into A”, “move 20 from A to B”, “set A to 50” or “double A”"


def manager_called(portfolio: Portfolio, said: str) -> int:
    """By the whole name, or by whole words that only one name has."""
    names = (*portfolio.roster.names, *portfolio.unranked_candidates)
    wanted = [bare_name(word) for word in said.split()]

    def has_words(name: str) -> bool:
        return f" {' '.join(wanted)} " in f" {' '.join(map(bare_name, name.split()))} "

    for fits in (said.__eq__, lambda name: bare_name(name) == bare_name(said), has_words):
        if len(rows := [row for row, name in enumerate(names) if fits(name)]) == 1:
            if rows[0] >= len(portfolio):
                raise InputError(no_estimate(names[rows[0]]))
            return rows[0]
        if rows:
            raise InputError(f"“{said}” could be {listed([names[row] for row in rows], 4)}. Say which.")
    spellings = {bare_name(part): name for name in names for part in (name, name.split()[0])}
    near = get_close_matches(bare_name(said), spellings, 1, LIKE_A_NAME)
    advice = (
        f"Did you mean {spellings[near[0]]}?"
        if near
        else "To consider a new one, add its returns on the Data page."
    )
    raise InputError(f"No manager is called “{said}”. {advice}")


def _follow(instruction: str, portfolio: Portfolio, amounts: Floats) -> None:
    if not (match := next(filter(None, (form.fullmatch(instruction) for form in FORMS)), None)):
        raise InputError(f"“{instruction}” was not understood. Write, for example, {EXAMPLES}.")
    said = match.groupdict()
    rows = {
        part: manager_called(portfolio, said[part]) for part in ("source", "target", "level") if part in said
    }
    first = next(iter(rows.values()))
    if "amount" not in said:
        size = amounts[first] / (2 if "half" in said else 1)
    elif "%" not in said["amount"]:
        size = portfolio.amount(said["amount"], f"“{said['amount']}”")
    else:
        raise InputError(f"“{said['amount']}” could be of the holding or of the platform. Give it in money.")
    if "source" in rows and size > amounts[first] * (1 + 1e-12):
        held, asked = (money(each, portfolio.roster.money) for each in (amounts[first], size))
        raise InputError(f"{portfolio.roster.names[first]} holds {held}, so {asked} cannot be taken from it.")
    for part, row in rows.items():
        if not portfolio.tradable[row]:
            raise InputError(portfolio.why_not_traded(row))
        amounts[row] = {"source": max(amounts[row] - size, 0), "target": amounts[row] + size, "level": size}[
            part
        ]


def after_instructions(text: str, portfolio: Portfolio, amounts: Floats) -> Floats:
    """What these amounts become. One instruction that cannot be followed refuses them all."""
    if not text.strip():
        raise InputError(f"Write the trades first: for example, {EXAMPLES}.")
    if len(text) > LONGEST:
        raise InputError(f"Write up to {LONGEST:,} characters at a time.")
    amounts = np.array(amounts)
    for instruction in BETWEEN.split(" ".join(text.replace("\n", "; ").split()).strip(" .,;")):
        _follow(instruction, portfolio, amounts)
    return amounts
