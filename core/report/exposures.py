"""Are we paying for the market? In words."""

import math

import numpy as np

from core.errors import InputError
from core.performance.exposures import betas_of
from core.performance.performance import Performance
from core.performance.regression import FEWEST_PERIODS
from core.phrases import a_chance, counted, decimal, listed, percent
from core.report.performance import subject

NEEDS_A_MARKET = "To see how much is only the market, add a benchmark or factors on the Data page."
TOO_SHORT = f"A beta needs {FEWEST_PERIODS} returns in common with the benchmark or the factors."
SURE = 0.9


def market_in_words(performance: Performance, manager: int | None = None) -> str:
    exposures = performance.exposures
    if exposures.by_factors:
        return listed(performance.cast.factors.roster.names, 4)
    return "each manager's benchmark" if manager is None else exposures.market_name(manager)


def require_market(performance: Performance) -> None:
    if not performance.exposures.measurable:
        raise InputError(NEEDS_A_MARKET)
    if np.isnan(performance.exposures.beta).all():
        raise InputError(TOO_SHORT)


def paying_for_market(performance: Performance) -> np.ndarray:
    """Holdings that mostly follow the market, and showed nothing beyond it. The highest beta is first."""
    exposures = performance.exposures
    held = performance.pro_forma.today > 0
    rows = np.flatnonzero(held & exposures.mostly_market & (exposures.regression.alpha <= 0))
    return rows[np.argsort(-exposures.beta[rows], kind="stable")]


def mostly_the_market(performance: Performance, manager: int) -> str:
    """Empty unless it is."""
    fit = performance.exposures.regression
    if not performance.exposures.mostly_market[manager]:
        return ""
    return (
        f"{performance.roster.names[manager]} is mostly the market, with a beta of"
        f" {decimal(fit.betas[manager, 0])} and an alpha of {percent(fit.alpha[manager])} a year."
    )


def platform_market(performance: Performance) -> str:
    exposures, benchmarks = performance.exposures, performance.cast.benchmarks.roster.names
    fits = betas_of(performance.cast, performance.pro_forma.returns)
    names, fit = fits[0 if exposures.by_factors else max(performance.benchmark, 0) - len(benchmarks)]
    if math.isnan(beta := fit.betas[0, 0]):
        return ""
    explains = "the factors explain" if len(names) > 1 else "that explains"
    return (
        f"{subject(performance.platform, opening=True)} has had a beta of {decimal(beta)} to"
        f" {names[0]}, and {explains} {percent(fit.explained[0], 0)} of its risk."
    )


def market_finding(performance: Performance) -> str:
    require_market(performance)
    exposures, names, held = performance.exposures, performance.roster.names, performance.pro_forma.today > 0
    said = [platform_market(performance)]
    if (judged := held & ~np.isnan(exposures.shrunk.mean)).any():
        sure = int((exposures.shrunk.p_positive[judged] >= SURE).sum())
        said.append(
            f"Of {counted(int(judged.sum()), 'holding')}, {sure or 'none'} can be said with {SURE:.0%}"
            " confidence to add something beyond the market."
        )
    if (paying := paying_for_market(performance)).size:
        others = [names[row] for row in paying[1:]]
        said.append(mostly_the_market(performance, int(paying[0])))
        if others:
            said.append(f"So {'is' if len(others) == 1 else 'are'} {listed(others, 3)}.")
    return " ".join(filter(None, said))


def market_basis(performance: Performance, manager: int | None = None) -> str:
    known, market = performance.review.cash_is_known, market_in_words(performance, manager)
    return (
        "Beta is how far returns move with the market. Alpha is the return a year that is left after"
        f" {'cash and ' * known}{market}. It is a simple average, so a volatile manager compounds to less. It"
        " is shrunk toward what similar managers earn for the same risk, which can raise it."
    ) + " No cash was subtracted, so alpha includes any return on cash." * (not known)


def manager_market(performance: Performance, manager: int) -> str:
    require_market(performance)
    exposures, name = performance.exposures, performance.roster.names[manager]
    fit, shrunk = exposures.regression, exposures.shrunk
    if math.isnan(beta := exposures.beta[manager]):
        raise InputError(TOO_SHORT if exposures.market_name(manager) else NEEDS_A_MARKET)
    late = f" ({decimal(fit.unlagged_beta[manager])} before allowing for late pricing)" * bool(
        fit.lagged[manager]
    )
    explains = "the factors explain" if fit.betas.shape[1] > 1 else "that explains"
    said = (
        f"{name} has a beta of {decimal(beta)} to {exposures.market_name(manager)}{late}, and {explains}"
        f" {percent(fit.explained[manager], 0)} of its risk. Its alpha was"
        f" {percent(fit.alpha[manager])} a year."
    )
    if math.isnan(shrunk.mean[manager]):
        return said
    return (
        f"{said} Expect about {percent(shrunk.mean[manager])} (95% range {percent(shrunk.low[manager])} to"
        f" {percent(shrunk.high[manager])}), with {a_chance(shrunk.p_positive[manager])} that it"
        " is above zero."
    )
