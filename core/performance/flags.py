"""Who needs attention. Each check uses monthly (or slower) returns; docs/monitoring.md has its rate."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from scipy.special import ndtr, stdtr

from core.arrays import Bools, Floats, centred
from core.performance.likeness import average_of_others, correlations
from core.performance.periods import compound, is_late, last_years
from core.performance.results import drawdowns, growth
from core.performance.series import Group
from core.platform.raw import raw_statistics

# The chance, for an ordinary manager, below which each check speaks.
CHANCES = {"loss": 0.01, "drawdown": 0.02, "volatility": 0.005, "correlation": 0.003, "smooth": 0.005}
SMALLEST_LOSS, HEAVY_LOSS, FAR_BEHIND = 0.02, 0.15, 3
FEWEST_PEERS = 5
USUAL_RISK_YEARS = 3
FEWEST_FOR_RISK = 9
LEAST_JUMP = 1.5
DRIFT_YEARS, LEAST_DRIFT = 2, 0.4
FEWEST_FOR_SHAPE = 24
TAIL_DEPTH, TAIL_SKEW, TAIL_OVER_GAIN = 6, -2, 2
LEAST_AUTOCORRELATION, FEWEST_LOSSES = 0.4, 0.1
TWIN, TWIN_APART_FROM_OTHERS, SAME = 0.95, 0.75, 0.99
SD_PER_MEDIAN_DEVIATION = 1.4826
# Searching n start dates multiplies the chance of a surprise z by about 1 + SCAN·z²·ln n.
SCAN = 0.25
LEAST_UNSEEN = 0.5


@dataclass(frozen=True)
class Flag:
    manager: int
    kind: str
    figures: dict[str, float]
    other: str = ""  # the series that the figures refer to


@dataclass(frozen=True, eq=False)
class Expectation:
    """What the review believes of each manager, (k,)."""

    sharpe: Floats
    sd: Floats
    smoothing: Floats  # true risk is the reported risk over this


def _raise(kind: str, where: Bools, others: np.ndarray | None = None, **figures: Floats) -> Iterator[Flag]:
    for row in np.flatnonzero(where).tolist():
        shown = {name: float(values[row]) for name, values in figures.items()}
        yield Flag(row, kind, shown, "" if others is None else str(others[row]))


@dataclass(frozen=True, eq=False)
class Checks:
    managers: Group
    expected: Expectation
    # Each manager's benchmark, or the market: names, and monthly returns, in one column if all share it.
    market: Floats = field(repr=False)
    market_names: np.ndarray

    @property
    def total(self) -> Floats:
        return self.managers.monthly.total

    @property
    def per_year(self) -> float:
        return self.managers.monthly.per_year

    @cached_property
    def _own_last(self) -> Floats:
        """Total and excess returns, each moved down to end on the last row, so the late are checked too."""
        monthly, rows = self.managers.monthly, len(self.total)
        moved, behind = np.array([self.total, monthly.excess]), rows - 1 - monthly.spans[1]
        for lag in np.unique(behind[behind > 0]):
            moved[:, :, behind == lag] = np.roll(moved[:, :, behind == lag], lag, axis=1)
        return moved

    def _usual_risk(self, total: Floats) -> tuple[Floats, Floats]:
        """Volatility over the last few years of these rows, and its degrees of freedom."""
        raw = raw_statistics(total[last_years(self.managers.monthly, USUAL_RISK_YEARS)], self.per_year)
        enough = (raw.count >= FEWEST_FOR_RISK) & (raw.volatility > 1e-9)
        return np.where(enough, raw.volatility, np.nan), raw.count - 1.0

    def _surprise(self, excess: Floats, years: Floats | float, volatility: Floats) -> Floats:
        """A sum of excess returns against what the estimate leads one to expect, in standard deviations.

        The estimate has already moved toward these returns, so the gap varies less than luck's √years.
        """
        expected = self.expected
        unseen = np.maximum(1 - expected.sd**2 * years, LEAST_UNSEEN)
        with np.errstate(divide="ignore", invalid="ignore"):
            in_risks = excess * expected.smoothing / volatility
            return (in_risks - expected.sharpe * years) / np.sqrt(years * unseen)

    def _loss_over(self, months: int) -> tuple[Floats, Floats, Floats]:
        """The return, the chance of one so low, and the volatility before it."""
        (total, excess), rows = self._own_last, max(round(months * self.per_year / 12), 1)
        usual, freedom = self._usual_risk(total[:-rows])
        surprise = self._surprise(excess[-rows:].sum(axis=0), rows / self.per_year, usual)
        return compound(total[-rows:]), stdtr(freedom, surprise), usual

    def losses(self) -> Iterator[Flag]:
        """Over a year or, failing that, a quarter, which gets a third of the allowance."""
        flagged = np.zeros(len(self.managers), dtype=bool)
        for months, share in ((12, 1), (3, 1 / 3))[: 1 + (self.per_year >= 4)]:
            loss, chance, usual = self._loss_over(months)
            found = ~flagged & (loss < -SMALLEST_LOSS) & (chance < share * CHANCES["loss"])
            length = np.full(loss.size, months)
            yield from _raise("loss", found, loss=loss, months=length, chance=chance, volatility=usual)
            flagged |= found
        yield from self._laggards(~flagged)

    def _laggards(self, among: Bools) -> Iterator[Flag]:
        """A heavy year's loss, far from the others' results, matters however risky the manager."""
        year, chance, usual = self._loss_over(12)
        others = year[self.managers.roster.active & ~np.isnan(chance)]
        if others.size >= FEWEST_PEERS:
            typical = np.median(others)
            spread = SD_PER_MEDIAN_DEVIATION * np.median(np.abs(others - typical))
            found = among & ~np.isnan(chance) & (year < -HEAVY_LOSS) & (year < typical - FAR_BEHIND * spread)
            yield from _raise(
                "laggard", found, loss=year, typical=np.full(year.size, typical), volatility=usual
            )

    def deep_drawdowns(self) -> Iterator[Flag]:
        """The fall since the peak for the time it took, given that a peak is the worst place to start."""
        monthly, path = self.managers.monthly, drawdowns(growth(self.total))
        until_peak = np.logical_or.accumulate(path[::-1] == 0, axis=0)[::-1]
        falling = monthly.present & ~until_peak
        # The fall must not excuse itself, so risk is taken from before it if there is enough of that.
        whole, before = monthly.raw, raw_statistics(np.where(until_peak, self.total, np.nan), self.per_year)
        enough = (before.count >= FEWEST_FOR_SHAPE) & (before.volatility > 1e-9)
        usual = np.where(enough, before.volatility, whole.volatility)
        freedom, years = (
            np.where(enough, before.count, whole.count) - 1.0,
            falling.sum(axis=0) / self.per_year,
        )
        surprise = self._surprise(monthly.excess.sum(axis=0, where=falling), years, usual)
        chance = stdtr(freedom, surprise) * (1 + np.log(whole.count) * surprise**2 * SCAN)
        found = (path[-1] < -SMALLEST_LOSS) & (surprise < 0) & (chance < CHANCES["drawdown"])
        found &= whole.count >= FEWEST_FOR_RISK
        return _raise(
            "drawdown", found, drawdown=path[-1], months=12 * years, chance=chance, volatility=usual
        )

    def volatility_jumps(self) -> Iterator[Flag]:
        """The last year against the years before, with an error that allows for fat tails."""
        total, rows = self._own_last[0], max(round(self.per_year), 1)
        (before, freedom), (now, recent) = self._usual_risk(total[:-rows]), self._usual_risk(total[-rows:])
        used = ~np.isnan(total)
        scale = np.where(np.arange(len(total))[:, None] < len(total) - rows, before, now)
        with np.errstate(divide="ignore", invalid="ignore"):
            squares = (centred(total, used) / scale) ** 2
            kurtosis = used.sum(axis=0) * (squares**2).sum(axis=0) / squares.sum(axis=0) ** 2
            error = np.sqrt((np.maximum(kurtosis, 3) - 1) * (1 / freedom + 1 / recent))
            chance = ndtr(-2 * np.log(now / before) / error)
        found = (now > LEAST_JUMP * before) & (chance < CHANCES["volatility"])
        return _raise("volatility", found, now=now, before=before)

    def _peers(self) -> tuple[Floats, np.ndarray]:
        """The average of the rest of each manager's strategy or, if that is small, of the platform."""
        peers, strategy = average_of_others(self.total, self.total), self.managers.roster.strategy
        names = np.full(len(strategy), "the other managers", dtype=object)
        labels, counts = np.unique(strategy, return_counts=True)
        for label in labels[(counts > 2) & (labels != "")]:
            members = strategy == label
            peers[:, members] = average_of_others(self.total[:, members], self.total[:, members])
            names[members] = f"the other {label} managers"
        return peers, names

    def _typical(self, values: Floats) -> Floats:
        """The median of each manager's strategy, or zero if it has too few."""
        strategy, typical = self.managers.roster.strategy, np.zeros(len(values))
        for label in set(strategy):
            if (known := values[(strategy == label) & np.isfinite(values)]).size >= FEWEST_PEERS:
                typical[strategy == label] = np.median(known)
        return typical

    def drifts(self) -> Iterator[Flag]:
        """A change in correlation (Fisher's z) with the market or with peers, beyond the whole strategy's."""
        rows, flagged = round(DRIFT_YEARS * self.per_year), np.zeros(len(self.managers), dtype=bool)
        for other, names in ((self.market, self.market_names), self._peers()):
            now, recent = correlations(self.total[-rows:], other[-rows:], FEWEST_FOR_SHAPE * 3 // 4)
            before, earlier = correlations(self.total[:-rows], other[:-rows], FEWEST_FOR_SHAPE)
            with np.errstate(divide="ignore", invalid="ignore"):
                shift, error = (
                    np.arctanh(now) - np.arctanh(before),
                    np.sqrt(1 / (recent - 3) + 1 / (earlier - 3)),
                )
                own = np.minimum(np.abs(shift), np.abs(shift - self._typical(shift))) / error
            found = ~flagged & (2 * ndtr(-own) < CHANCES["correlation"])
            found &= np.abs(now - before) >= LEAST_DRIFT
            yield from _raise("correlation", found, names, now=now, before=before)
            flagged |= found

    def rare_losses(self) -> Iterator[Flag]:
        """The shape of selling insurance: small steady gains, and a loss far beyond any of them."""
        monthly = self.managers.monthly
        deviations, count = centred(self.total, monthly.present), monthly.raw.count
        squares = deviations**2
        with np.errstate(divide="ignore", invalid="ignore"):
            skew = np.sqrt(count) * np.einsum("ij,ij->j", squares, deviations) / squares.sum(axis=0) ** 1.5
        for manager in np.flatnonzero((count >= FEWEST_FOR_SHAPE) & (skew < TAIL_SKEW)).tolist():
            own = self.total[monthly.present[:, manager], manager]
            worst, middle, best = float(own.min()), np.median(own), float(own.max())
            usual = float(SD_PER_MEDIAN_DEVIATION * np.median(np.abs(own - middle)))
            deep = middle - worst > max(TAIL_DEPTH * usual, TAIL_OVER_GAIN * (best - middle))
            if usual > 0 and deep and worst < -SMALLEST_LOSS:
                row = float(np.nanargmin(self.total[:, manager]))
                yield Flag(manager, "rare_losses", {"row": row, "worst": worst, "usual": usual, "best": best})

    def too_smooth(self) -> Iterator[Flag]:
        monthly = self.managers.monthly
        follows, pairs = correlations(monthly.excess[1:], monthly.excess[:-1], FEWEST_FOR_SHAPE - 1)
        found = (follows >= LEAST_AUTOCORRELATION) & (ndtr(-follows * np.sqrt(pairs)) < CHANCES["smooth"])
        yield from _raise("smooth", found, autocorrelation=follows)
        count, losses = monthly.raw.count, (monthly.excess < 0).sum(axis=0)
        steady = ~found & (count >= FEWEST_FOR_SHAPE) & (losses <= FEWEST_LOSSES * count)
        yield from _raise("steady", steady, losses=losses, periods=count)

    def late(self) -> Iterator[Flag]:
        returns = self.managers.returns
        return _raise(
            "late", is_late(returns) & (self.managers.roster.standing == "held"), row=returns.spans[1]
        )

    def twins(self) -> Iterator[Flag]:
        """All but the same; or alike, and not merely because every manager follows one market."""
        (other, alike), total = self.managers.closest, self.managers.recent
        found = alike >= TWIN
        close, pair = alike[found], (total[:, found], total[:, other[found]])
        both = ~np.isnan(pair[0] + pair[1])
        rest = np.where(both, average_of_others(total, *pair), np.nan)
        own, theirs = (correlations(each, rest)[0] for each in pair)
        with np.errstate(divide="ignore", invalid="ignore"):
            apart = (close - own * theirs) / np.sqrt((1 - own**2) * (1 - theirs**2))
        found[alike >= TWIN] = ((close >= SAME) | ~(apart < TWIN_APART_FROM_OTHERS)) & (
            both.sum(axis=0) >= FEWEST_FOR_SHAPE * 3 // 4
        )
        return _raise(
            "twin", found, np.array(self.managers.roster.names, dtype=object)[other], correlation=alike
        )

    def flags(self) -> list[Flag]:
        """Of managers who are held or are candidates, with the most pressing kinds first."""
        checks = (
            self.losses,
            self.deep_drawdowns,
            self.late,
            self.volatility_jumps,
            self.drifts,
            self.rare_losses,
            self.too_smooth,
            self.twins,
        )
        active = self.managers.roster.active
        return [flag for check in checks for flag in check() if active[flag.manager]]
