"""Text for a terminal."""

import re

from components.tables.table import Table, as_text


def printable(text: str) -> str:
    """Control characters in a name would be commands to the terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "?", text)


def titled(*tables: Table) -> list[str]:
    return [f"{table.title}\n{as_text(table)}" for table in tables if len(table)]
