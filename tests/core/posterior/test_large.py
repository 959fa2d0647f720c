import numpy as np
import pytest

import core
from core.posterior import propagated

MANAGERS = 1500
SKILL = {
    "none": lambda rng: np.zeros(MANAGERS),
    "normal": lambda rng: rng.normal(0, 0.8, MANAGERS),
    "heavy tails": lambda rng: 0.3 * rng.standard_t(3, MANAGERS),
    "a star whom the sample misses": lambda rng: np.r_[9, rng.normal(0, 0.5, MANAGERS - 1)],
}


@pytest.mark.parametrize("prior", ["learnt", "student-t"])
@pytest.mark.parametrize("skill", SKILL)
def test_starting_from_a_sample_does_not_change_the_answer(monkeypatch, skill, prior):
    rng = np.random.default_rng(3)
    x = SKILL[skill](rng) + rng.normal(0, 0.5, MANAGERS)
    whole = core.fit(x, 0.5, prior, corr=0.1)
    monkeypatch.setattr(propagated, "SAMPLED", 100)
    started = core.fit(x, 0.5, prior, corr=0.1)
    assert started.tau.axis != whole.tau.axis or skill == "none"
    assert started.mean == pytest.approx(whole.mean, abs=2e-3)
    assert started.sd == pytest.approx(whole.sd, abs=2e-3)
    assert started.tau.interval() == pytest.approx(whole.tau.interval(), abs=5e-3)


def test_a_sum_under_the_nonparametric_prior_agrees_with_joint_draws():
    rng = np.random.default_rng(1)
    post = core.fit(rng.choice([0, 2], 80) + rng.normal(0, 0.6, 80), 0.6, "nonparametric")
    undecided = post.sd.argmax()
    shares = np.array([rng.normal(size=80), np.eye(80)[undecided] + 0.03])
    drawn = post.draws(20_000) @ shares.T
    for probability in (0.05, 0.3, 0.7, 0.95):
        at = np.quantile(drawn, probability, axis=0)
        assert post.weighted_sum(shares).cdf(at) == pytest.approx(probability, abs=0.025)
