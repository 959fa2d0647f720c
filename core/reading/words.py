"""What headers mean."""

import re
import unicodedata

TERM_ROLES = ("open-to-new", "lock-up", "dealing", "notice", "minimum", "maximum")
MISSING = {
    "na", "n/a", "n.a.", "n.a", "nan", "null", "none", "nil", "nd", "n/d", "-", "--", "---", "–", "—", ".",
    "?", "#n/a", "#na", "#n/a n/a", "#nv", "#value!", "#div/0!", "#ref!", "#num!", "#name?", "<na>", "\\n",
}  # fmt: skip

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

# Words that leave a length meaning the record's, where "lock-up" or "positive" would not.
RECORD_WORD = (
    r"track|record|trackrecord|tr|length|len|history|hist|tenure|age|duration|period|window|sample|span|since"
    r"|inception|live|life|active|running|trading|data|returns?|performance|reported|observed|obs|observations"
    r"|manager|fund|total|number|num|no|n|nb|t|count|of|in|on|the|available|audited|anzahl|de"
)
BEFORE, AFTER = rf"(({RECORD_WORD}) )*", rf"( ({RECORD_WORD}))*"
SPAN = r"(track record|length|history|tenure)"
RESULT_WORD = (
    r"sharpe|ratio|sr|alpha|ir|estimate|record|result|value|period|ann\w*|years?|yrs?|months?|\d+[a-z]*"
    r"|three|five"
)

CURRENCY = r"usd|eur|gbp|chf|jpy|cad|aud|nzd|sek|nok|dkk|sgd|hkd|cny|inr|brl|zar|gbx|pln|czk|huf|mxn|krw|twd"
UNIT = rf"{CURRENCY}|in|pct|percent|k|m|mm|mn|bn|millions?|000s?"

# Each must match the whole of a header, once `plain` has been applied.
HEADERS = {
    "name": (
        r"((hedge )?(manager|mgr|fund|program(me)?|strategy|portfolio"
        r"|product|account|pm|trader|scheme|series)s?"
        r"( (name|id|code))?|name|names|ticker|symbol|id|isin|fonds(name)?"
        r"|gestor|gerant|nom|nombre|fondo|(cnpj )?fundo"
        r"|(基金|产品)(名称|简称)?|名称|ファンド名?|펀드명|фонд)"
    ),
    "class": (
        r"((share|unit|fund) )?(class|series|tranche|plan"
        r"|option)( (name|code))?|(anteils?)?klasse|classe?"
    ),
    "firm": r"(firm|company|advis[eo]r|cta|sponsor|family|house|gesellschaft)( name)?",
    "date": (
        r"(.* )?(date|dates|datum|fecha|asof|as of)( .*)?|(month|period|quarter|week) end(ing|ed)?"
        r"|period|time|timestamp|day|week|quarter|yyyymm(dd)?|year month"
        r"|data|dato|tarih|stichtag|дата|.*(日期|日付|基準日|年月日|날짜|일자)"
    ),
    "start": r"(period )?(start|from|begin\w*|von)( date)?",
    "end": r"(period )?(end|to|bis)( date)?",
    "year": r"(calendar )?(year|yr|jahr|annee|ano|anno|年)",
    "month": r"(calendar )?(month|mon|monat|mois|mes|mese|月)",
    "currency": (
        r"((fund|base|class|nav|share class) )?(currency|ccy|curr?"
        r"|crncy|wahrung|devise|moneda|valuta|币种)"
    ),
    "field": (
        r"(adj\w* |net |gross |total |monthly |ytd )?(open|high|low|close|volume|price|nav|vami|return|aum)"
        r"( pct| percent| usd| eur)?|dividends|stock splits"
    ),
    "next": (
        rf"(({RESULT_WORD}) )*(next|later|future|subsequent|forward|oos|out of sample|reali[sz]ed)"
        rf"( ({RESULT_WORD}))*"
    ),
    "se": r"(.* )?(se|sei|s e|stderr|(std|standard) err(or)?)( .*)?|err(or)?",
    "variance": r"(sharpe |sampling |error )?(var|variance|vi)( of .*)?",
    "other-figure": r"(.* )?(alpha|beta|mean|returns?|regression|vol|volatility|ir|sortino)( .*)?",
    "sharpe": r"(?!.*\b(rank|percentile)\b)(.* )?(sharpe|sharperatio|sharp ratio)( .*)?|(ann\w* )?sr|sharp",
    "estimate": r"(.* )?(alpha|information ratio)( .*)?|estimate|effect( size)?|y|yi|ir",
    "years": rf"{BEFORE}(years|yrs|year s|jahre|annees|anos){AFTER}|{SPAN} (y|yr|year)",
    "months": rf"{BEFORE}(months|mths|mos|month s|monate){AFTER}|{SPAN} (m|mo|month)",
    "length": (
        r"(track )?record( length)?|length|history|tenure|age|n|t|n obs|obs|observations|periods"
        r"|(?!.*\d)(.* )?(years|yrs|months|mths)( .*)?"
    ),
    "calendar": r"(fiscal |calendar )?(year|yr|fy|quarter|qtr|month|week|days?)( (no|num|number))?",
    "capital": r"(current )?(capital|aum|allocation|assets|net assets|weight|exposure)( .*)?",
    "volatility": r"(ann\w* |reali[sz]ed )?(vol|volatility)( .*)?",
    "deviation": r"(ann\w* )?(sd|sigma|std|stdev|std dev|st dev|standard deviation)",
    "closed": r"(is )?(closed|dead|defunct|liquidated|terminated)|status",
    "open": r"(is )?(open|active|live)",
    "strategy": (
        r"((main|primary|sub|investment|fund|morningstar|global|hedge fund) )*"
        r"(strategy|style|category|peer group|asset class|sector|strategie|kategorie|categorie|estrategia"
        r"|strategia|categoria)( name)?|(投资)?策略|基金类型"
    ),
    "fund": r"(share )?class of|feeder (of|to)|(master|parent|underlying)( fund)?",
    "invested-since": (
        r"(invested|held|allocated|funded) (since|from|on)|(first |date )(invested|hired|funded)|hired( on)?"
        r"|(first |initial )?(investment|hire|funding|allocation) date|(first|initial) investment"
        r"|live (since|from)"
    ),
    "unpooled": r"(do not|don t|dont|no|not|never) pool(ed|ing)?|unpooled",
    "open-to-new": (
        r"(open|closed) (to|for) (new )?(money|investments?|investors|subscriptions|capital)"
        r"|accepting .*|soft closed?"
    ),
    "lock-up": r"(hard |soft )?lock ?(up|ed)( (ends?|expir\w+|until|to))+( date)?|(end|expiry) of lock ?up",
    "dealing": r"(dealing|redemption|liquidity)( (frequency|terms))?",
    "notice": r"(redemption )?notice( period)?( in)?( (business|calendar))?( (days|weeks|months))?",
    "minimum": r"min(imum)? (holding|allocation|capital|position|weight)( .*)?",
    "maximum": r"(max(imum)? (holding|allocation|capital|position|weight)|capacity)( .*)?",
    # What we hold, which unlike a fund's assets is capital in any kind of file.
    "holding": (
        r"((current|our|total) )?(capital|allocation|allocated|weight|exposure|holding|position|invested"
        r"|investment|market value|mkt value|mv|balance|amount|notional|kapital|bestand|marktwert|montant)"
        rf"( (invested|allocated|held|size|value|amount|{UNIT}))*"
    ),
    "worth": rf"(nav|value)( ({UNIT}))*",  # capital only if it is too large for the price of a unit
    "size": rf"((fund|total|firm) )*(size|aum|assets|net assets|commitment|encours)( ({UNIT}))*",
}
SHARE_CLASS = re.compile(
    rf"((class|series|[a-z]\d?|\d+|acc\w*|inc\w*|dis\w*|inst\w*|retail|(un)?hedged|{CURRENCY})( |$))+"
)
CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z][a-z])")
WORD = re.compile(r"[^\W_]+")
ACCENTS = re.compile("[\u0300-\u036f]")
LENGTH = re.compile(r"(?<![\d.,])(\d{1,3}(?:\.\d+)?)[ _-]?(y|yrs?|years?|m|mo|months?)(?![a-z])")


def plain(text: str) -> str:
    """Lower-case words without accents or punctuation: `SharpeRatio_(3Y)` is `sharpe ratio 3y`."""
    spaced = CAMEL_CASE.sub(" ", text[:200])
    if not spaced.isascii():
        spaced = unicodedata.normalize("NFC", ACCENTS.sub("", unicodedata.normalize("NFKD", spaced)))
    return " ".join(WORD.findall(spaced.casefold()))


def month_number(text: str) -> int | None:
    return MONTHS.get(plain(text)) if text[:1].isalpha() else None


def month_of(text: str) -> int:
    """From a month's name or number; 0 if it is neither."""
    return month_number(text) or (int(float(text)) if re.fullmatch(r"(0?[1-9]|1[012])(\.0)?", text) else 0)


def means(header: str, *meanings: str) -> bool:
    words = plain(header)
    return any(re.fullmatch(HEADERS[meaning], words) for meaning in meanings)


def years_in(text: str) -> float | None:
    """The length that `Sharpe 3y` or `4 years 6 months` states."""
    found = LENGTH.findall(text.lower())
    parts = found if [unit[0] for _, unit in found] == ["y", "m"] else found[:1]
    return sum(float(count) / (12 if unit[0] == "m" else 1) for count, unit in parts) if found else None


def fact_named(label: str) -> str | None:
    """The role of a fact about managers that this label heads, in a file of any layout."""
    meanings = ("strategy", "fund", "invested-since", "unpooled", "holding", "currency", *TERM_ROLES)
    found = next((meaning for meaning in meanings if means(label, meaning)), None)
    return "capital" if found == "holding" else found


def is_share_class(label: str) -> bool:
    """As `A`, `Class I` and `EUR Acc` are."""
    return len(label) < 40 and SHARE_CLASS.fullmatch(plain(label)) is not None


def however_typed(name: str) -> str:
    """The same for a name in capitals, in another of Unicode's forms, or with a full stop after it."""
    return unicodedata.normalize("NFKC", name).casefold().rstrip(".")
