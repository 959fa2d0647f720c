import numpy as np
import pytest

import core
from core import InputError
from core.phrases import a_chance, chance, decimal
from core.report.verdict import tau_plausibility, verdict
from tests.support.reviews import id_of, review_from, seeded_review, summary_csv
from tests.support.worlds import returns_in


def said(review):
    return " ".join(verdict(review).sentences())


def test_the_seeded_verdict():
    assert said(seeded_review()).startswith(
        "Manager 19 has the best record, 2.41. Expect about 1.11 (95% range 0.40 to 2.02). There is a 25%"
        " chance that this is truly the best manager, and a 6% chance of losing to cash over the next three"
        " years. Empirical-Bayes estimate: 1.14. Priors: normal"
    )


def test_every_departure_is_stated():
    text = said(seeded_review(years=6, tau=0.2, prior="student-t", nu=6, horizon=1))
    assert all(
        words in text for words in ("over 6 years, not 3", "fixed at 0.20", "Student-t (6)", "the next year")
    )
    assert seeded_review(years=6).posterior.mean[18] == pytest.approx(1.782, abs=1e-3)
    assert [tau_plausibility(seeded_review(tau=tau)).split()[6] for tau in (0.4, 1.0)] == [
        "plausible:",
        "implausible:",
    ]


def test_lengths_scale_in_proportion():
    review = review_from("name,sharpe,years\nA,1,2\nB,0.5,4\nC,0,10\n", years=8)
    assert review.years == pytest.approx([4, 8, 20])
    assert review.se == pytest.approx(review.years**-0.5)


def test_records_that_cannot_be_told_apart_keep_their_width():
    review = review_from(summary_csv([0.3, 0.4, 0.5, 0.6, 0.7]))
    assert "cannot tell these managers apart" in said(review)
    assert np.diff(review.intervals, axis=0).min() > 1


def test_few_managers():
    assert "cannot be learnt. It is set at 0.40" in said(review_from(summary_csv([0.3, 1.4])))
    assert "Expect about 0.30" in said(review_from(summary_csv([0.3])))


def test_both_winners_are_named():
    text = said(
        review_from("name,sharpe,years\nLucky,2,1\nSteady,1.5,20\nC,0,5\nD,0.2,5\nE,0.5,5\nF,-0.2,9\n")
    )
    assert text.startswith("Lucky has the best record") and "Steady has the best shrunk estimate" in text


def test_a_closed_manager_informs_the_fit_and_gets_no_headline():
    rows = "Gone,3,9,yes\nLive,1.2,9,no\nC,0,5,no\nD,0.2,5,no\nE,0.5,5,no\n"
    review = review_from(f"name,sharpe,years,closed\n{rows}")
    assert said(review).startswith("Live has the best record of those still running") and "Gone" not in said(
        review
    )
    assert review.posterior.mean == pytest.approx(review_from(f"name,sharpe,years,x\n{rows}").posterior.mean)


def test_a_spread_beyond_all_reason():
    assert said(seeded_review(tau=1e-300)) == said(seeded_review(tau=0))
    with pytest.raises(InputError, match=r"far too large for records of −?\d\.\d\d to \d\.\d\d\.$"):
        seeded_review(tau=1e50)


def test_a_star_is_believed_and_sent_for_due_diligence():
    text = summary_csv([5, *np.random.default_rng(0).normal(0.5, 0.6, 200)])
    assert review_from(text).posterior.mean[0] > 4 and "Fund 0's record is too good" in said(
        review_from(text)
    )
    assert "due diligence: Fund 0." in said(review_from(text, focus=id_of("Fund 1")))
    assert "too far from the rest" not in said(review_from(text))
    assert "too far from the rest" in said(review_from(text, prior="normal"))


def test_a_short_record_that_luck_cannot_explain_is_not_called_ordinary_with_confidence():
    returns = returns_in("clean", np.random.default_rng(0), managers=150, months=120)[0]
    noise = np.random.default_rng(1).normal(size=15)
    star = 0.01 * (
        10 / np.sqrt(12) + (noise - noise.mean()) / noise.std(ddof=1)
    )  # t = 11, on 14 degrees of freedom
    returns.iloc[:, 0] = np.append(np.full(105, np.nan), star)
    review = review_from(returns.to_csv(), options={"include": [returns.columns[0]]})
    assert review.intervals[1][0] > 8 and "calls for due diligence" in said(review)


def test_a_vast_record_calls_for_due_diligence_even_if_it_is_not_believed():
    text = "name,sharpe,years\nA,5,0.5\n" + "".join(f"M{n},0.5,20\n" for n in range(200))
    review = review_from(text, options={"include": ["A"]}, prior="normal")
    assert review.posterior.mean[0] < 1 and not review.outlying[0]
    assert "calls for due diligence" in said(review)


def test_a_lone_manager_is_not_called_the_best():
    text = said(review_from("name,sharpe,years\nA,1,5\n"))
    assert "truly the best" not in text and "of losing to cash" in text


def test_put_sellers_get_a_caution_even_when_all_are_alike():
    returns = returns_in("clean", np.random.default_rng(0), managers=8, months=60)[0]
    text = said(review_from((0.008 + returns / 5).to_csv()))
    assert "<1% chance" in text and "calls for due diligence" in text


def test_the_words_on_cash_are_true_of_what_was_computed():
    text = returns_in("clean", np.random.default_rng(0), managers=8)[0].to_csv()
    assert "losing to cash" not in said(review_from(text)) and "No cash was subtracted" in said(
        review_from(text)
    )
    for cash in ("2%", "excess"):
        assert "losing to cash" in said(review_from(text, {"cash": cash}))
        assert "No cash" not in said(review_from(text, {"cash": cash}))


def test_uploads_get_the_model_that_python_calls_assess():
    returns = returns_in("clusters", np.random.default_rng(0), managers=20)[0]
    records = core.measure(returns)
    assert review_from(returns.to_csv()).posterior.mean == pytest.approx(core.assess(records).mean)
    assert review_from(returns.to_csv(), model="plain").posterior.mean == pytest.approx(
        core.fit(records.estimate, records.se, corr=records.corr).mean
    )
    few = returns.iloc[:, :3]
    assert review_from(few.to_csv()).posterior.mean == pytest.approx(core.assess(core.measure(few)).mean)
    assert "shared market expected to earn 0.00 ± 0.25" in said(review_from(returns.to_csv(), premium=0))


def test_smoothing_is_stated():
    text = said(
        review_from(
            returns_in("smoothed", np.random.default_rng(0), months=120)[0].to_csv(),
            focus=id_of("Fund 0"),
            prior="laplace",
        )
    )
    assert "Fund 0's returns look smoothed" in text


def test_wording_of_numbers():
    assert [chance(p) for p in (0, 0.004, 0.01, 0.5, 0.996, 1)] == ["<1%", "<1%", "1%", "50%", ">99%", ">99%"]
    assert (a_chance(0.8), decimal(-0.001), decimal(-1.5)) == ("an 80% chance", "0.00", "−1.50")


@pytest.mark.parametrize(
    "settings",
    [
        {"years": "nan"},
        {"tau": "-1"},
        {"horizon": "soon"},
        {"prior": "x"},
        {"capital": "1:5"},
        {"capital": {id_of("Manager 1"): -5}},
        {"focus": "1.5"},
    ],
)
def test_bad_settings_are_refused(settings):
    with pytest.raises(InputError):
        seeded_review(**settings)


def test_a_fixed_spread_does_not_change_what_the_records_can_tell():
    rows = "".join(f"F{at},{at % 2 + at / 50},10,{'AB'[at % 2]}\n" for at in range(20))
    for tau in (None, 0, 1.2):
        text = said(review_from(f"name,sharpe,years,strategy\n{rows}", tau=tau))
        assert "Among managers who trade alike, luck alone" in text and "cannot tell" not in text
