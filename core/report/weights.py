"""The backtest of weights, in words."""

from core.evidence.weights import EQUAL, LEAST_YEARS, OURS, WeightsBacktest
from core.phrases import counted, decimal, listed
from core.report.backtest import sample_note


def weights_backtest_finding(result: WeightsBacktest) -> str:
    ours, equal, delivered = result.methods.index(OURS), result.methods.index(EQUAL), result.delivered.sharpe
    rivals = [at for at in range(len(result.methods)) if at != ours]

    def named(chosen: list[int]) -> str:
        return listed([f"{result.methods[at].lower()} ({decimal(delivered[at])})" for at in chosen])

    sides = {
        "ahead of": [at for at in rivals if round(delivered[at], 2) < round(delivered[ours], 2)],
        "level with": [at for at in rivals if round(delivered[at], 2) == round(delivered[ours], 2)],
        "behind": [at for at in rivals if round(delivered[at], 2) > round(delivered[ours], 2)],
    }
    standing = "; ".join(f"{side} {named(chosen)}" for side, chosen in sides.items() if chosen)
    promised, gained = (
        decimal(each[ours] - each[equal], signed=True) for each in (result.promised, delivered)
    )
    return (
        f"Shortlist's weights delivered a Sharpe ratio of {decimal(delivered[ours])}: {standing}. "
        f"Against equal weights they promised {promised} and delivered {gained}, give or take"
        f" {decimal(2 * result.error_of_gap(ours, equal))}."
    )


def weights_backtest_design(result: WeightsBacktest) -> str:
    return (
        f"{counted(len(result.promises), 'yearly meeting')}, held from {result.periods[0]} to"
        f" {result.periods[-1]}, among managers with {LEAST_YEARS} years of record. Shortlist and face value"
        " start from equal weights and keep to the cap, the limit on capital moved and the return that they"
        " already expect; the other two keep to nothing. Managers who were hired for their records flatter"
        " face value, and smoothed returns flatter every delivered ratio."
    ) + sample_note(result.sample)
