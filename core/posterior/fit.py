"""`fit`: a posterior from bare arrays."""

import warnings

from numpy.typing import ArrayLike

from core.arrays import checked_records
from core.posterior.correlation import Correlation
from core.posterior.families import prior_named
from core.posterior.noise import noise_of
from core.posterior.prior import FEWEST_TO_LEARN, STATED_TAU, USUAL_NU, stand_in_tau
from core.posterior.result import Posterior


def fit(
    x: ArrayLike,
    se: ArrayLike,
    prior: str = "normal",
    nu: float = USUAL_NU,
    tau: float | None = None,
    corr: Correlation = None,
) -> Posterior:
    """The posterior of θ, where x ~ N(θ, Σ) and θ comes from a population with standard deviation τ.

    Σ has standard errors `se` and correlation `corr`: a matrix, one number for every pair, or None.
    The population's centre has a flat prior, and so has τ unless `tau` fixes it. `nu` is the Student-t's
    degrees of freedom.
    """
    x, se = checked_records(x, se)
    if tau is None and x.size < FEWEST_TO_LEARN and prior_named(prior, nu).integrated:
        tau = stand_in_tau(x, se, is_sharpe=False)
        message = (
            f"{x.size} records are too few to learn tau, so it is fixed at {tau:.3g}. Pass tau= to choose;"
            f" for Sharpe ratios the dashboard takes {STATED_TAU}."
        )
        warnings.warn(message, stacklevel=2)
    return prior_named(prior, nu, tau).posterior(x, noise_of(x, se, corr))
