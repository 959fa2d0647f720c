"""Of one manager's several figures, the one that is read, and those that adjust it."""

import numpy as np

from core.reading.columns.arithmetic import Ledger, Link
from core.reading.columns.survey import Survey
from core.reading.figures import PRICES, READABLE, RETURNS
from core.reading.options import ADJUSTMENTS

LARGEST_DISTRIBUTION, LARGEST_EACH_PERIOD = 0.2, 0.03  # as shares of the NAV
LIKELY_EACH_PERIOD = 0.012
LARGEST_UNIT_PRICE = 100_000
AMOUNT = "An amount, such as the fund's assets, and not a return."


def by_arithmetic(ledger: Ledger, figures: dict[int, str]) -> list[Link]:
    """Fills in the figures that the headers do not give, from the links that are sure."""
    links = [link for link in ledger.links if link.kind != "outgrowing" or figures[link.column] == "total"]
    for link in links:
        if figures[link.column] in ("", "change", "nav") and figures[link.level] != "amount":
            figures[link.column] = link.kind
    for link in links:
        figures[link.level] = figures[link.level] or "nav"
    return links


def _misses_income(ledger: Ledger, figures: dict[int, str], column: int) -> bool:
    """Whether a return is only the change in a price, of which there is more to know."""
    prices = {each.level for each in ledger.links if (each.column, each.kind) == (column, "price-return")}
    if not prices or any(figures.get(level) == "total" for level in prices):
        return False
    is_account = np.nanmax(ledger.numbers(min(prices))) > LARGEST_UNIT_PRICE
    income = ("total", "accumulated", "distribution", *(("flow", "outflow") if is_account else ()))
    return any(figure in income and (np.abs(ledger.numbers(c)) > 0).any() for c, figure in figures.items())


def preference(ledger: Ledger, figures: dict[int, str]) -> dict[int, int]:
    """The columns that have no role yet and could be read, each with its rank, best first."""
    ranks = {}
    for column, figure in figures.items():
        if figure in READABLE and ledger.survey.roles[column] is None and ledger.survey.filled[column]:
            partial = figure in RETURNS and _misses_income(ledger, figures, column)
            ranks[column] = READABLE.index("price-return" if partial else figure)
    return dict(sorted(ranks.items(), key=lambda each: each[1]))


def best_of(ranks: dict[int, int]) -> list[int]:
    return [column for column, rank in ranks.items() if rank == min(ranks.values())]


def could_be_paid(ledger: Ledger, column: int, level: int) -> bool:
    """Whether a column's numbers could be distributions from this NAV."""
    share, now_and_then = ledger.share_of(column, level)
    largest = LARGEST_DISTRIBUTION if now_and_then else LARGEST_EACH_PERIOD
    return level in ledger.levels and share < largest and not (ledger.numbers(column) < 0).any()


def _ask_about(survey: Survey, ledger: Ledger, column: int, price: int) -> None:
    """An unknown figure beside a price must be harmless to ignore."""
    share, now_and_then = ledger.share_of(column, price)
    is_flag = np.isin(np.nan_to_num(ledger.numbers(column)), (0, 1)).all()
    if (
        share > 0.0005
        and not is_flag
        and (now_and_then or (share < LIKELY_EACH_PERIOD and could_be_paid(ledger, column, price)))
    ):
        raise survey.ask_role(column, ("distribution", "flow", "outflow", "ignore"))


def set_beside(ledger: Ledger, figures: dict[int, str], read: int) -> None:
    """Gives a role, or a reason, to the figures of a manager whose returns come from the column `read`."""
    survey, given = ledger.survey, set(figures.values())
    # Yahoo's download has Close beside Stock Splits only once it has been adjusted for dividends.
    is_price = figures[read] in PRICES and (figures[read] or read in ledger.levels) and "splits" not in given
    by_units = any(figure == "units" and ledger.moves_with(read, c) for c, figure in figures.items())
    header = survey.headers[read]
    for column, figure in figures.items():
        survey.owners[column] = read
        if survey.roles[column] is not None:
            continue
        if is_price and figure in ("", "span") and Link(column, read, "outgrowing") in ledger.links:
            raise survey.ask_role(column, ("value", "ignore"))
        idle = (figure == "accumulated" and "distribution" in given) or (figure == "units" and not by_units)
        idle |= by_units and figure in ("flow", "outflow")
        if figure == "currency" or (figure in ADJUSTMENTS and is_price and not idle):
            survey.roles[column] = figure
        elif figure in ("distribution", "flow", "outflow"):
            survey.ignore(column, f"“{header}” already allows for it.")
        elif figure:
            survey.ignore(
                column, AMOUNT if figure in ("amount", "units") else f"Another figure, beside “{header}”."
            )
        elif survey.numeric[column]:
            if is_price:
                _ask_about(survey, ledger, column, read)
            survey.ignore(column, f"An unknown figure, beside “{header}”.")
