"""A review's performance. The pages, the command line and the pack all render this."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core.arrays import Floats, Ints
from core.errors import InputError
from core.performance.benchmarks import NONE, manager_benchmarks, platform_benchmark
from core.performance.exposures import Exposures
from core.performance.flags import Checks, Expectation, Flag
from core.performance.groups import Groups
from core.performance.likeness import CORRELATION_YEARS, most_alike
from core.performance.periods import last_years, trailing
from core.performance.pro_forma import Contributions, Holdings, ProForma
from core.performance.results import Results, Track, results_of
from core.performance.series import Cast, Group, cast_of
from core.platform.returns import Returns
from core.platform.roster import Roster
from core.review.review import Review

FEW = 5
PLATFORM = "Platform"


@dataclass(frozen=True, eq=False)
class Performance:
    """Arrays follow `roster`, which also has the managers who are too new to rank. A summary is refused."""

    review: Review
    meetings: Sequence[Holdings] = ()  # earlier ones, oldest first

    @cached_property
    def cast(self) -> Cast:
        dataset = self.review.dataset
        return dataset.results.get(cast_of, lambda: cast_of(dataset.platform, dataset.measurement))

    @property
    def managers(self) -> Group:
        return self.cast.managers

    @property
    def roster(self) -> Roster:
        return self.managers.roster

    @cached_property
    def ranked(self) -> Ints:
        """The position here of each of the review's records."""
        return self.roster.positions(self.review.records.roster.ids)

    def _in_order(self, of_ranked: Floats, otherwise: float = np.nan) -> Floats:
        """Figures of the review's records, put in the order here."""
        values = np.full(len(self.roster), otherwise, dtype=float)
        values[self.ranked] = of_ranked
        return values

    @cached_property
    def results(self) -> Results:
        return results_of(self.managers.whole, self.managers.rows)

    @cached_property
    def pro_forma(self) -> ProForma:
        roster, capital = self.roster, self.roster.capital.copy()
        for id, amount in self.review.policy.capital:
            if id in roster:
                capital[roster.position(id)] = amount
        # With none in the files, amounts typed for only some managers do not describe the platform.
        known = roster.has_capital or not np.isnan(capital[self.ranked][roster.active[self.ranked]]).any()
        return ProForma(self.managers, np.nan_to_num(capital) * roster.active * known, self.meetings)

    @cached_property
    def benchmark(self) -> int:
        """The platform's, as a position in `cast.benchmarks`, or NONE."""
        return platform_benchmark(self.cast.benchmarks, dict(self.review.assumptions.benchmarks))

    @cached_property
    def benchmarks(self) -> Ints:
        """Each manager's."""
        return manager_benchmarks(self.roster, self.cast.benchmarks, dict(self.review.assumptions.benchmarks))

    def beside(self, name: str, series: Returns, benchmark: int) -> Track:
        names, total = [name], series.total
        first, last = (int(rows[0]) for rows in series.spans)
        if benchmark != NONE:
            names.append(self.cast.benchmarks.roster.names[benchmark])
            total = np.column_stack([total, self.cast.benchmarks.whole.total[: len(total), benchmark]])
        return Track(names, replace(series, total=total).window(slice(first, last + 1)))

    @cached_property
    def platform(self) -> Track:
        if not self.pro_forma.returns.present.any():
            raise InputError(
                "No capital was invested during these dates. Check the capital and the dates invested."
            )
        name = PLATFORM if len(self.roster) > 1 else self.roster.names[0]
        return self.beside(name, self.pro_forma.returns, self.benchmark)

    def track(self, manager: int) -> Track:
        series = self.managers.whole.select(np.array([manager]))
        return self.beside(self.roster.names[manager], series, self.benchmarks[manager])

    def closest_to(self, manager: int) -> tuple[Ints, Floats, Ints]:
        """Among those who are held or are candidates, over this manager's last few years."""
        monthly = self.managers.monthly
        total = monthly.total[: monthly.spans[1][manager] + 1][last_years(monthly, CORRELATION_YEARS)]
        return most_alike(total, manager, self.roster.active, FEW)

    @cached_property
    def closest_pairs(self) -> list[tuple[int, int, float]]:
        """Of different funds, the most correlated first."""
        other, alike = self.managers.closest
        rows = np.argsort(-alike, kind="stable")[: 2 * FEW].tolist()
        pairs = {tuple(sorted((row, int(other[row])))): float(alike[row]) for row in rows if alike[row] > 0}
        return [(first, second, correlation) for (first, second), correlation in pairs.items()][:FEW]

    @cached_property
    def groups(self) -> Groups:
        return Groups(self.pro_forma)

    @cached_property
    def recent(self) -> int:
        """The first row of the last twelve months, or of the platform's history if that is shorter."""
        return max(trailing(self.managers.returns, 12) or 0, int(self.pro_forma.returns.spans[0][0]))

    @cached_property
    def contributions(self) -> Contributions:
        return self.pro_forma.contributions(self.recent)

    @cached_property
    def exposures(self) -> Exposures:
        dataset, model, chosen = self.review.dataset, self.review.model, self.review.assumptions
        factors = chosen.alpha_against == "factors"
        return dataset.results.get(
            (Exposures, model, chosen.benchmarks, factors),
            lambda: Exposures(self.cast, self.benchmarks, self.ranked, dataset.measurement, model, factors),
        )

    def _checked(self) -> list[Flag]:
        post, smoothing = self.review.posterior, self.review.records.smoothing
        expected = Expectation(
            self._in_order(post.mean, float(post.mean.mean())),
            self._in_order(post.sd, 0),
            self._in_order(np.ones(len(self.ranked)) if smoothing is None else smoothing, 1),
        )
        # NONE picks the last column: the market factor, or nothing.
        benchmarks, factors = self.cast.benchmarks, self.cast.factors
        fallback = (
            factors.monthly.total[:, 0] if len(factors) else np.full(len(benchmarks.monthly.total), np.nan)
        )
        names = np.array(
            [*benchmarks.roster.names, factors.roster.names[0] if len(factors) else ""], dtype=object
        )
        market = np.column_stack([benchmarks.monthly.total, fallback])
        used = self.benchmarks if np.ptp(self.benchmarks) else self.benchmarks[:1]
        return Checks(self.managers, expected, market[:, used], names[self.benchmarks]).flags()

    @cached_property
    def all_flags(self) -> list[Flag]:
        """The most pressing kinds first."""
        review = self.review
        return review.dataset.results.get(
            (Checks, review.model, review.assumptions.benchmarks), self._checked
        )

    @cached_property
    def flags(self) -> dict[int, list[Flag]]:
        """By manager, the most pressing first."""
        found: dict[int, list[Flag]] = {}
        for flag in self.all_flags:
            found.setdefault(flag.manager, []).append(flag)
        return found


def market_figures(review: Review) -> tuple[Floats, Floats]:
    """Beta and raw annual alpha, in the order of the review's records. NaN with no market to use."""
    if review.records.returns is None:
        return np.full(len(review.records), np.nan), np.full(len(review.records), np.nan)
    performance = Performance(review)
    fit = performance.exposures.regression
    return fit.betas[performance.ranked, 0], fit.alpha[performance.ranked]


def betas(review: Review) -> Floats:
    """Each ranked manager's, so that a portfolio's beta is its weights times these."""
    return market_figures(review)[0]
