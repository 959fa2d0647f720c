"""A Gibbs sampler for any scale-mixture population, with any correlation of the errors.

Write x = m + u + Ff + ε, where u ~ N(0, τ²λ) is skill, Ff shared luck and ε a manager's own. Both m and τ
are drawn twice a sweep, once given the true values and once given the standardised ones, which mixes well
whether τ is large or near zero (Yu and Meng, 2011, "To center or not to center").
"""

from collections.abc import Iterator

import numpy as np

from core.arrays import Floats
from core.posterior.noise import FactorNoise
from core.posterior.prior import ScaleMixture

# Operations a sweep may spend, on average, on drawing shared luck with skill integrated out.
COLLAPSE_BUDGET = 20_000


def sweeps(
    x: Floats, noise: FactorNoise, prior: ScaleMixture, chains: int, rng: np.random.Generator
) -> Iterator[tuple[Floats, Floats, Floats]]:
    """An endless run of m, τ and the true values, a row a chain, from starts that are dispersed in τ."""
    k, own = x.size, noise.own
    design = np.column_stack([np.ones(k), noise.loadings])
    width = design.shape[1]
    factor_prior = np.diag(np.arange(width) > 0).astype(float)
    whiten = np.linalg.inv(np.linalg.cholesky(design.T @ (design / own[:, None]) + factor_prior))
    to_fitted = whiten @ design.T
    to_white = np.ascontiguousarray((to_fitted / own).T)
    x_white = x @ to_white
    x_residual = (x - x_white @ to_fitted) / own
    collapse_every = max(k * width**2 // COLLAPSE_BUDGET, 2)

    typical = np.sqrt(np.median(noise.variance) + x.var())
    tau = typical * np.geomspace(0.05, 2, chains) if prior.tau is None else np.full(chains, float(prior.tau))
    standard = rng.standard_normal((chains, k))
    inverse_lambda = np.ones((chains, k))
    for count in range(2**62):
        white = standard @ to_white
        if prior.tau is None:
            # Given u/τ, τ is a regression slope. A negative draw is the same state with both signs turned.
            precision = standard**2 @ (1 / own) - (white**2).sum(axis=1)
            tau = (standard @ x_residual + np.sqrt(precision) * rng.standard_normal(chains)) / precision
        coefficients = x_white - tau[:, None] * white + rng.standard_normal((chains, width))
        fitted, m = coefficients @ to_fitted, coefficients @ whiten[:, 0]
        tau = np.abs(tau)
        skill_variance = tau[:, None] ** 2 / inverse_lambda
        if width > 1 and count % collapse_every == 0:
            # Where own luck is small, skill pins shared luck down; this step frees it.
            total = skill_variance + own
            weighted = design.T / total[:, None, :]
            shaken = x + np.sqrt(total) * rng.standard_normal((chains, k))
            pull = weighted @ shaken[:, :, None] + factor_prior @ rng.standard_normal((chains, width, 1))
            coefficients = np.linalg.solve(weighted @ design + factor_prior, pull)[:, :, 0]
            fitted, m = coefficients @ design.T, coefficients[:, 0]

        gain = skill_variance / (skill_variance + own)
        expected = gain * (x - fitted)
        skill = expected + np.sqrt(gain * own) * rng.standard_normal((chains, k))
        yield m, tau, m[:, None] + skill

        weight = inverse_lambda.sum(axis=1)
        shift = np.einsum("ij,ij->i", skill, inverse_lambda) + tau * np.sqrt(weight) * rng.standard_normal(
            chains
        )
        skill -= (shift / weight)[:, None]
        inverse_lambda = prior.draw_inverse_lambda(skill / tau[:, None], rng)
        if prior.tau is None:
            tau = np.sqrt(np.einsum("ij,ij->i", skill**2, inverse_lambda) / rng.chisquare(k - 1, chains))
        standard = skill / tau[:, None]
