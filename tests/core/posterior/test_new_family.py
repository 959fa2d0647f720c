"""A family takes one class and its registration. This one stands for such a file."""

import json

import numpy as np
import pytest
from scipy.stats import norm

import core
from components.commands.parser import run
from core.evidence.priors import compare_priors
from core.evidence.sensitivity import sensitivity
from core.posterior.families import FAMILIES
from core.posterior.families.heavy_tailed import HeavyTailed
from tests.support.reviews import seeded_review

WIDTH = 0.7  # of ln √λ, whose mean is set so that λ's is 1


class LogNormalScale(HeavyTailed):
    family = "made-up"
    log_scale_range = (-4.0, 3.0)

    def log_scale_density(self, log_scale):
        return norm.logpdf(log_scale, -(WIDTH**2), WIDTH)

    def draw_inverse_lambda(self, standardised, rng):
        scales, weights = self.scale_nodes()
        odds = (weights * norm.pdf(standardised[..., None], scale=scales)).cumsum(axis=-1)
        return (
            scales[(odds < rng.random(standardised.shape)[..., None] * odds[..., -1:]).sum(axis=-1)] ** -2.0
        )

    def draw_standard(self, shape, rng):
        return rng.lognormal(-(WIDTH**2), WIDTH, shape) * rng.standard_normal(shape)


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    monkeypatch.setitem(FAMILIES, "made-up", LogNormalScale)


def test_it_gives_its_own_numbers():
    x = core.seeded_platform().sharpe
    centre, scale = np.linspace(0, 1, 201)[:, None, None], 0.4 * np.exp(np.linspace(-5, 4, 400))
    mass = norm.pdf(np.log(scale / 0.4), -(WIDTH**2), WIDTH) * norm.pdf(
        x[:, None], centre, np.sqrt(scale**2 + 1 / 3)
    )
    given_centre = (mass * (centre + scale**2 / (scale**2 + 1 / 3) * (x[:, None] - centre))).sum(
        2
    ) / mass.sum(2)
    expected = np.average(given_centre, axis=0, weights=mass.sum(2).prod(1))
    assert core.fit(x, 3**-0.5, "made-up", tau=0.4).mean == pytest.approx(expected, abs=1e-3)
    assert core.fit(x, 3**-0.5, "student-t", tau=0.4).mean != pytest.approx(expected, abs=0.02)


def test_it_reaches_the_command_line_and_the_evidence(capfd):
    assert run(["fit", "--prior", "made-up", "--json"]) == 0
    assert "What if: Made-up prior." in json.loads(capfd.readouterr().out)["headline"]["verdict"]
    assert "Made-up prior" in [each.label for each in sensitivity(seeded_review()).variants]
    assert "Made-up" in [each.prior for each in compare_priors(seeded_review()).scores]


def test_a_family_that_does_not_say_what_it_is_cannot_be_fitted(monkeypatch):
    monkeypatch.setitem(FAMILIES, "empty", type("Empty", (HeavyTailed,), {"family": "empty"}))
    with pytest.raises(TypeError, match="log_scale_density"):
        core.fit(np.arange(6), 1, "empty")
