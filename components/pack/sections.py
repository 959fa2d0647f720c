"""The sections that can follow page one."""

from core.errors import InputError
from core.phrases import listed

SECTIONS = {
    "trades": "Trades and holdings",
    "strategies": "Strategies",
    "lists": "The lists",
    "changes": "The changes in full",
    "performance": "Performance",
    "managers": "Managers' pages",
    "statistics": "Appendix of statistics",
}
NO_SECTIONS = "none"


def sections_in(typed: str | None) -> list[str]:
    """From a flag or a link, such as "trades,lists", in the pack's own order. A blank is all of them."""
    named = str(typed or "").lower().replace(",", " ").split()
    if unknown := [each for each in named if each not in (*SECTIONS, NO_SECTIONS)]:
        raise InputError(
            f"The pack has no section called “{unknown[0]}”. It has {listed(list(SECTIONS))};"
            f" “{NO_SECTIONS}” gives page one alone."
        )
    return [each for each in SECTIONS if each in named or not named]
