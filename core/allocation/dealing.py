"""When notice must be given, and when money moves."""

import numpy as np

from core.allocation.portfolio import Portfolio
from core.arrays import Floats
from core.platform.calendar import FREQUENCIES, LAST_DAY, Days, last_day

NO_DAY = np.datetime64("NaT", "D")
FRIDAYS = "Fri"


def dealing_day(earliest: np.datetime64, dealing: str) -> np.datetime64:
    """The first from `earliest` on: the end of a calendar period, a Friday or a weekday."""
    if not (frequency := FREQUENCIES.get(dealing)):
        return earliest
    if frequency.months:
        month = int(earliest.astype("datetime64[M]").astype(int))
        return last_day(np.datetime64(month + (-month - 1) % frequency.months, "M"))
    return np.busday_offset(earliest, 0, "forward", FRIDAYS if frequency.days > 1 else "1111100")


def trade_dates(portfolio: Portfolio, amounts: Floats, flow: float) -> tuple[Days, Days]:
    """The last day for notice and the dealing day of each trade; NaT where the terms do not say.

    Purchases, largest first, are dealt once the inflow and the sales have paid for them.
    """
    roster, trade = portfolio.roster, amounts - portfolio.current
    notice_by, deals = np.full((2, trade.size), NO_DAY)
    stated = (roster.dealing != "") | ~np.isnan(roster.notice_days) | portfolio.locked
    for row in np.flatnonzero((trade < 0) & stated):
        notice = np.timedelta64(int(np.ceil(np.nan_to_num(roster.notice_days[row]))), "D")
        earliest = np.fmax(portfolio.start + notice, roster.lock_up_end[row])
        deals[row] = dealing_day(earliest, roster.dealing[row])
        notice_by[row] = NO_DAY if np.isnan(roster.notice_days[row]) else deals[row] - notice
    notice_by[deals > LAST_DAY] = NO_DAY
    deals = np.minimum(deals, LAST_DAY)
    if np.isnat(deals).all():
        return notice_by, deals
    sales, purchases = np.flatnonzero(trade < 0), np.argsort(-trade, kind="stable")[: (trade > 0).sum()]
    arrives = np.append(portfolio.start, np.fmax(deals[sales], portfolio.start))
    order = np.argsort(arrives, kind="stable")
    raised = np.append(flow, -trade[sales])[order].cumsum() + 1e-6 * portfolio.total
    deals[purchases] = np.append(arrives[order], NO_DAY)[np.searchsorted(raised, trade[purchases].cumsum())]
    return notice_by, deals
