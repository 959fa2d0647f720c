"""Platforms with capital and terms, made without a file."""

from dataclasses import replace

import numpy as np

from core.allocation.allocation import Allocation
from core.book.book import Book
from core.platform.roster import Roster
from core.reading.readback import ReadBack
from core.records.frames import platform_of
from core.records.measure import records_of
from core.records.measurement import Measurement
from core.review.dataset import Dataset
from core.review.review import Review
from core.source import Source
from tests.support.worlds import frame


def review_with(returns, facts=None, confirmed=False, **settings):
    """`facts` are the roster's, a value for each column of `returns`."""
    platform = replace(platform_of(returns, 12), roster=Roster.of(list(returns), **facts or {}))
    measurement = Measurement(confirmed=frozenset(platform.roster.ids if confirmed else ()))
    records = records_of(platform, measurement)
    return Review.of(
        Dataset(
            "book", "key", (Source("file", "book"),), {}, ReadBack(), Book(platform), measurement, records
        ),
        settings,
    )


def varied_returns(rng, managers=8, months=96):
    """Skill and volatility differ widely, so that there is something to trade."""
    luck = 0.5 * rng.standard_normal((months, 1)) + rng.standard_normal((months, managers))
    return frame((luck + rng.normal(0.8, 0.7, managers) / np.sqrt(12)) * rng.uniform(0.01, 0.05, managers))


def allocation_with(facts=None, returns=None, **settings):
    """Eight funds of $50m each, with returns to December 2017, unless told otherwise."""
    returns = varied_returns(np.random.default_rng(1)) if returns is None else returns
    usual = {"capital": np.full(returns.shape[1], 50.0), "money": "$m"}
    return Allocation(review_with(returns, usual | (facts or {}), **settings))
