"""Who needs attention, in words."""

from core.performance.flags import Flag
from core.performance.performance import Performance
from core.phrases import decimal, listed, percent
from core.report.dates import date_of, period_noun

ABOUT_FLAGS = (
    "A flag is a question to ask, not a verdict. Chance alone flags up to one ordinary manager in ten."
)
LABELS = {
    "loss": "Loss",
    "laggard": "Loss",
    "drawdown": "Drawdown",
    "late": "Late",
    "volatility": "Volatility",
    "correlation": "Changed",
    "rare_losses": "Rare losses",
    "smooth": "Smooth",
    "steady": "Smooth",
    "twin": "Twin",
}
SENTENCES = {
    "loss": (
        "lost {loss} in {months} months. Its estimate and its volatility of {volatility} make that {odds}."
    ),
    "laggard": (
        "lost {loss} in 12 months, while the typical manager returned {typical}. Its own volatility of"
        " {volatility} allows for such a year."
    ),
    "drawdown": (
        "is {drawdown} below its peak of {months} months ago. Its estimate and its volatility of"
        " {volatility} make that {odds}."
    ),
    "late": "has reported nothing since {when}.",
    "volatility": "had a volatility of {now} in its last 12 months, up from {before}.",
    "correlation": "has a correlation of {now} with {other} over two years. Before that it was {before}.",
    "rare_losses": (
        "takes rare large losses: {worst} in {when}, though a usual {period} moves {usual} and"
        " its best made {best}."
    ),
    "smooth": (
        "looks too smooth: each {period} has a correlation of {autocorrelation} with the one"
        " before, so its risk may be understated."
    ),
    "steady": "looks too smooth: it {lost} in only {losses} of {periods} {period}s. Ask how it is priced.",
    "twin": "is a near twin of {other}, with a correlation of {correlation}.",
}
LOSSES, COUNTS = ("loss", "drawdown", "worst"), ("months", "losses", "periods")
RATIOS = ("correlation", "smooth", "twin")  # the kinds whose figures are correlations


def _odds(chance: float) -> str:
    return (
        "less than a 1 in 1,000 chance"
        if chance < 0.001
        else f"about a 1 in {float(f'{1 / chance:.1g}'):,.0f} chance"
    )


def flag_sentence(performance: Performance, flag: Flag) -> str:
    managers, figures = performance.managers, flag.figures
    lost = "lost to cash" if performance.review.cash_is_known else "lost money"
    words = {"other": flag.other, "period": period_noun(managers.monthly), "lost": lost}
    for name, value in figures.items():
        if name == "chance":
            words["odds"] = _odds(value)
        elif name == "row":
            words["when"] = date_of(managers.returns if flag.kind == "late" else managers.monthly, int(value))
        elif name in COUNTS:
            words[name] = f"{value:.0f}"
        else:
            words[name] = (
                decimal(value) if flag.kind in RATIOS else percent(-value if name in LOSSES else value)
            )
    return f"{managers.roster.names[flag.manager]} {SENTENCES[flag.kind].format(**words)}"


def flag_sentences(performance: Performance, manager: int) -> list[str]:
    return [flag_sentence(performance, flag) for flag in performance.flags.get(manager, [])]


def flag_labels(performance: Performance, manager: int) -> str:
    return ", ".join(dict.fromkeys(LABELS[flag.kind] for flag in performance.flags.get(manager, [])))


def attention_finding(performance: Performance) -> str:
    names, active = performance.roster.names, performance.roster.active
    flagged, checked = [names[row] for row in performance.flags], int(active.sum())
    if not flagged:
        who = names[active.argmax()] if checked == 1 else f"the {checked:,} current managers"
        return f"Nothing is out of the ordinary in the returns of {who}."
    if len(flagged) == 1:
        return f"{flagged[0]} needs a closer look."
    return f"{len(flagged):,} of {checked:,} managers need a closer look: {listed(flagged, 3)}."
