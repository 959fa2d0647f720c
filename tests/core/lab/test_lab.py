import numpy as np
import pytest

import core
from core.lab.learning import observed_cross_section, simulated_cross_section
from core.lab.winners_curse import repeat
from core.records.simulate import Simulation, draw_platforms
from core.toolkit.empirical_bayes import plug_in_by_row


def test_the_defaults_give_the_reference_averages():
    experiment = repeat(Simulation())
    assert experiment.against_truth == pytest.approx([0.336, 0.121, 0.121, 0.109], abs=0.003)
    assert experiment.against_next == pytest.approx([0.672, 0.457, 0.457, 0.445], abs=0.006)
    assert [values.mean() for values in experiment.winners.values()] == pytest.approx(
        [2.09, 1.01, 1.01, 1.02], abs=0.03
    )


def test_many_platforms_at_once_equal_one_at_a_time():
    _, records, _, years = draw_platforms(Simulation(unequal=True), 20)
    expected = [core.eb_normal_means(x, years**-0.5).post_mean for x in records]
    assert plug_in_by_row(records, 1 / years).post_mean == pytest.approx(np.array(expected), abs=1e-3)


@pytest.mark.parametrize("family", ["normal", "student-t", "laplace"])
def test_tau_is_the_standard_deviation_in_every_family(family):
    assert draw_platforms(Simulation(family=family), 4000)[0].std() == pytest.approx(0.4, abs=0.01)


def test_curves_under_laplace_skill():
    section = simulated_cross_section("laplace", 1.0)
    theta = np.linspace(-15, 15, 30_001)
    posterior = np.exp(-np.sqrt(2) * np.abs(theta) - 0.5 * (section.at[:, None] - theta) ** 2)
    exact, mode, histogram = section.curves.values()
    assert exact == pytest.approx(posterior @ theta / posterior.sum(axis=1), abs=0.01)
    assert mode == pytest.approx(theta[posterior.argmax(axis=1)], abs=0.01)
    assert histogram[np.abs(section.at) < 3] == pytest.approx(exact[np.abs(section.at) < 3], abs=0.2)


def test_observed_skill_is_one_hill_and_no_record_is_lifted():
    rng = np.random.default_rng(0)
    x = np.append(rng.normal(0.5, 0.7, 200), [3.8, 6.0])
    section = observed_cross_section(x, np.full(x.size, 0.55))
    rises = np.diff(section.skill.density(section.at[:, None])[:, 0]) > 0
    assert np.count_nonzero(np.diff(rises)) == 1
    estimates, above = section.curves["Posterior mean, fitted prior"], section.at > 1
    assert (estimates[above] < section.at[above]).all()
