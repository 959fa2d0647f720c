"""Updates with a closed form. Each posterior carries its prior."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betaincc, betaincinv, ndtr, ndtri, stdtrit

from core.arrays import checked_records
from core.errors import InputError


@dataclass(frozen=True)
class Beta:
    a: float
    b: float
    prior: Beta | None = None

    @property
    def mean(self) -> float:
        return self.a / (self.a + self.b)

    def interval(self, level: float = 0.95) -> tuple[float, float]:
        low, high = betaincinv(self.a, self.b, [(1 - level) / 2, (1 + level) / 2])
        return float(low), float(high)

    def prob_above(self, rate: float) -> float:
        return float(betaincc(self.a, self.b, rate))


def beta_binomial(wins: float, trades: float, a: float = 1, b: float = 1) -> Beta:
    """A hit rate: Beta(a, b) becomes Beta(a + wins, b + losses)."""
    if not 0 <= wins <= trades < math.inf:
        raise InputError("Wins must be from 0 to the number of trades.")
    if not (0 < a < math.inf and 0 < b < math.inf):
        raise InputError("Both numbers of the Beta prior must be above zero.")
    return Beta(a + wins, b + trades - wins, Beta(a, b))


@dataclass(frozen=True)
class Normal:
    mean: float
    sd: float
    prior: Normal | None = None

    def interval(self, level: float = 0.95) -> tuple[float, float]:
        reach = float(ndtri((1 + level) / 2)) * self.sd
        return self.mean - reach, self.mean + reach

    def prob_above(self, hurdle: float) -> float:
        return float(ndtr((self.mean - hurdle) / self.sd))


def normal_normal(x: float, se: float, prior_mean: float, prior_sd: float) -> Normal:
    """One mean, from a record `x` with error `se`: precisions add, and weight the two means."""
    if not (math.isfinite(x + prior_mean) and 0 < se < 1e100 and 0 < prior_sd < 1e100):
        raise InputError("The record and the prior's mean must be numbers, and both spreads above zero.")
    gain = prior_sd**2 / (prior_sd**2 + se**2)
    return Normal(prior_mean + gain * (x - prior_mean), se * math.sqrt(gain), Normal(prior_mean, prior_sd))


@dataclass(frozen=True)
class NormalInverseGamma:
    """σ² ~ InvGamma(alpha, beta), and the mean given σ² ~ N(mu, σ²/kappa)."""

    mu: float
    kappa: float
    alpha: float
    beta: float
    prior: NormalInverseGamma | None = None

    def interval(self, level: float = 0.95) -> tuple[float, float]:
        """Of the mean, whose distribution is Student-t."""
        reach = stdtrit(2 * self.alpha, (1 + level) / 2) * math.sqrt(self.beta / (self.alpha * self.kappa))
        return float(self.mu - reach), float(self.mu + reach)


def nig_update(data: ArrayLike, mu: float, kappa: float, alpha: float, beta: float) -> NormalInverseGamma:
    """Unknown mean and variance, from normal `data` and a normal-inverse-gamma prior."""
    values, _ = checked_records(data, 1.0)
    if not (min(kappa, alpha, beta) > 0 and math.isfinite(mu + kappa + alpha + beta)):
        raise InputError("mu must be a number, and kappa, alpha and beta above zero.")
    count, mean = values.size, float(np.mean(values))
    surprise = kappa * count / (kappa + count) * (mean - mu) ** 2
    return NormalInverseGamma(
        (kappa * mu + count * mean) / (kappa + count),
        kappa + count,
        alpha + count / 2,
        beta + (count * float(np.var(values)) + surprise) / 2,
        NormalInverseGamma(mu, kappa, alpha, beta),
    )
