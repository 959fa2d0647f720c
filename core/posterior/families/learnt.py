"""Tails left to the records: the normal and a Student-t, averaged by their evidence."""

from scipy.special import ndtr, stdtrit

from core.arrays import Floats
from core.posterior.families.normal import NormalPrior
from core.posterior.families.student_t import StudentT
from core.posterior.noise import Noise
from core.posterior.normal import fit_normal
from core.posterior.prior import Prior, ScaleMixture
from core.posterior.propagated import plain_system, propagated
from core.posterior.result import Posterior

# Set on simulated platforms: less of either leaves a lone star's truth outside its range too often.
CHANCE_OF_HEAVY_TAILS = 0.45
HEAVY_NU = 2.2


class MatchedT(StudentT):
    """As many managers lie within τ of its centre as of the normal's, so that τ means the same under both."""

    @property
    def scale(self) -> float:
        return float(1 / stdtrit(self.nu, ndtr(1)))


class Learnt(Prior):
    family = "learnt"

    @property
    def members(self) -> list[tuple[float, ScaleMixture]]:
        return [(1 - CHANCE_OF_HEAVY_TAILS, NormalPrior()), (CHANCE_OF_HEAVY_TAILS, MatchedT(HEAVY_NU))]

    def posterior(self, x: Floats, noise: Noise) -> Posterior:
        if self.tau == 0:  # no spread, so no tails
            return fit_normal(x, noise, self)
        return propagated(plain_system(x, noise), self).posterior
