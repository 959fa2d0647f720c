"""`fit`: checks its input and picks the method."""

import warnings

import numpy as np
from numpy.typing import ArrayLike

from core.arrays import Floats, checked_records
from core.errors import InputError
from core.posterior.heavy import fit_heavy
from core.posterior.noise import Noise, noise_of
from core.posterior.nonparametric import fit_nonparametric
from core.posterior.normal import fit_normal, net_of_shared_noise
from core.posterior.prior import FEWEST_TO_LEARN, Family, Prior
from core.posterior.result import Posterior
from core.posterior.sampled import fit_sampled
from core.records.correlation import Correlation


def fit(
    x: ArrayLike,
    se: ArrayLike,
    prior: Family = "normal",
    nu: float = 4,
    tau: float | None = None,
    corr: Correlation = None,
) -> Posterior:
    """The posterior of θ, where x ~ N(θ, Σ) and θ comes from a population with standard deviation τ.

    Σ has standard errors `se` and correlation `corr`: a matrix, one number for every pair, or None.
    The population's centre has a flat prior, and so has τ unless `tau` fixes it. `nu` is the Student-t's
    degrees of freedom.
    """
    x, se = checked_records(x, se)
    if tau is None and x.size < FEWEST_TO_LEARN and prior != "nonparametric":
        tau = stand_in_tau(x, se)
        message = (
            f"{x.size} records are too few to learn tau, so it is fixed at {tau:.3g}. Pass tau= to choose."
        )
        warnings.warn(message, stacklevel=2)
    return posterior_of(x, noise_of(x, se, corr), Prior(prior, nu, tau))


def stand_in_tau(x: Floats, se: Floats) -> float:
    """A spread in the records' own unit, wide enough not to force them together."""
    return float(max(np.median(se), x.std()))


def posterior_of(x: Floats, noise: Noise, prior: Prior) -> Posterior:
    """`fit` for checked input, with the work on Σ already done."""
    if prior.family == "nonparametric":
        if x.size < FEWEST_TO_LEARN:
            raise InputError(f"The nonparametric prior needs {FEWEST_TO_LEARN} or more managers.")
        return fit_nonparametric(*net_of_shared_noise(x, noise), prior)
    if prior.family == "normal" or prior.tau == 0:
        return fit_normal(x, noise, prior)
    if noise.independent:
        return fit_heavy(x, noise.as_factors, prior)
    return fit_sampled(x, noise, prior)
