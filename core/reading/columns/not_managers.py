"""Names that stand for cash, a benchmark or a total."""

import re

from core.reading.words import plain

CASH = re.compile(
    r"(?=.*\b(cash|rf|rfr|risk ?free|t ?bills?|bills?|libor|sofr|sonia|euribor|estr|fed funds|us [13] ?m)\b)"
    r"((cash|rf|rfr|risk|free|riskfree|t|tbills?|bills?|treasury|libor|sofr|sonia|euribor|estr|fed|funds|us|usd|eur|gbp"
    r"|tr|rate|returns?|yield|index|monthly|annual\w*|p a|pa|pct|percent|\d+ ?(m|mo|months?|days?)?) ?)+"
)
TOTAL = re.compile(
    r"((grand|sub|platform|portfolio|peer|peer group|fund|category) ?)?"
    r"(totals?|average|avg|mean|median|sum|composite)( of .*)?|total (fund|portfolio|plan|platform)"
    r"|portfolio|platform|market|mkt|all managers|equal weight(ed)?|minimum|maximum|60 40"
)
# These are looser, so they never apply to a name that sounds like a product's.
CASH_INDEX = re.compile(
    r"(?!.*\b(excess|over|above|less|minus|net|vs)\b).*\b(t ?bills?|(treasury|bank) bills?|risk ?free)\b.*"
    r"|cash benchmark|eonia|saron|irx|d?tb3(ms)?|dgs[13]mo"
)
SUBTOTAL = re.compile(r"(?!.*\b(moving|returns?|ret)\b).* (average|avg|median|subtotal|total)")
BENCHMARK = re.compile(
    r"\b(benchmark|bench|bmk|index|s p ?500|sp ?500|spx|gspc|msci|russell"
    r" \d+|ftse|stoxx|nasdaq|nikkei|dax|hfr[ix]?\w*|edhec"
    r"|new ?edge|sg (cta|trend)|btop ?50|barclays? (agg\w*|cta|hedge)|bloomberg|us \d+ ?y)\b"
)
A_PRODUCT = re.compile(
    r"\b(fund|etf|capital|partners|llc|lp|ltd|trust|management|advisors|program(me)?|strategy|arbitrage|plus)\b"
)


def is_total(name: str) -> bool:
    """A figure worked out from the managers themselves, which is nothing to measure them against."""
    words = plain(name)
    outside = words in ("market", "mkt", "60 40") or BENCHMARK.search(words)
    return not outside and bool(
        TOTAL.fullmatch(words) or SUBTOTAL.fullmatch(words) or words in ("min", "max")
    )


def not_managers(names: list[str]) -> dict[str, str]:
    """Those of these names, each with its role."""
    found, indices, spelt = {}, {}, {name: plain(name) for name in names}
    extremes = {"min", "max"} if {"min", "max"} <= set(spelt.values()) else set()  # Max alone is a person
    for name, words in spelt.items():
        is_product = A_PRODUCT.search(words)
        if len(words) < 60 and (CASH.fullmatch(words) or (not is_product and CASH_INDEX.fullmatch(words))):
            found[name] = "cash"
        elif TOTAL.fullmatch(words) or "benchmark" in words or words in extremes:
            found[name] = "benchmark"
        elif not is_product and (BENCHMARK.search(words) or SUBTOTAL.fullmatch(words)):
            indices[name] = "benchmark"
    # Where nearly all are indices, the indices are what is being compared.
    return found if len(indices) > 0.75 * (len(names) - len(found)) else found | indices
