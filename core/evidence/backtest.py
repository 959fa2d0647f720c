"""Fit on earlier years, score on later ones."""

from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Floats
from core.errors import InputError
from core.model.model import Model
from core.platform.returns import Returns
from core.posterior.prior import FEWEST_TO_LEARN
from core.records.measure import records_of
from core.records.records import Records
from core.review.review import Review
from core.toolkit.empirical_bayes import eb_normal_means

METHODS = ("Face value", "Everyone is average", "Plug-in empirical Bayes", "Shortlist")
WINDOW_YEARS = 3
MOST_CELLS = 20_000_000  # fitted over all windows; beyond it, windows are more than a year apart
Z = 1.959964


@dataclass(frozen=True, eq=False)
class Trial:
    """One window. Forecasts are (methods, managers), of the raw Sharpe ratio that followed."""

    label: str
    names: tuple[str, ...]
    forecast: Floats
    low: Floats
    high: Floats
    outcome: Floats  # NaN for a manager who did not see the later window out

    @property
    def winner(self) -> int:
        return int(self.forecast[0].argmax())

    def scores(self) -> Floats:
        """Squared error and coverage, (2, methods)."""
        seen = ~np.isnan(self.outcome)
        held = (self.low <= self.outcome) & (self.outcome <= self.high)
        return np.array([(self.forecast - self.outcome) ** 2, held])[:, :, seen].mean(axis=2)


@dataclass(frozen=True, eq=False)
class Backtest:
    trials: list[Trial]
    years: int | None = None  # in each window; None for the one step of a summary

    @property
    def error(self) -> Floats:
        """Mean squared error by method. Each window counts equally."""
        return np.mean([trial.scores()[0] for trial in self.trials], axis=0)

    @property
    def coverage(self) -> Floats:
        return np.mean([trial.scores()[1] for trial in self.trials], axis=0)

    @property
    def winners(self) -> Floats:
        """What each method forecast for the best record, then what it delivered, averaged."""
        rows = [
            [*t.forecast[:, t.winner], t.outcome[t.winner]]
            for t in self.trials
            if not np.isnan(t.outcome[t.winner])
        ]
        return np.mean(rows, axis=0) if rows else np.full(len(METHODS) + 1, np.nan)


def trial(label: str, records: Records, model: Model, outcome: Floats, years: float) -> Trial:
    """Forecasts from `records` alone, of the `years` that follow."""
    x = records.raw
    variance = records.se**2 if records.returns is None else 1 / records.years
    later_variance = 1 / years if records.is_sharpe else variance
    plug_in, ours = eb_normal_means(x, np.sqrt(variance)), model.fit(records).forecast(years)
    simple = np.array([x, np.full(x.size, x.mean()), plug_in.post_mean])
    reach = Z * np.sqrt(
        np.array([variance, np.full(x.size, variance.mean() / x.size), plug_in.post_sd**2]) + later_variance
    )
    low, high = ours.interval()
    forecast = np.vstack([simple, ours.mean])
    return Trial(
        label,
        records.names,
        forecast,
        np.vstack([simple - reach, low]),
        np.vstack([simple + reach, high]),
        outcome,
    )


def _complete_sharpe(returns: Returns) -> Floats:
    return np.where(returns.complete, returns.raw.sharpe, np.nan)


def _walk_forward(review: Review) -> Backtest:
    dataset, records = review.dataset, review.records
    assert records.returns is not None
    returns, per_year = records.returns, round(records.returns.per_year)
    labels = records.returns.period_names
    ranked = dataset.platform.select(
        np.array([dataset.platform.roster.position(id) for id in records.roster.ids])
    )
    confirmed = frozenset(records.roster.ids)
    for years in range(min(WINDOW_YEARS, len(labels) // (2 * per_year)), 0, -1):
        length, trials = years * per_year, []
        starts = range(0, len(labels) - 2 * length + 1, per_year)
        step = -(-len(starts) * length * len(records) // MOST_CELLS)
        for start in starts[::step] if length >= 3 else ():
            earlier, later = (returns.window(slice(at, at + length)) for at in (start, start + length))
            # Who is fitted depends on the earlier window alone, not on who survived.
            fitted = np.flatnonzero(~np.isnan(_complete_sharpe(earlier)))
            outcome = _complete_sharpe(later.select(fitted))
            if np.sum(~np.isnan(outcome)) >= FEWEST_TO_LEARN:
                window = replace(dataset.measurement, periods=(start, start + length), confirmed=confirmed)
                known = records_of(ranked.select(fitted), window)
                label = f"{labels[start]} to {labels[start + length - 1]}"
                trials.append(trial(label, known, review.model, outcome, years))
        if trials:
            return Backtest(trials, years)
    raise InputError(
        f"A backtest needs {FEWEST_TO_LEARN} or more managers who all reported through the same two years or"
        " more."
    )


def backtest(review: Review) -> Backtest:
    """Of the model on screen. Each window has its own length, so that what-if is dropped."""
    review, records = review.under(years=None), review.records
    if records.returns is not None:
        return _walk_forward(review)
    if records.next_period is None:
        raise InputError(
            "A backtest needs later results: upload returns, or add a next-period column to the summary."
        )
    if len(records) < FEWEST_TO_LEARN:
        raise InputError(f"A backtest needs {FEWEST_TO_LEARN} or more managers.")
    years = review.recorded_years or 1
    return Backtest([trial("The records", records, review.model, records.next_period, years)])
