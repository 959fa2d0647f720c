"""The posterior by brute force, sharing no code or method with the engine.

Each manager's true value is integrated against the population's own density (no scale mixture), by
Gauss-Legendre panels, at every point of a Gauss-Legendre grid in (m, τ).
"""

import numpy as np
from scipy import optimize, stats


def panels(edges, order):
    """Gauss-Legendre nodes and weights over consecutive intervals along the last axis."""
    nodes, weights = np.polynomial.legendre.leggauss(order)
    half = np.diff(edges)[..., None] / 2
    points = edges[..., :-1, None] + half * (nodes + 1)
    return points.reshape(*edges.shape[:-1], -1), (half * weights).reshape(*edges.shape[:-1], -1)


def population_density(family, nu):
    if family == "student-t":
        peak = stats.t.pdf(0, nu, scale=np.sqrt((nu - 2) / nu))
        return lambda z: peak * (1 + z * z / (nu - 2)) ** (-(nu + 1) / 2)
    if family == "laplace":
        return lambda z: np.exp(-np.sqrt(2) * np.abs(z)) / np.sqrt(2)
    return lambda z: np.exp(-z * z / 2) / np.sqrt(2 * np.pi)


class SlowPosterior:
    STEPS = np.array([0, 0.7, 1.5, 3, 6, 15, 50, 200])

    def __init__(self, x, se, family, nu, tau_edges, centre_reach):
        """`tau_edges` bound the panels in τ, or are one fixed τ. `centre_reach(τ)` gives m's edges."""
        self.x, self.se, self.density = np.asarray(x), np.asarray(se), population_density(family, nu)
        taus, tau_weights = panels(np.asarray(tau_edges), 5) if np.ndim(tau_edges) else ([tau_edges], [1.0])
        grids = [panels(centre_reach(tau), 5) for tau in taus]
        self.m = np.concatenate([centres for centres, _ in grids])
        self.tau = np.concatenate([np.full(len(c), tau) for (c, _), tau in zip(grids, taus, strict=True)])
        cell = np.concatenate([w * share for (_, w), share in zip(grids, tau_weights, strict=True)])
        pairs, counts = np.unique(np.column_stack([self.x, self.se]), axis=0, return_counts=True)
        log_likelihood = sum(
            count * np.log(self._integrand(*pair)[1].sum(axis=1) + 1e-300)
            for pair, count in zip(pairs, counts, strict=True)
        )
        weights = cell * np.exp(log_likelihood - log_likelihood.max())
        kept = weights > 1e-10 * weights.sum()
        self.m, self.tau, self.weights = self.m[kept], self.tau[kept], weights[kept] / weights[kept].sum()
        self.tau_mean = self.weights @ self.tau

    def _integrand(self, x, se, up_to=np.inf):
        m, tau = self.m[:, None], self.tau[:, None]
        around_record = np.broadcast_to(x + se * np.array([-9, -6, -4, -2, 0, 2, 4, 6, 9]), (len(m), 9))
        edges = np.sort(np.hstack([m - tau * self.STEPS[1:], m + tau * self.STEPS, around_record]), axis=1)
        theta, width = panels(np.minimum(edges, up_to), 6)
        return theta, width * self.density((theta - m) / tau) / tau * np.exp(-0.5 * ((x - theta) / se) ** 2)

    def summary(self, i):
        """Manager i's mean and central 95% interval."""
        theta, mass = self._integrand(self.x[i], self.se[i])
        share = self.weights / (mass.sum(axis=1) + 1e-300)
        mean = share @ (theta * mass).sum(axis=1)
        sd = np.sqrt(share @ ((theta - mean) ** 2 * mass).sum(axis=1))

        def quantile(p):
            def gap(at):
                return share @ self._integrand(self.x[i], self.se[i], at)[1].sum(axis=1) - p

            return optimize.brentq(gap, mean - 7 * sd, mean + 7 * sd, xtol=1e-5 * sd)

        return mean, quantile(0.025), quantile(0.975)
