"""Shortlist's numbers. docs/python.md describes each name."""

from core.errors import InputError
from core.model.model import assess
from core.posterior.fit import fit
from core.posterior.result import Posterior
from core.records.frames import measure
from core.records.records import Records
from core.records.simulate import seeded_platform
from core.toolkit.conjugate import beta_binomial, nig_update, normal_normal
from core.toolkit.cross_section import robbins, tweedie
from core.toolkit.diagnostics import ess, rhat
from core.toolkit.empirical_bayes import eb_normal_means
from core.toolkit.james_stein import james_stein
from core.toolkit.metropolis import metropolis
from core.toolkit.samplers import gibbs_hierarchical, gibbs_student_t, hmc, metropolis_hierarchical

__all__ = [
    "InputError",
    "Posterior",
    "Records",
    "assess",
    "beta_binomial",
    "eb_normal_means",
    "ess",
    "fit",
    "gibbs_hierarchical",
    "gibbs_student_t",
    "hmc",
    "james_stein",
    "measure",
    "metropolis",
    "metropolis_hierarchical",
    "nig_update",
    "normal_normal",
    "rhat",
    "robbins",
    "seeded_platform",
    "tweedie",
]
