"""A manager's status and dealing terms, as people word them."""

import re

import numpy as np

from core.reading.words import plain

STATUS = {
    "candidate": r"candidates?|prospect\w*|pipeline|proposed|under review|short ?list(ed)?|kandidat|candidat",
    "terminated": r"terminated|(fully )?redeemed|exited|former|fired|sold|gekundigt",
    "held": r"held|hold|invested|funded|hired|current|(soft|hard) closed|closed to new.*",
}
DEALING = {
    "daily": r"daily|day|taglich",
    "weekly": r"weekly|week|wochentlich",
    "fortnightly": r"fortnightly|bi ?weekly|(twice|semi) ?monthly",
    "monthly": r"monthly|month( end)?|m|monatlich|mensuel\w*",
    "quarterly": r"quarterly|quarter( end)?|q|vierteljahrlich|trimestriel\w*",
    "half-yearly": r"half ?yearly|(semi|bi) ?annual(ly)?|halbjahrlich|semestriel\w*",
    "annual": r"annual(ly)?|yearly|year( end)?|a|jahrlich|annuel\w*",
}
YES = {"yes", "y", "true", "1", "x", "ja", "oui", "si"}
TAKES_MONEY = {
    "yes": "|".join([*YES, "open"]),
    "no": r"no|n|false|0|nein|non|((soft|hard) )?closed",
}
DAYS_IN = {"month": 30, "week": 7, "quarter": 90, "business": 1.4, "working": 1.4}


def meaning_of(text: str, meanings: dict[str, str]) -> str:
    """Blank if it is none of them."""
    return next((name for name, words in meanings.items() if re.fullmatch(words, plain(text))), "")


def undated(status: str) -> str:
    """`Terminated 2006-10-31` and `Closed (Oct 06)` say no more of the standing than their first word."""
    month = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
    return re.sub(rf"( (on|in|as of|as at|since|from))?( {month})? q?\d.*", "", plain(status))


def notice_days(text: str, label: str) -> float:
    """From `90`, `90 days` or `3 months`. A bare number is in the unit that its header names, or in days."""
    if not (found := re.fullmatch(r"(\d+(?:\.\d+)?) ?([a-z ]*)", text.strip().lower())):
        return 0 if plain(text) == "no notice" else np.nan
    unit = found[2] or plain(label)
    size = next(
        (days for word, days in DAYS_IN.items() if word in unit),
        1 if "d" in found[2][:1] or "day" in unit else np.nan,
    )
    return np.ceil(float(found[1]) * (1 if np.isnan(size) and not found[2] else size))


def money_in(label: str) -> str:
    """The `$m` of `Capital ($m)`."""
    symbols = {"usd": "$", "eur": "€", "gbp": "£"}
    currency = re.search(r"[A-Z]{0,2}[$€£¥₹₩]|\b(?i:usd|eur|gbp|chf|jpy|aud|cad)(?![A-Za-z]{3})", label)
    size = re.search(
        r"(?<![a-z])(?:(k|thousands?|000s?)|(mm?|mn|millions?)|(bn?|billions?))\b", label.lower()
    )
    unit = ("k", "m", "bn")[(size.lastindex or 1) - 1] if size else ""
    if currency is None:
        return unit
    symbol = symbols.get(currency[0].lower(), currency[0].upper())
    return f"{symbol} {unit}".strip() if symbol.isalpha() else symbol + unit
