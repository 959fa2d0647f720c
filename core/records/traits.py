"""What the returns say of each fund, beyond its record: all that the full model needs of them."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from core.platform.calendar import Days
from core.platform.returns import Returns
from core.records.drift import Drift, drift_of
from core.records.fading import Fading, fading_of
from core.records.market import correlations_with_the_rest, market_of
from core.records.smoothing import Unsmoothed, corrected, overstated_variance, unit_deviations
from core.records.styles import styles_of

ALLOWANCE = 0.07  # variance treated as common to all, for what estimated loadings miss; set on simulation


@dataclass(frozen=True, eq=False)
class Traits:
    """Arrays have a row a fund. Corrections are in Sharpe points, to be added to the record."""

    unsmoothed: Unsmoothed
    fading: Fading
    drift: Drift
    dates: Floats  # the correction for a market that was kinder or harsher in this fund's dates than in all
    market: Floats  # the correlation with the platform's common return
    styles: Floats  # (funds, styles), loadings on the other factors that funds share
    own_luck: Floats  # the variance of the record's error that no other fund shares
    shared_luck: Floats  # (funds, factors), loadings of the rest of that error


def traits_of(returns: Returns, invested_since: Days, smoothing: bool, shared: bool) -> Traits:
    """Unless `shared`, the funds are taken to be independent."""
    present, years, k = returns.present.astype(float), returns.raw.years, returns.raw.years.size
    standard, root = unit_deviations(returns), np.sqrt(returns.own_per_year)
    unsmoothed = corrected(returns, standard, smoothing)
    standard *= np.sqrt(returns.raw.count)
    correlation = correlations_with_the_rest(standard, present) if shared else np.zeros(k)
    market, moves = market_of(standard, present, correlation)
    residuals = standard - present * market.slopes * (moves[:, None] - market.within(moves))
    rest = 1 - correlation**2
    styles = np.sqrt(rest)[:, None] * styles_of(residuals, market) if shared else np.empty((k, 0))
    residual_sd = np.maximum(np.linalg.norm(residuals, axis=0) / np.sqrt(market.counts), np.sqrt(rest) / 2)
    residuals *= unsmoothed.factor
    fading = fading_of(returns, invested_since, root * residuals, market)
    drift = drift_of(returns, residuals / residual_sd, styles / np.sqrt(rest)[:, None], fading.explained)

    dates = -root * unsmoothed.factor * market.from_own_dates(moves)
    # The market's luck is now that of the platform's whole history, but for the moves that were not seen.
    history = returns.per_year * market.shares @ market.shares
    apart = np.maximum(1 / years + history - 2 * returns.per_year * market.within(market.shares), 0)
    own_luck = (rest - np.vecdot(styles, styles)) / years + correlation**2 * market.within(
        market.doubt
    ) * apart
    shared_luck = np.column_stack(
        [
            correlation * np.sqrt(history),
            np.sqrt(shared * ALLOWANCE * rest * np.mean(1 / years)),
            fading.doubt,
            styles / np.sqrt(years)[:, None],
        ]
    )
    return Traits(
        unsmoothed,
        fading,
        drift,
        dates,
        correlation,
        styles,
        own_luck + unsmoothed.extra_variance - overstated_variance(unsmoothed.estimate, returns.raw),
        shared_luck,
    )
