"""The shapes that the population of skill may have. A new one is a file here, and a line in FAMILIES."""

from core.errors import InputError
from core.posterior.families.laplace import Laplace
from core.posterior.families.learnt import Learnt
from core.posterior.families.nonparametric import Nonparametric
from core.posterior.families.normal import NormalPrior
from core.posterior.families.student_t import StudentT
from core.posterior.prior import USUAL_NU, Prior

FAMILIES: dict[str, type[Prior]] = {
    each.family: each for each in (NormalPrior, StudentT, Laplace, Nonparametric, Learnt)
}


def prior_named(family: str, nu: float = USUAL_NU, tau: float | None = None) -> Prior:
    if family not in FAMILIES:
        raise InputError(f"Unknown prior {family!r}. Choose from {', '.join(FAMILIES)}.")
    return FAMILIES[family](nu if FAMILIES[family].takes_nu else USUAL_NU, tau)
