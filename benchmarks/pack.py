"""What the pack costs, beside the work that the pages do for the same review."""

import time
from collections.abc import Callable
from typing import Any

import numpy as np

from benchmarks.measuring import duration, print_table
from components.pack.contents import pack_of
from components.pack.forms import FORMS
from components.pack.paper import Paper
from core.allocation.allocation import Allocation
from core.evidence.kept import backtest_of, weights_backtest_of
from core.evidence.sensitivity import sensitivity
from core.performance.performance import Performance
from core.platform.roster import MOST_MANAGERS
from core.records.shared_luck import MOST_FOR_FULL_MATRIX
from core.review.review import Review
from tests.support.books import review_with, varied_returns
from tests.support.worlds import returns_in

MONTHS, STRATEGIES = 120, 6


def book(managers: int) -> Review:
    rng = np.random.default_rng(0)
    strategies = [f"Strategy {at % STRATEGIES}" for at in range(managers)]
    facts = {"capital": rng.uniform(5, 80, managers).round(), "money": "$m", "strategy": strategies}
    return review_with(varied_returns(rng, managers, MONTHS), facts, confirmed=True)


def timed(work: Callable[..., Any], *arguments: Any) -> tuple[float, Any]:
    start = time.process_time()
    result = work(*arguments)
    return time.process_time() - start, result


def sums_of_the_pages(review: Review) -> tuple[Any, ...]:
    performance = Performance(review)
    found = performance.flags, performance.contributions, Allocation(review).suggested.effect
    return *found, sensitivity(review), backtest_of(review), weights_backtest_of(review)


def row(managers: int) -> list[str]:
    """Each side has its own copy of the book, so that neither uses the other's fits."""
    pages, _ = timed(sums_of_the_pages, book(managers))
    contents, pack = timed(pack_of, Paper(Performance(book(managers))))
    (html, page), (workbook, _) = (timed(make, pack) for make in FORMS.values())
    times = map(duration, (contents + html, contents + workbook))
    return [f"{managers:,}", *times, f"{(contents + html) / pages:.1f}", f"{len(page) / 1e6:.1f} MB"]


def step(world: str, model: str) -> str:
    """The most that an estimate moves when a manager joins as the 1,001st, and as the 1,000th."""
    most = MOST_FOR_FULL_MATRIX
    returns = returns_in(world, np.random.default_rng(0), most + 1, MONTHS)[0]

    def move(others: int) -> float:
        before, after = (
            review_with(returns.iloc[:, columns], confirmed=True, model=model).posterior.mean[:others]
            for columns in (np.r_[:others], np.r_[:others, most])
        )
        return np.abs(after - before).max()

    return f"{move(most):.3f} ({move(most - 1):.3f})"


def run() -> None:
    row(8)  # imports and templates
    header = ["Managers", "Pack", "Workbook", "Pack ÷ the pages' own sums", "Size of the pack"]
    print_table(header, map(row, (50, 250, 1000, 1001, 5000, MOST_MANAGERS)))
    print_table(
        ["Largest move at 1,001 managers (and at 1,000)", "Full model", "Plain model"],
        (
            [world, step(world, "full"), step(world, "plain")]
            for world in ("correlated", "clusters", "ragged")
        ),
    )
