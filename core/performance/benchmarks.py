"""Which benchmark the platform, and each manager, is measured against."""

from collections.abc import Mapping

import numpy as np

from core.arrays import Ints
from core.performance.series import Group
from core.platform.roster import Roster, bare_name, ids_of
from core.reading.columns.not_managers import is_total

WHOLE_PLATFORM = "all"
NONE = -1
Choices = Mapping[str, str]  # a benchmark's id, by `strategy_key` or for WHOLE_PLATFORM


def strategy_key(strategy: str) -> str:
    """Links carry no names."""
    return ids_of([strategy])[0]


def _chosen(benchmarks: Group, id: str | None, otherwise: int) -> int:
    return benchmarks.roster.position(id) if id and id in benchmarks.roster else otherwise


def platform_benchmark(benchmarks: Group, choices: Choices) -> int:
    """Unless one is chosen, the first in the files that is not a total of the managers themselves."""
    outside = (row for row, name in enumerate(benchmarks.roster.names) if not is_total(name))
    return _chosen(benchmarks, choices.get(WHOLE_PLATFORM), next(outside, NONE))


def manager_benchmarks(roster: Roster, benchmarks: Group, choices: Choices) -> Ints:
    """The strategy's choice, or else what a "Benchmark" column names, or else the platform's."""
    usual = platform_benchmark(benchmarks, choices)
    by_name = {bare_name(name): row for row, name in enumerate(benchmarks.roster.names)}
    named = next((cells for label, cells in roster.other.items() if bare_name(label) == "benchmark"), None)
    found = np.full(len(roster), usual)
    if named is not None:
        found[:] = [by_name.get(bare_name(str(cell)), usual) for cell in named]
    for strategy in set(roster.strategy) - {""}:
        if (row := _chosen(benchmarks, choices.get(strategy_key(strategy)), NONE)) != NONE:
            found[roster.strategy == strategy] = row
    return found
