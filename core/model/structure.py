"""What ties the funds' true values together: a market that pays, styles, and strategies.

θ = b·λ + s·(m + the strategy's effect) + τ·(κ·styles + own skill), where b is the correlation with the market
and s = √(1 − b²). Only part of the own skill that a record shows will last. Each rival value of κ, and of
the strategies' spread, is a hypothesis.
"""

from dataclasses import replace
from itertools import product

import numpy as np

from core.arrays import Floats
from core.platform.roster import Texts
from core.posterior.effects import EffectSystem
from core.posterior.families.student_t import StudentT
from core.posterior.hypotheses import Hypotheses, Tails
from core.posterior.noise import FactorNoise
from core.records.traits import Traits

# Values with their chances before the evidence. At κ = 1, skill is as alike as returns are.
ALIKE = {0.0: 0.45, 1.0: 0.25, 3.0: 0.3}
STRATEGY_SPREADS = {0.0: 0.25, 0.15: 0.3, 0.35: 0.3, 0.8: 0.15}
NO_RIVALS = {0.0: 1.0}
MOST_STRATEGIES = 60  # the largest; the rest count as one
CENTRE_SPREAD = 0.7  # of m, about 0
TYPICAL_TAU = 1.0
PREMIUM = 1  # its place among the effects
PREMIUM_TAILS = StudentT(4)


def memberships(strategy: Texts) -> Floats:
    """(funds, strategies), 0 or 1. Those with no label are a strategy too. One strategy alone is none."""
    _, index, sizes = np.unique(strategy.astype(str), return_inverse=True, return_counts=True)
    place = np.minimum(np.argsort(-sizes, kind="stable").argsort(), MOST_STRATEGIES)
    return 1.0 * (place[index, None] == np.arange(place.max() + 1 if sizes.size > 1 else 0))


def _hypotheses(known: list[float], styles: int, strategies: int, unit: float) -> Hypotheses:
    """For effects in this order: those whose variance is `known`, the styles, the strategies."""
    rivals = product(
        (ALIKE if styles else NO_RIVALS).items(), (STRATEGY_SPREADS if strategies else NO_RIVALS).items()
    )
    rows = [
        (
            chance * other_chance,
            [*known, *[0] * styles, *[(unit * spread) ** 2] * strategies],
            [*[0] * len(known), *[alike**2] * styles, *[0] * strategies],
        )
        for (alike, chance), (spread, other_chance) in rivals
    ]
    chances, fixed, tied = map(np.array, zip(*rows, strict=True))
    return Hypotheses(chances, fixed, tied, strategies)


def system_of_summary(x: Floats, noise: FactorNoise, groups: Floats, unit: float) -> EffectSystem:
    """`unit` is the size of a Sharpe point in the records' own unit."""
    plain = EffectSystem.plain(x, noise)
    hypotheses = _hypotheses([plain.hypotheses.fixed[0, 0]], 0, groups.shape[1], unit)
    return replace(plain, skill=np.column_stack([plain.skill, groups]), hypotheses=hypotheses)


def system_of_returns(
    traits: Traits, groups: Floats, premium: float, premium_spread: float, stretch: float
) -> EffectSystem:
    rest, spread = np.sqrt(1 - traits.market**2), max(premium_spread, 1e-4)
    drift, (scales, chances) = traits.drift.stretched(stretch), PREMIUM_TAILS.scale_nodes()
    return EffectSystem(
        traits.unsmoothed.estimate + traits.fading.correction + traits.dates,
        premium * traits.market,
        np.sqrt((rest**2 - np.vecdot(traits.styles, traits.styles)) * drift.shown),
        drift.lasting,
        drift.unseen,
        np.column_stack([rest, traits.market, traits.styles, rest[:, None] * groups]),
        FactorNoise(traits.own_luck, traits.shared_luck, np.arange(rest.size)).scaled(1 / stretch),
        _hypotheses([CENTRE_SPREAD**2, spread**2], traits.styles.shape[1], groups.shape[1], 1.0),
        Tails(PREMIUM, spread**2, chances, (spread * scales) ** 2),
        TYPICAL_TAU,
    )
