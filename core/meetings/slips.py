"""New returns that may be mistyped."""

import numpy as np

from core.performance.periods import ends
from core.phrases import percent
from core.review.dataset import Dataset

FAR = 6  # standard deviations of a manager's earlier returns
FEWEST_EARLIER = 12


def slips(dataset: Dataset, after: np.datetime64 | None) -> dict[str, str]:
    """By name, among the periods that end later than `after`."""
    returns, roster = dataset.platform.returns, dataset.platform.roster
    if after is None or returns is None or not returns.dated:
        return {}
    found, start = {}, int(np.searchsorted(ends(returns), after, "right"))
    known = (returns.present[:start].sum(axis=0) >= FEWEST_EARLIER) & returns.present[start:].any(axis=0)
    for column in np.flatnonzero(known & (roster.kind == "manager")):
        earlier, later = returns.total[:start, column], returns.total[start:, column]
        row, usual = int(np.nanargmax(np.abs(later))), np.nanstd(earlier)
        if abs(later[row]) > max(FAR * usual, np.nanmax(np.abs(earlier))):
            found[roster.names[column]] = (
                f"{percent(later[row], signed=True)} in {returns.period_names[start + row]}, where a usual"
                f" period moves {percent(float(usual))}."
                + " It is left out."
                * (roster.ids[column] not in dataset.records.roster)
            )
    return found
