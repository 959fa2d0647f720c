"""The walk-forward test: each year, fit all history so far and score the years that followed."""

from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.errors import InputError
from core.model.model import Model
from core.platform.platform import Platform
from core.platform.returns import Returns
from core.platform.roster import Roster
from core.posterior.prior import FEWEST_TO_LEARN
from core.records.measure import records_of
from core.records.measurement import Measurement
from core.records.records import Records
from core.records.screen import FEWEST_RETURNS
from core.records.shared_luck import MOST_FOR_FULL_MATRIX
from core.review.review import Review
from core.toolkit.empirical_bayes import eb_normal_means

# The years of record that a manager needs, and the years scored. A short file takes the first that fits.
DESIGNS = ((2, 3), (2, 2), (2, 1), (1, 1))
NEARLY = 0.96  # a year of trading days is a few short in some markets
MOST_WORK = 4_000_000  # in returns fitted, over all trials; beyond it, trials are more than a year apart
MOST_MANAGERS = 5000  # a larger platform is tested on a sample, which leaves room for more dates
Z = 1.959964


@dataclass(frozen=True, eq=False)
class Trial:
    """One date. Forecasts are (methods, managers), of the raw Sharpe ratio that followed."""

    label: str
    names: tuple[str, ...]
    methods: tuple[str, ...]  # face value first, and the review's model last
    forecast: Floats
    low: Floats
    high: Floats
    outcome: Floats  # NaN for a manager with too little to score
    years: Floats  # over which each outcome was earned
    open: Bools  # still reporting at that date

    @property
    def winner(self) -> int:
        return int(np.where(self.open, self.forecast[0], -np.inf).argmax())

    def scores(self) -> Floats:
        """Squared error, coverage and mean error, (3, methods), with outcomes weighted by their lengths."""
        seen, errors = ~np.isnan(self.outcome), self.forecast - self.outcome
        held = (self.low <= self.outcome) & (self.outcome <= self.high)
        return np.average(np.array([errors**2, held, errors])[:, :, seen], axis=2, weights=self.years[seen])


@dataclass(frozen=True, eq=False)
class Backtest:
    """Scores are by method. Each trial counts equally."""

    trials: list[Trial]
    years: int | None = None  # scored in each trial; None for the one step of a summary
    sample: int | None = None  # of the managers, if not all

    @property
    def methods(self) -> tuple[str, ...]:
        return self.trials[0].methods

    def _score(self, which: int) -> Floats:
        return np.mean([trial.scores()[which] for trial in self.trials], axis=0)

    @property
    def error(self) -> Floats:
        """Mean squared error."""
        return self._score(0)

    @property
    def coverage(self) -> Floats:
        return self._score(1)

    @property
    def bias(self) -> Floats:
        """The mean of forecast less outcome."""
        return self._score(2)

    @property
    def winners(self) -> Floats:
        """What each method forecast for the best record, then what it delivered, averaged."""
        rows = [
            [*t.forecast[:, t.winner], t.outcome[t.winner]]
            for t in self.trials
            if not np.isnan(t.outcome[t.winner])
        ]
        return np.mean(rows, axis=0) if rows else np.full(len(self.methods) + 1, np.nan)


def _group_average(x: Floats, variance: Floats, groups: Ints) -> tuple[Floats, Floats]:
    sizes = np.bincount(groups)
    return (np.bincount(groups, x) / sizes)[groups], (np.bincount(groups, variance) / sizes**2)[groups]


def _trial(
    label: str, records: Records, model: Model, outcome: Floats, years: Floats, labelled: bool
) -> Trial:
    """Forecasts from `records` alone, of the `years` that follow."""
    x = records.raw
    variance = records.se**2 if records.returns is None else 1 / records.years
    plug_in, ours = eb_normal_means(x, np.sqrt(variance)), model.fit(records).forecast(years)
    rivals = {
        "Face value": (x, variance),
        "Everyone is average": _group_average(x, variance, np.zeros(x.size, dtype=int)),
    }
    if labelled:
        strategies = np.unique(records.roster.strategy, return_inverse=True)[1]
        rivals["Strategy average"] = _group_average(x, variance, strategies)
    rivals["Plug-in empirical Bayes"] = plug_in.post_mean, plug_in.post_sd**2
    simple, doubt = np.swapaxes(list(rivals.values()), 0, 1)
    reach, (low, high) = Z * np.sqrt(doubt + (1 / years if records.is_sharpe else variance)), ours.interval()
    return Trial(
        label,
        records.names,
        (*rivals, "Shortlist"),
        np.vstack([simple, ours.mean]),
        np.vstack([simple - reach, low]),
        np.vstack([simple + reach, high]),
        outcome,
        years,
        ~records.roster.closed,
    )


def _labelled(records: Records | Platform) -> bool:
    return len(set(records.roster.strategy)) > 1


def _long_enough(returns: Returns, years: float) -> Bools:
    raw = returns.raw
    return (raw.years >= NEARLY * years) & (raw.count >= FEWEST_RETURNS) & ~np.isnan(raw.sharpe)


def trial_at(
    cut: int, platform: Platform, measurement: Measurement, model: Model, design: tuple[int, int] = DESIGNS[0]
) -> Trial | None:
    """Fits the first `cut` rows. Who is fitted depends on those alone, not on who survived."""
    assert platform.returns is not None
    (history, horizon), earlier = design, platform.window(slice(cut))
    assert earlier.returns is not None
    fitted = np.flatnonzero(_long_enough(earlier.returns, history))
    if fitted.size < FEWEST_TO_LEARN:
        return None
    roster, today = earlier.roster, earlier.returns.periods[-1]
    since = roster.invested_since
    if earlier.returns.dated:
        since = np.where(since <= today, since, np.datetime64("NaT", "D"))
    # Nor may the fit know who has since been hired, held or closed.
    then = Roster.of(
        roster.names,
        strategy=roster.strategy,
        fund=roster.fund,
        unpooled=roster.unpooled,
        invested_since=since,
    )
    earlier = replace(earlier, roster=then).select(fitted)
    known = records_of(earlier, replace(measurement, periods=(None, None), confirmed=frozenset(then.ids)))
    columns = np.array([then.position(id) for id in known.roster.ids])
    later = platform.returns.window(slice(cut, cut + round(horizon * platform.returns.per_year))).select(
        columns
    )
    scored = _long_enough(later, 1)
    if len(known) < FEWEST_TO_LEARN or not scored.any():
        return None
    names = platform.returns.period_names
    outcome, years = np.where(scored, later.raw.sharpe, np.nan), np.where(scored, later.raw.years, horizon)
    return _trial(f"{names[0]} to {names[cut - 1]}", known, model, outcome, years, _labelled(platform))


def year_ends(returns: Returns, history: int, horizon: int) -> list[int]:
    """The number of rows up to each December with those years on either side or, with none, the last date."""
    rows, per_year = len(returns.periods), returns.per_year
    years = returns.periods.astype("datetime64[Y]") if returns.dated else np.arange(rows) // per_year
    first, last = NEARLY * history * per_year, rows - round(horizon * per_year)
    cuts = [int(cut) for cut in np.flatnonzero(years[1:] != years[:-1]) + 1 if first <= cut <= last]
    return cuts or [last] * (last >= first)


def _affordable(cuts: list[int], managers: int) -> list[int]:
    """Evenly spaced, and always the last."""
    # Up to a size, measuring takes the errors' whole matrix apart.
    fixed = 20_000 + (managers**3 // 1000 if managers <= MOST_FOR_FULL_MATRIX else 0)
    work = sum(cut * managers + fixed for cut in cuts)
    return cuts[:: -max(-(-work // MOST_WORK), 1)][::-1]


def walk_forward(records: Records, measurement: Measurement, model: Model) -> Backtest:
    assert records.returns is not None
    platform = Platform(records.roster, records.returns)
    counts = records.returns.present.cumsum(axis=0, dtype=np.int32)
    for history, horizon in DESIGNS:
        needed = NEARLY * history * records.returns.own_per_year
        cuts = [
            cut
            for cut in year_ends(records.returns, history, horizon)
            if np.sum(counts[cut - 1] >= needed) >= FEWEST_TO_LEARN
        ]
        trials = [
            trial_at(cut, platform, measurement, model, (history, horizon))
            for cut in _affordable(cuts, len(records))
        ]
        if any(trials):
            return Backtest(list(filter(None, trials)), horizon)
    raise InputError(
        f"A backtest needs {FEWEST_TO_LEARN} or more managers with a year of returns, and a year to follow."
    )


def backtest(review: Review) -> Backtest:
    """Of the model on screen. Each trial has its own lengths, so that what-if is dropped."""
    review, records = review.under(years=None), review.records
    if records.returns is not None and len(records) > MOST_MANAGERS:
        some = review.dataset.sample(MOST_MANAGERS)
        return replace(walk_forward(some.records, some.measurement, review.model), sample=MOST_MANAGERS)
    if records.returns is not None:
        return walk_forward(records, review.dataset.measurement, review.model)
    if records.next_period is None:
        raise InputError(
            "A backtest needs later results: upload returns, or add a next-period column to the summary."
        )
    if len(records) < FEWEST_TO_LEARN:
        raise InputError(f"A backtest needs {FEWEST_TO_LEARN} or more managers.")
    years = np.full(len(records), review.recorded_years or 1)
    return Backtest(
        [_trial("The records", records, review.model, records.next_period, years, _labelled(records))]
    )
