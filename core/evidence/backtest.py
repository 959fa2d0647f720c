"""Fit on earlier years, score on later ones."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from core.errors import InputError
from core.posterior.fit import fit
from core.posterior.prior import FEWEST_TO_LEARN
from core.records.measure import records_from
from core.records.raw import raw_statistics
from core.records.records import Records
from core.review.phrases import counted, decimal, percent, span
from core.toolkit.empirical_bayes import eb_normal_means

METHODS = ("Face value", "Everyone is average", "Plug-in empirical Bayes", "Shortlist")
WINDOW_YEARS = 3
COMPLETE = 0.975  # of a window's periods: every month, or all days but a few holidays
MOST_CELLS = 20_000_000  # fitted over all windows; beyond it, windows are more than a year apart
TIE = 0.03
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
    design: str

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

    @property
    def outcome(self) -> str:
        error, winners = self.error, self.winners
        rival = int(error[:-1].argmin())
        gap, name = error[-1] / max(error[rival], 1e-300) - 1, f"“{METHODS[rival]}”"
        if abs(gap) < TIE:
            sentences = [f"Shortlist and {name} forecast about equally well."]
        elif gap < 0:
            sentences = [
                f"Shortlist forecast best, with {percent(-gap, 0)} less error than the next best, {name}."
            ]
        else:
            sentences = [f"Shortlist did not win: it had {percent(gap, 0)} more error than {name}."]
        narrow = ", so they were too narrow" if self.coverage[-1] < 0.88 else ""
        sentences.append(f"Its 95% ranges held {percent(self.coverage[-1], 0)} of the outcomes{narrow}.")
        if not np.isnan(winners[-1]):
            who = "The best record was" if len(self.trials) == 1 else "The best records averaged"
            record, forecast, delivered = (decimal(value) for value in winners[[0, -2, -1]])
            still = " Even that was too hopeful." if winners[-2] > winners[-1] + 0.05 else ""
            sentences.append(
                f"{who} {record} and went on to deliver {delivered}; Shortlist had forecast"
                f" {forecast}.{still}"
            )
        if gone := sum(np.isnan(trial.outcome[trial.winner]) for trial in self.trials):
            sentences.append(f"{counted(gone, 'winner')} stopped reporting and could not be scored.")
        return " ".join(sentences)


def trial(label: str, records: Records, outcome: Floats, later_variance: Floats) -> Trial:
    """Forecasts from `records` alone. `later_variance` is the luck in each outcome."""
    x = records.sharpe
    variance = records.se**2 if records.periods_per_year is None else 1 / records.years
    plug_in, post = (
        eb_normal_means(x, np.sqrt(variance)),
        fit(records.estimate, records.se, corr=records.corr),
    )
    simple = np.array([x, np.full(x.size, x.mean()), plug_in.post_mean])
    reach = Z * np.sqrt(
        np.array([variance, np.full(x.size, variance.mean() / x.size), plug_in.post_sd**2]) + later_variance
    )
    if records.periods_per_year is not None:
        later_variance = later_variance * (1 + post.mean**2 / (2 * records.periods_per_year))
    # A manager who smoothed will go on smoothing, and it is the raw ratio that is scored.
    ours = post.marginals.with_noise(
        later_variance, 1 if records.smoothing is None else 1 / records.smoothing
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


def _complete_sharpe(returns: Floats, periods_per_year: float) -> Floats:
    raw = raw_statistics(returns, periods_per_year)
    return np.where(raw.count >= COMPLETE * len(returns), raw.sharpe, np.nan)


def _walk_forward(records: Records) -> Backtest:
    assert records.returns is not None and records.periods_per_year is not None
    returns, per_year = records.returns.to_numpy(), round(records.periods_per_year)
    labels = records.period_names
    for years in range(min(WINDOW_YEARS, len(returns) // (2 * per_year)), 0, -1):
        length, trials = years * per_year, []
        starts = range(0, len(returns) - 2 * length + 1, per_year)
        step = -(-len(starts) * length * len(records) // MOST_CELLS)
        for start in starts[::step] if length >= 3 else ():
            earlier, later = returns[start : start + length], returns[start + length : start + 2 * length]
            # Who is fitted depends on the earlier window alone, not on who survived.
            fitted = np.flatnonzero(~np.isnan(_complete_sharpe(earlier, per_year)))
            outcome = _complete_sharpe(later[:, fitted], per_year)
            if np.sum(~np.isnan(outcome)) >= FEWEST_TO_LEARN:
                known = records_from(
                    [records.names[column] for column in fitted], earlier[:, fitted], per_year
                )
                label = f"{labels[start]} to {labels[start + length - 1]}"
                trials.append(trial(label, known, outcome, np.full(fitted.size, 1 / years)))
        if trials:
            return Backtest(
                trials,
                f"{counted(len(trials), 'window')}, each fitted on {counted(years, 'year')} and scored on the"
                f" next {span(years)}, for managers who reported throughout. Windows overlap, so small gaps"
                " are noise, and managers missing from the file flatter every method.",
            )
    raise InputError(
        f"A backtest needs {FEWEST_TO_LEARN} or more managers who all reported through the same two years or"
        " more."
    )


def backtest(records: Records) -> Backtest:
    """Of the default model, whatever the sliders say."""
    if records.returns is not None:
        return _walk_forward(records)
    if records.next_period is None:
        raise InputError(
            "A backtest needs later results: upload returns, or add a next-period column to the summary."
        )
    if len(records) < FEWEST_TO_LEARN:
        raise InputError(f"A backtest needs {FEWEST_TO_LEARN} or more managers.")
    later = np.full(len(records), 1 / np.median(records.years)) if records.is_sharpe else records.se**2
    design = (
        "One step, from the records to the next period, taken to be as long as a typical record. One step is"
        " weak evidence."
    )
    return Backtest([trial("The records", records, records.next_period, later)], design)
