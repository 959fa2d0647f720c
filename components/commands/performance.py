"""The `performance` command."""

import json
from argparse import ArgumentParser, Namespace

import numpy as np

from components.commands.inputs import review_for
from components.commands.terminal import titled
from components.tables.of_performance import alphas_table, periods_table, returns_table
from core.errors import InputError
from core.performance.benchmarks import WHOLE_PLATFORM, strategy_key
from core.performance.performance import Performance
from core.report import performance as words
from core.report.exposures import market_basis, market_finding
from core.report.flags import attention_finding, flag_sentence
from core.report.performance_figures import performance_report
from core.review.review import Review


def add_flags(parser: ArgumentParser) -> None:
    about = "the benchmark of the platform, or of one strategy"
    parser.add_argument("--benchmark", action="append", default=[], metavar="[STRATEGY=]NAME", help=about)
    parser.add_argument("--json", action="store_true", help="print unrounded figures as JSON")


def _with_benchmarks(review: Review, typed: list[str]) -> Review:
    cast, choices = Performance(review).cast, {}
    known = dict(zip(cast.benchmarks.roster.names, cast.benchmarks.roster.ids, strict=True))
    for each in typed:
        strategy, _, name = ("", "", each) if each in known else each.rpartition("=")
        if name not in known:
            raise InputError(f"--benchmark: “{name}” is not a benchmark. Mark its column as one with --role.")
        if strategy and strategy not in cast.managers.roster.strategy:
            raise InputError(f"--benchmark: no manager has the strategy “{strategy}”.")
        choices[strategy_key(strategy) if strategy else WHOLE_PLATFORM] = known[name]
    return review.under(benchmarks=tuple(sorted(choices.items())))


def performance(arguments: Namespace) -> str:
    found = Performance(_with_benchmarks(review_for(arguments), arguments.benchmark))
    if arguments.json:
        return json.dumps(performance_report(found), allow_nan=False)
    opening = (words.platform_headline, words.platform_detail, words.platform_cautions, words.platform_basis)
    parts = [
        found.review.dataset.label,
        "\n".join(filter(None, (say(found) for say in opening))),
        *titled(periods_table(found.platform)),
        words.contributions_finding(found),
        "\n".join([attention_finding(found), *(flag_sentence(found, flag) for flag in found.all_flags)]),
        *titled(returns_table(found, in_full=True)),
    ]
    if not np.isnan(found.exposures.beta).all():
        parts += [f"{market_finding(found)}\n{market_basis(found)}", *titled(alphas_table(found))]
    return "\n\n".join(parts)
