"""Short ways to ask the reader about a file."""

import numpy as np
import pytest

from core.reading.options import Question, ReadOptions
from core.reading.read import read
from core.records import measure

A = np.tile([0.03, -0.01], 18)


def platform_of(content, readback=None, **options):
    text = content if isinstance(content, str | bytes) else content.to_csv()
    return read(text if isinstance(text, bytes) else text.encode(), ReadOptions(**options), readback)


def records_of(content, readback=None, **options):
    platform = platform_of(content, readback, **options)
    return measure.records_of(platform, ReadOptions(**options).measurement(platform.roster))


def record(content, name="A", **options):
    records = records_of(content, **options)
    return records.sharpe[records.names.index(name)], records.years[records.names.index(name)]


def reasons(content, **options):
    return {each.name: each.reason for each in records_of(content, **options).excluded}


def question(content, **options):
    with pytest.raises(Question) as asked:
        records_of(content, **options)
    return list(asked.value.answers.values())


def near(sharpe, years=3):
    return pytest.approx((sharpe, years), abs=1e-3)


def as_long(panel):
    return panel.stack().rename_axis(["date", "fund"]).rename("return").reset_index()
