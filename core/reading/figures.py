"""What the figures given for a manager are called: its return, NAV, distributions and the rest."""

import re

from core.reading.words import CURRENCY, UNIT, plain

RETURN = (
    r"returns?|ret|ror|rate of return|performance|perf|mtd|(monats)?rendite|wertentwicklung|rendement"
    r"|rendimi?ento|rentabilidade?|retorno|avkastning|afkast|getiri|stopa zwrotu|доходность"
    r"|[日周月]?(增长率|收益率|回报率?)|騰落率|リターン|수익률"
)
LEVEL = (
    r"navs?|navps|close|closing price|price|px last|last price|unit (value|price|nav)|net asset value"
    r"|(schluss)?kurs|preis|rucknahmepreis|anteils?(wert|preis)|niw|valeur liquidative|vl|cours|precio|prezzo"
    r"|valor (liquidativo|cuota)|(vl |valore? )?q?[uc]ota|koers|fiyat|zamkniecie|andelsverdi|indre værdi"
    r"|цена( пая)?|(单位|基金)?净值|收盘价?|基準価額|終値|기준가격?"
)
# A header that fits several, as "Dividend-adjusted NAV" does, takes the first.
FIGURES = {
    "span": (
        r"(ytd|year to date|qtd|itd|since inception|cumulative|cum|annual\w*|rolling|trailing|total year"
        rf"|\d+ ?(y|yr|years?)|累计|今年以来)( ?({RETURN}))?"
    ),
    "start": r"(beginning|opening|starting|previous|prior) (\w+ )?(value|balance|nav|close|price)",
    "total": (
        rf"(dividend )?(adj\w*|reinvested|bereinigter) ({LEVEL})|({LEVEL}) (adj\w*|reinvested|tr|ajust\w+)"
        r"|(tot(al)? return|tr) (index|nav|level|price)( (gross"
        r"|net) dvds)?|adjusted|vami|tri?|(performance|return|wealth) index|cum\w* nav|growth of[ \d]+k?"
        rf"|(nav|price) (with|incl\w*) (dividends?|distributions?|income)( reinvested)?|bvi( index)?"
        r"|复权(单位)?净值|(税引前)?(分配金)?再投資(基準価額)?|수정기준가격?"
    ),
    "accumulated": r"(accum\w*|acc) nav|累计(单位)?净值",
    "price-return": rf"(price|capital) ({RETURN})",
    "net": rf"net ({RETURN})|({RETURN}) net( of fees)?|nettorendite",
    "gross": rf"gross ({RETURN})|({RETURN}) gross( of fees)?|bruttorendite",
    "return": rf"(total )?({RETURN})(?! of capital)",
    "change": (
        r"((nav|price) )?(change|chg)|(ver)?anderung|variation"
        r"|variacion|variazione|variacao|涨跌[幅额]?|前日比"
    ),
    "amount": (
        r"aum|volume?n?|net assets?|total net assets|assets under management|fund size"
        r"|fondsvolumen|encours|patrimonio|vl (patrim liq|total)|wolumen|成交[量额]|资产净值|純資産(総額)?"
    ),
    "quote": r"(bid|offer|ask|sale|repurchase|market|issue) price|ausgabepreis",
    "nav": LEVEL,
    "account": (
        r"(ending |closing )?(market|account|portfolio|ending"
        r"|closing) (value|balance)|capital account"
    ),
    "distribution": (
        r"(ex |cash |income )?(dist|distributions?|dividend[eo]?[ns]?|divs?|dvd)"
        r"|capital gains?|return of capital|payouts?"
        r"|ausschuttung(en)?|uitkering|utdelning|udbytte|utbytte|provento?s|temettu|дивиденды?|分红|派息|分配金|분배금"
    ),
    "outflow": r"redemptions?|withdrawals?|outflows?|rachats?|entnahmen?|auszahlung(en)?|resg(ates?)?|赎回",
    "flow": (
        r"(net )?(cash ?)?flows?|(net )?(subscriptions?|contributions?|deposits?"
        r"|inflows?|additions?|transfers?|capital calls?)"
        r"|souscriptions?|einzahlung(en)?|einlagen?|mittelzufluss|aportes?|aportaciones|captc|captacao|申购"
    ),
    "currency": r"currency|ccy|crncy|wahrung|devise|moneda|valuta|币种",
    "units": r"(number of )?(units|shares)( (outstanding|held|in issue))?|anteile",
    "splits": r"stock splits",
    "other": (
        r"open|high|low|capital|assets|weight|eroffnung|hoch|tief|ouverture|apertura|maximo|minimo"
        r"|otwarcie|najwyzszy|najnizszy|开盘价?|最[高低]价?|始値|高値|安値"
    ),
}
# These also name funds, as in "Elm Value", so they count only where a label is known to be a figure's.
WEAK = {
    "net": "net",
    "gross": "gross",
    "return": "r",
    "nav": "level|last|dernier|ultimo",
    "quote": "bid|offer|ask",
    "account": "value|balance|wert|valeur|valor",
    "distribution": "income",
    "profit": "pnl|p l|profit",
    "other": (
        r"yield|rate|ratio|fees?|expenses?|ter|vol|volatility|rank"
        r"|premium|discount|count|drawdown|leverage|beta|alpha|duration|spread|exposure|sharpe|turnover"
    ),
}
LEVELS = ("total", "nav", "quote", "account", "accumulated")
RETURNS = ("net", "return", "gross", "price-return", "profit")
READABLE = ("net", "return", "gross", *LEVELS, "price-return", "profit")  # the best first
PRICES = ("nav", "quote", "account", "")  # which may leave out distributions, or take in flows
QUALIFIER = rf"{UNIT}|daily|weekly|monthly|per (share|unit)|je anteil|amount|paid|rs|dia|[元円]|[百万億]+円"

_WORDS = {figure: re.compile(rf"(?<![a-z])({words})(?![a-z])") for figure, words in FIGURES.items()}
_ANY = "|".join(FIGURES.values())
_SOMEWHERE = re.compile(rf"(?<![a-z])({_ANY})(?![a-z])")
_LAST = re.compile(rf"(?P<manager>.*?) ?(?<![a-z])((daily|monthly) )?(?P<figure>{_ANY})( ?({QUALIFIER}))*")
_FIRST = re.compile(rf"(?P<figure>{_ANY}) (?P<manager>.+)")


def split_header(header: str) -> tuple[str, str]:
    """The manager, in plain words, and the figure: `Elm NAV (USD)` is ("elm", "nav"). Either may be empty."""
    words = plain(header)
    if not (found := _SOMEWHERE.search(words) and (_LAST.fullmatch(words) or _FIRST.fullmatch(words))):
        return words, ""
    figure = next(figure for figure, pattern in _WORDS.items() if pattern.fullmatch(found["figure"]))
    return re.sub(rf"^({CURRENCY})$", "", found["manager"]), figure


def is_figure(label: str) -> bool:
    """Whether the label names a figure and no manager."""
    manager, figure = split_header(label)
    return bool(figure and not manager) or any(re.fullmatch(words, plain(label)) for words in WEAK.values())


def figure_of(label: str) -> str:
    """Of a label that is known to name a figure, whatever else it says."""
    words, (manager, figure) = plain(label), split_header(label)
    if figure and not manager:
        return figure
    if re.search(r"\b(yield|rank|ratio)\b", words):
        return "other"
    found = next((figure for figure, pattern in _WORDS.items() if pattern.search(words)), "")
    return found or next((figure for figure, weak in WEAK.items() if re.search(rf"\b({weak})\b", words)), "")


def as_typed(manager: str, header: str) -> str:
    """The part of a header that `split_header` gave as its manager."""
    cuts = range(1, min(len(header), 200) + 1)
    parts = [header[:cut] for cut in cuts if plain(header[:cut]) == manager][-1:]
    parts += [header[-cut:] for cut in cuts if plain(header[-cut:]) == manager][-1:]
    return parts[0].strip(" _-–:|/,.([") if parts else header
