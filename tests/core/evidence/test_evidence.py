from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import core
from core.allocation.allocation import Allocation
from core.evidence.backtest import backtest, walk_forward
from core.evidence.mcmc_check import run_check, samplers_for
from core.evidence.priors import compare_priors, estimates_by_tau, leave_one_out, shrinkage_curve
from core.evidence.sensitivity import Sensitivity, sensitivity
from core.evidence.weights import backtest_weights
from core.model.model import Model
from core.posterior.families import prior_named
from core.posterior.propagation import by_scale
from core.records.measurement import Measurement
from core.report.backtest import backtest_finding
from core.report.robustness import mcmc_scope, priors_finding, sensitivity_finding
from core.report.weights import weights_backtest_finding
from tests.support.books import review_with, varied_returns
from tests.support.reviews import review_from, seeded_review, summary_csv
from tests.support.worlds import returns_in

SEEDED = core.seeded_platform()


@pytest.fixture
def returns():
    return returns_in("clusters", np.random.default_rng(2), managers=20, months=96)[0]


def test_the_backtest_does_not_look_ahead(returns):
    changed = returns.copy()
    changed.iloc[24:] = changed.iloc[24:, ::-1].to_numpy() * 2 + 0.01
    changed.iloc[30:, :3] = np.nan  # nor may it know who survives
    before, after = (backtest(review_from(each.to_csv())).trials[0] for each in (returns, changed))
    for part in ("forecast", "low", "high"):
        assert np.array_equal(getattr(before, part), getattr(after, part))
    assert not np.allclose(before.outcome[3:], after.outcome[3:])


def test_the_backtest_scores_as_pandas_would(returns):
    returns.iloc[66:, :4] = np.nan  # they close, and are scored on what they did
    sharpe, errors, winners = lambda part: part.mean() / part.std() * np.sqrt(12), [], []
    for cut in (24, 36, 48, 60):
        earlier, following = sharpe(returns[:cut]), returns[cut : cut + 36]
        months, later = following.count().where(following.count() >= 12, 0), sharpe(following)
        gaps = earlier - later, earlier.mean() - later
        errors.append([[np.average(gap**power, weights=months) for gap in gaps] for power in (2, 1)])
        winners += [[earlier.max(), later[earlier.idxmax()]]] * bool(months[earlier.idxmax()])
    result = backtest(review_from(returns.to_csv()))
    assert np.array([result.error[:2], result.bias[:2]]) == pytest.approx(np.mean(errors, axis=0))
    assert result.winners[[0, -1]] == pytest.approx(np.mean(winners, axis=0))


def test_the_one_step_backtest_admits_defeat():
    rows = "".join(f"F{number},{x},3,{x + 0.1}\n" for number, x in enumerate(SEEDED.sharpe))
    assert "did not win" in backtest_finding(backtest(review_from(f"name,sharpe,years,next\n{rows}")))
    assert "was 2.41 and went on to deliver 1.69" in backtest_finding(backtest(seeded_review()))
    with pytest.raises(core.InputError, match="needs later results"):
        backtest(review_from(summary_csv(SEEDED.sharpe)))


@pytest.mark.parametrize("settings", [{"prior": "student-t", "nu": 3}, {"tau": 0.1}])
def test_the_backtest_fits_the_model_on_screen(settings):
    review = seeded_review(**settings)
    assert backtest(review).trials[0].forecast[-1] == pytest.approx(review.posterior.mean)
    assert review.posterior.mean != pytest.approx(seeded_review().posterior.mean, abs=0.1)


def test_sensitivity_of_a_summary():
    result = sensitivity(seeded_review())
    means = {each.label: each.mean for each in result.variants}
    assert (means["Student-t (4) prior"], means["Laplace prior"]) == pytest.approx((1.2794, 1.2733), abs=1e-3)
    assert means["Average correlation 0.3"] == pytest.approx(
        core.fit(SEEDED.sharpe, np.sqrt(0.7 / 3)).mean[18], abs=1e-3
    )
    assert result.variants[-1].label.startswith(f"Without {SEEDED.names[SEEDED.sharpe.argmin()]},")
    assert sensitivity_finding(result, seeded_review()).startswith("The conclusion survives")


def test_sensitivity_of_returns(returns):
    returns.iloc[:40, 5] = np.nan
    review = review_from(returns.to_csv(), model="plain")
    full = {each.label: each.mean for each in sensitivity(review.under(model="full")).variants}
    assert full["Common window, 2013-05 to 2017-12"] == pytest.approx(
        core.assess(core.measure(returns[40:])).mean[review.focus]
    )
    means = {each.label: each.mean for each in sensitivity(review).variants}
    common = core.measure(returns[40:])
    assert means["Neither correction"] == pytest.approx(
        core.fit(review.records.sharpe, review.years**-0.5).mean[review.focus]
    )
    assert means["Common window, 2013-05 to 2017-12"] == pytest.approx(
        core.fit(common.estimate, common.se, corr=common.corr).mean[review.focus]
    )


def test_a_conclusion_that_hangs_on_the_prior_does_not_survive():
    review = review_from(summary_csv([5, *np.random.default_rng(0).normal(0.5, 0.6, 200)]))
    assert sensitivity_finding(sensitivity(review), review).startswith("The conclusion does not survive")


@pytest.mark.parametrize("family", ["normal", "student-t", "laplace"])
def test_leave_one_out_scores_equal_refits(family):
    x, se = np.append(SEEDED.sharpe[:24], 6), np.full(25, 0.5)
    refits = [
        core.fit(np.delete(x, i), 0.5, family).population.newcomer.with_noise(0.25).density(x[i])[0]
        for i in range(25)
    ]
    records = review_from(summary_csv(x, years=4)).records
    assert leave_one_out(
        records, Model(prior_named(family)), core.fit(x, se, family).population
    ) == pytest.approx(np.log(refits), abs=0.02)


@pytest.mark.parametrize("family", ["normal", "student-t", "laplace", "nonparametric"])
def test_each_curve_passes_through_its_estimates(family):
    post = core.fit(SEEDED.sharpe, SEEDED.se, family)
    assert shrinkage_curve(post.population, SEEDED.sharpe, SEEDED.se[0]) == pytest.approx(post.mean, abs=2e-3)


def test_priors_are_told_apart_only_when_the_data_can():
    few = compare_priors(seeded_review())
    assert (
        "cannot tell" in priors_finding(few, seeded_review())
        and "Tweedie" not in few.curves
        and "200 or more" in few.why_no_tweedie
    )
    rng = np.random.default_rng(0)
    review = review_from(summary_csv(rng.laplace(0, 0.7, 2000) + rng.normal(0, 0.3, 2000), years=11))
    many = compare_priors(review)
    assert "over the Normal" in priors_finding(many, review) and "Tweedie" in many.curves


def test_estimates_by_tau():
    assert estimates_by_tau(seeded_review(), np.array([0, 0.2, 0.8]))[:, 18] == pytest.approx(
        [0.509, 0.712, 1.757], abs=1e-3
    )


def test_the_mcmc_check_passes_and_can_fail():
    review = seeded_review()
    checks = [run_check(review, sampler) for sampler in samplers_for(review)]
    assert [check.failure for check in checks] == [None] * 3
    assert "disagree" in replace(checks[0], tau=checks[0].tau * 1.1).failure
    assert "diverged" in replace(checks[2], divergences=2).failure
    assert "with the estimates" in replace(checks[0], gaps=checks[0].gaps + 0.05).failure


@pytest.mark.parametrize(
    "settings",
    [{}, {"prior": "laplace"}, {"model": "plain"}, {"model": "plain", "prior": "student-t"}],
    ids=str,
)
def test_the_mcmc_check_samples_the_model_in_use(returns, settings):
    review = review_from(returns.to_csv(), **{"prior": "learnt"} | settings)
    (check,) = (run_check(review, sampler) for sampler in samplers_for(review))
    assert check.failure is None and review.prior.name in check.scope
    assert check.exact.mean == review.posterior.tau.mean


def test_the_mcmc_check_catches_a_fault_in_the_integration(returns, monkeypatch):
    monkeypatch.setattr("core.posterior.propagation.by_scale", lambda y, *rest: by_scale(0.8 * y, *rest))
    assert "disagree" in run_check(review_from(returns.to_csv(), prior="student-t"), "Gibbs").failure


def test_labels_add_a_rival_to_the_backtest(returns):
    labels = pd.Series(np.arange(20) % 5, returns.columns)
    trial = walk_forward(core.measure(returns, strategies=labels), Measurement(), Model()).trials[0]
    sharpe = returns[:24].mean() / returns[:24].std() * np.sqrt(12)
    forecast = trial.forecast[trial.methods.index("Strategy average")]
    assert forecast == pytest.approx(sharpe.groupby(labels).transform("mean").to_numpy())


def test_sensitivity_tests_the_decision():
    text = summary_csv(SEEDED.sharpe)
    review = review_from(text, {"correlation": 0.3}, model="plain")
    result = sensitivity(review)
    row = next(each for each in result.variants if each.label == "Average correlation 0")
    assert row.proposal.chance_it_helps == pytest.approx(0.78, abs=0.01)
    assert (result.base.proposal.verdict, row.proposal.verdict) == ("Supported", "Not proven")
    assert "but the decision does not. “Average correlation 0”" in sensitivity_finding(result, review)


def test_the_backtest_of_weights_knows_nothing_of_the_future():
    returns = varied_returns(np.random.default_rng(0), months=60)
    returns.iloc[54:, 0] = np.nan
    result = backtest_weights(review_with(returns))
    equal = returns[24:].fillna(0).mean(axis=1)
    assert result.returns[:, 0] == pytest.approx(equal.to_numpy())
    assert result.delivered.sharpe[0] == pytest.approx(equal.mean() / equal.std() * 12**0.5)
    first = Allocation(review_with(returns[:24], {"capital": 1 / 8})).suggested
    assert result.returns[:12, -1] == pytest.approx((returns[24:36] @ first.amounts).to_numpy())
    assert result.promises[0, :, -1] == pytest.approx(
        [first.effect.after.expected_return, first.effect.after.volatility]
    )
    assert result.moves[:, 2:].max() <= 0.2 + 1e-6
    assert weights_backtest_finding(result).startswith("Shortlist's weights delivered")
    with pytest.raises(core.InputError, match="needs 4 years"):
        backtest_weights(review_with(returns[:47]))


def test_sensitivity_tries_the_full_models_own_assumptions(returns):
    review = review_from(returns.to_csv())
    result, records = sensitivity(review), core.measure(returns)
    means = {each.label: each.mean for each in result.variants}
    plain = core.fit(records.estimate, records.se, corr=records.corr)
    assert means["The plain model"] == pytest.approx(plain.mean[review.focus])
    unpaid = Model(premium=0).fit(records).mean[review.focus]
    assert means["No market premium"] == pytest.approx(unpaid) and unpaid < result.base.mean
    assert "an illustration on equal holdings" in sensitivity_finding(result, review)
    labels = {each.label for each in sensitivity(review.under(model="plain")).variants}
    assert not labels & {"The plain model", "No market premium"}


@pytest.mark.parametrize(
    ("verdicts", "overturned"),
    [
        (["Immaterial", "Not proven"], False),
        (["Immaterial", "Not proven", "Supported"], True),
        (["Supported", "Not proven"], True),
        (["Not proven", "Supported"], False),
    ],
)
def test_a_decision_falls_only_if_what_to_do_changes(verdicts, overturned):
    variants = [SimpleNamespace(proposal=SimpleNamespace(verdict=v, chance_it_helps=0.9)) for v in verdicts]
    assert Sensitivity(variants, 1).overturns("proposal") == overturned


def test_the_backtest_says_when_its_forecasts_leant_one_way():
    def said(shift):
        rows = "".join(f"F{number},{x},3,{x + shift}\n" for number, x in enumerate(SEEDED.sharpe))
        return backtest_finding(backtest(review_from(f"name,sharpe,years,next\n{rows}", model="plain")))

    assert "0.50 too low" in said(0.5) and "0.50 too high" in said(-0.5) and "On average" not in said(0)


def test_the_words_on_priors_and_mcmc_are_of_the_model_in_use(returns):
    review = review_from(returns.to_csv())
    comparison = compare_priors(review)
    assert comparison.approximate and not compare_priors(seeded_review()).approximate
    assert f"{review.posterior.heavy_tails:.0%} chance" in priors_finding(comparison, review)
    assert "uses the Laplace prior" in priors_finding(comparison, review.under(prior="laplace"))
    assert "have fixed it" in mcmc_scope(review.under(tau=0.2)) and "fixed" not in mcmc_scope(review)
