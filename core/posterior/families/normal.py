"""The bell curve."""

import numpy as np

from core.arrays import Floats
from core.posterior.noise import Noise
from core.posterior.normal import fit_normal
from core.posterior.prior import ScaleMixture
from core.posterior.result import Posterior


class NormalPrior(ScaleMixture):
    family = "normal"

    def posterior(self, x: Floats, noise: Noise) -> Posterior:
        return fit_normal(x, noise, self)

    def scale_nodes(self) -> tuple[Floats, Floats]:
        return np.ones(1), np.ones(1)

    def draw_inverse_lambda(self, standardised: Floats, rng: np.random.Generator) -> Floats:
        return np.ones_like(standardised)

    def draw_standard(self, shape: tuple[int, ...], rng: np.random.Generator) -> Floats:
        return rng.standard_normal(shape)
