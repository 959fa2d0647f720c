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
    r"|\d+(st|nd|rd|th) percentile|number of investments ranked|peer group .*"
    r"|gesamt|summe|durchschnitt|合计|平均"
)
# These are looser, so they never apply to a name that sounds like a product's.
CASH_INDEX = re.compile(
    r"(?!.*\b(excess|over|above|less|minus|net|vs)\b).*\b(t ?bills?|(treasury|bank) bills?|risk ?free)\b.*"
    r"|cash benchmark|eonia|saron|irx|d?tb3(ms)?|dgs[13]mo"
    r"|risikolose?r? zins\w*|taux sans risque|tasa libre de riesgo|taxa livre de risco|无风险(利率|收益率)"
)
SUBTOTAL = re.compile(r"(?!.*\b(moving|returns?|ret)\b).* (average|avg|median|subtotal|total)")
PROVIDER = (
    r"s p ?\d+|sp ?500|spx|gspc|msci|russell \d+|ftse|stoxx|nasdaq|nikkei|dax|hfr[ix]?\w*|edhec|new ?edge"
    r"|sg (cta|trend)|btop ?50|barclays? (agg\w*|cta|hedge)|bloomberg|us \d+ ?y"
)
GENERIC = (
    r"the|us|euro|dj|cboe|ice|xetra|barclays?|total|price|net|gross|excess|monthly|returns?|ret|tr|nr|pr"
    r"|level|value|close|nav|hedged|pct|usd|eur|gbp|chf|jpy|\d+|[a-z]"
)
# An index's name starts with its provider or ends with what it is. In the middle, such a word is a fund's.
BENCHMARK = re.compile(
    rf"(({GENERIC}|index) )*({PROVIDER}|bench(mark)?|bmk)\b.*|(.* )?(bench|bmk|index)( ({GENERIC}))*|.*指数"
)
SURELY_BENCHMARK = re.compile(
    rf"(.* )?benchmark( ({GENERIC}))*|benchmark \d+ .*|(({PROVIDER})\b.*|.* funds?) index( ({GENERIC}))*"
)
FACTOR = re.compile(r"mkt rf|ptfs[a-z]+|(market|size|value|momentum|quality|carry|trend|credit|bond) factor")
# These are tickers too, so they count only in the company of the first three factors.
FACTOR_CODE = re.compile(r"smb|hml|rmw|cma|mom|umd|wml|bab|qmj|[sl]t rev")
A_PRODUCT = re.compile(
    r"\b(fund|etf|capital|partners|llc|lp|ltd|trust|management|advisors|program(me)?|strategy|arbitrage|plus)\b"
)


def is_total(name: str) -> bool:
    """A figure worked out from the managers themselves, which is nothing to measure them against."""
    words = plain(name)
    outside = words in ("market", "mkt", "60 40") or BENCHMARK.fullmatch(words)
    return not outside and bool(
        TOTAL.fullmatch(words) or SUBTOTAL.fullmatch(words) or words in ("min", "max")
    )


def not_managers(names: list[str]) -> dict[str, str]:
    """Those of these names, each with its role."""
    found, indices, spelt = {}, {}, {name: plain(name) for name in names}
    extremes = {"min", "max"} if {"min", "max"} <= set(spelt.values()) else set()  # Max alone is a person
    has_factors = "mkt rf" in spelt.values() or {"smb", "hml"} <= set(spelt.values())
    for name, words in spelt.items():
        is_product = A_PRODUCT.search(words)
        if len(words) < 60 and (CASH.fullmatch(words) or (not is_product and CASH_INDEX.fullmatch(words))):
            found[name] = "cash"
        elif TOTAL.fullmatch(words) or SURELY_BENCHMARK.fullmatch(words) or words in extremes:
            found[name] = "benchmark"
        elif FACTOR.fullmatch(words) or (has_factors and FACTOR_CODE.fullmatch(words)):
            indices[name] = "factor"
        elif not is_product and (BENCHMARK.fullmatch(words) or SUBTOTAL.fullmatch(words)):
            indices[name] = "benchmark"
    # Where nearly all are indices, the indices are what is being compared.
    return found if len(indices) > 0.75 * (len(names) - len(found)) else found | indices


def beside_a_manager(*names: str) -> dict[str, str]:
    """As `not_managers`, for names that stand beside a manager who is not among them."""
    return not_managers([*names, ""])
