"""The lists and the ranking, in words."""

from core.allocation.ranking import Ranking
from core.phrases import a_chance, counted, decimal
from core.review.review import Review


def list_findings(ranking: Ranking) -> list[str]:
    review, sentences = ranking.review, []
    for title, side, members in (
        ("Shortlist", "above", ranking.shortlist),
        ("Watch list", "below", ranking.watch_list),
    ):
        hurdle, rate = review.number(review.hurdle), f"{review.policy.false_picks:g}%"
        if not members.size:
            sentences.append(
                f"{title}: empty. No one can be called truly {side} {hurdle} with false picks held to {rate}."
            )
            continue
        named = [review.records.names[member] for member in members[:8]]
        named = named[: 3 if sum(map(len, named)) > 200 else None]
        more = f" and {members.size - len(named):,} more" if members.size > len(named) else ""
        limit = ranking.false_at_worst(members, side)
        with_bad_luck = f"; with bad luck, {limit:,} could be" * (limit > 0 and members.size > 2)
        sentences.append(
            f"{title}: {counted(members.size, 'manager')} probably {side} {hurdle}"
            f" ({', '.join(named)}{more}). Expect at most {rate} of such picks to be wrong{with_bad_luck}."
        )
    return sentences


def head_to_head(ranking: Ranking) -> str:
    names, first = ranking.review.records.names, ranking.allocation.manager
    if first == ranking.rival:
        return "Choose two different managers to compare."
    return (
        f"There is {a_chance(ranking.chance_better)} that {names[first]} is truly better than"
        f" {names[ranking.rival]}."
    )


def time_to_know(review: Review) -> str:
    """A record of 1/τ² years has as much precision as the population."""
    fixed = review.prior.tau
    point = review.plug_in_tau if fixed is None else None
    tau2 = (review.posterior.tau.mean if point is None else point) ** 2
    basis = (
        f"the {'fixed' if fixed is not None else 'learnt' if point is None else 'empirical-Bayes'} spread (τ)"
    )
    if tau2 < 1e-3:
        said = f"At {basis}, no realistic length of record counts as much as the prior."
    else:
        said = (
            f"At {basis}, a manager's own record counts as much as the prior after {decimal(1 / tau2, 1)}"
            " years."
        )
    if fixed is not None or review.learnt is None:
        return said
    longest, shortest = (1 / max(tau, 1e-9) ** 2 for tau in review.learnt.tau.interval())
    return (
        f"{said} The 95% range is {decimal(shortest, 1)} to"
        f" {'over 100' if longest > 100 else decimal(longest, 1)} years."
    )
