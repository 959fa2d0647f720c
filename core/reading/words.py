"""What headers and names mean."""

import re
import unicodedata

MISSING = {
    "na",
    "n/a",
    "n.a.",
    "n.a",
    "nan",
    "null",
    "none",
    "nil",
    "nd",
    "n/d",
    "-",
    "--",
    "---",
    "–",
    "—",
    ".",
    "?",
}
MISSING |= {"#n/a", "#na", "#n/a n/a", "#nv", "#value!", "#div/0!", "#ref!", "#num!", "#name?", "<na>", "\\n"}

MONTH_NAMES = (
    "jan january januar janv janvier ene enero gen",
    "feb february februar fev fevr fevrier febrero",
    "mar march marz mrz maer mars marzo mrt",
    "apr april avr avril abr abril",
    "may mai mayo mag mei",
    "jun june juni juin junio giu",
    "jul july juli juil juillet julio lug",
    "aug august aout ago agosto",
    "sep sept september septembre septiembre set",
    "oct october okt oktober octobre octubre ott",
    "nov november novembre noviembre",
    "dec december dez dezember decembre dic diciembre",
)
MONTHS = {name: number for number, names in enumerate(MONTH_NAMES, 1) for name in names.split()}

# Each must match the whole of a header, once `plain` has been applied.
HEADERS = {
    "name": (
        r"((hedge"
        r" )?(manager|mgr|fund|program(me)?|strategy|portfolio|product|account|pm|trader|scheme|series)s?"
        r"( (name|id|code))?|name|names|ticker|symbol|id|isin|fonds|gestor|gerant|nom|nombre)"
    ),
    "date": (
        r"(.* )?(date|dates|datum|fecha|asof|as of)( .*)?|(month|period|quarter|week) end(ing|ed)?"
        r"|period|time|timestamp|day|week|quarter|yyyymm(dd)?|year month"
    ),
    "year": r"(calendar )?(year|yr|jahr|annee|ano)",
    "month": r"(calendar )?(month|mon|monat|mois|mes)",
    "value": r"(.* )?(returns?|ret|ror|performance|perf|rendite|rendement|pnl|mtd)( .*)?|r|value",
    "nav": r"(.* )?(navs?|price|close|vami|level|unit value|net asset value)( .*)?",
    "field": (
        r"(adj\w* |net |gross |total |monthly |ytd )?(open|high|low|close|volume|price|nav|vami|return|aum)"
        r"( pct| percent| usd| eur)?|dividends|stock splits"
    ),
    "next": r"(.* )?(next|later|future|subsequent|forward|oos|out of sample|realised|realized)( .*)?",
    "se": r"(.* )?(se|sei|s e|stderr|(std|standard) err(or)?)( .*)?|err(or)?",
    "variance": r"(sharpe |sampling |error )?(var|variance|vi)( of .*)?",
    "sharpe": r"(.* )?(sharpe|sharperatio|sharp ratio)( .*)?|(ann\w* )?sr|sharp",
    "estimate": r"(.* )?(alpha|information ratio)( .*)?|estimate|effect( size)?|y|yi|ir",
    "years": (
        r"(?!.*\d)(.* )?(years|yrs|year s|jahre|annees|anos)( .*)?|(track record|length|history|tenure)"
        r" (y|yr|year)"
    ),
    "months": (
        r"(?!.*\d)(.* )?(months|mths|mos|month s|monate)( .*)?|(track record|length|history|tenure)"
        r" (m|mo|month)"
    ),
    "length": r"(track )?record( length)?|length|history|tenure|age|n|t|n obs|obs|observations|periods",
    "capital": r"(current )?(capital|aum|allocation|assets|net assets|weight|exposure)( .*)?",
    "volatility": r"(ann\w* )?(vol|volatility)( .*)?",
    "deviation": r"(ann\w* )?(sd|sigma|std|stdev|std dev|st dev|standard deviation)",
    "closed": r"(is )?(closed|dead|defunct|liquidated|terminated)|status",
    "open": r"(is )?(open|active|live)",
    "year-to-date": (
        r"(.* )?(ytd|year to date|cumulative|cum|since inception|itd|qtd|annual|total year)( .*)?"
    ),
}
CASH = re.compile(
    r"(?=.*\b(cash|rf|rfr|risk ?free|t ?bills?|bills?|libor|sofr|sonia|euribor|estr|fed funds|us [13] ?m)\b)"
    r"((cash|rf|rfr|risk|free|riskfree|t|tbills?|bills?|treasury|libor|sofr|sonia|euribor|estr|fed|funds|us|usd|eur|gbp"
    r"|tr|rate|returns?|yield|index|monthly|annual\w*|p a|pa|pct|percent|\d+ ?(m|mo|months?|days?)?) ?)+"
)
TOTAL = re.compile(
    r"((grand|sub|platform|portfolio|peer|peer group|fund|category)"
    r" ?)?(totals?|average|avg|mean|median|sum|composite)"
    r"( of .*)?|portfolio|platform|market|mkt|all managers|equal weight(ed)?"
)
BENCHMARK = re.compile(
    r"\b(benchmark|bench|bmk|index|s p ?500|sp ?500|spx|msci|russell"
    r" \d+|ftse|stoxx|nasdaq|nikkei|dax|hfr[ix]?\w*|edhec"
    r"|new ?edge|sg (cta|trend)|btop ?50|barclays? (agg\w*|cta|hedge)|bloomberg|us \d+ ?y)\b"
)
A_PRODUCT = re.compile(
    r"\b(fund|etf|capital|partners|llc|lp|ltd|trust|management|advisors|program(me)?|strategy|arbitrage|plus)\b"
)


CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z][a-z])")
WORD = re.compile(r"[a-z0-9]+")


def plain(text: str) -> str:
    """Lower-case words without accents or punctuation: `SharpeRatio_(3Y)` is `sharpe ratio 3y`."""
    spaced = CAMEL_CASE.sub(" ", text[:200])
    letters = unicodedata.normalize("NFKD", spaced).encode("ascii", "ignore").decode().lower()
    return " ".join(WORD.findall(letters))


def month_number(text: str) -> int | None:
    return MONTHS.get(plain(text)) if text[:1].isalpha() else None


def month_of(text: str) -> int:
    """From a month's name or number; 0 if it is neither."""
    return month_number(text) or (int(float(text)) if re.fullmatch(r"(0?[1-9]|1[012])(\.0)?", text) else 0)


def means(header: str, meaning: str) -> bool:
    return re.fullmatch(HEADERS[meaning], plain(header)) is not None


def not_managers(names: list[str]) -> dict[str, str]:
    """The names that stand for cash, a benchmark or a total, each with its role."""
    found, indices = {}, {}
    for name in names:
        words = plain(name)
        if len(words) < 60 and CASH.fullmatch(words):
            found[name] = "cash"
        elif TOTAL.fullmatch(words) or "benchmark" in words:
            found[name] = "benchmark"
        elif BENCHMARK.search(words) and not A_PRODUCT.search(words):
            indices[name] = "benchmark"
    # Where nearly all are indices, the indices are what is being compared.
    return found if len(indices) > 0.75 * (len(names) - len(found)) else found | indices


def years_in(header: str) -> float | None:
    """The length that a header such as `Sharpe 3y` states."""
    found = re.search(
        r"(?<![\d.,])(\d{1,3}(?:\.\d+)?)[ _-]?(y|yrs?|years?|m|mo|months?)(?![a-z])", header.lower()
    )
    return float(found[1]) / (12 if found[2].startswith("m") else 1) if found else None
