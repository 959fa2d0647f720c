"""The pieces that a pack is made of, for both of its forms."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from components.figures.style import Chart
from components.tables.table import Table
from core.errors import InputError

MOST_PRINTED_ROWS, MOST_PRINTED_COLUMNS = 300, 9


@dataclass(frozen=True)
class Words:
    text: str
    # A spare note is one that page one drops when it is full.
    kind: Literal["heading", "finding", "plain", "caution", "note", "spare"] = "plain"


@dataclass(frozen=True)
class Listing:
    table: Table
    most: int | None = MOST_PRINTED_ROWS  # the rows that are printed. The workbook has them all.
    which: str = "first"  # what those rows are
    whole_in: str = ""  # the section that prints them all, if one does
    run_on: bool = False  # its rows, each a label and a value, print as one paragraph

    @property
    def is_cut(self) -> bool:
        return self.most is not None and len(self.table) > self.most

    @property
    def folded(self) -> list[str]:
        """A table that is too wide loses the columns that a page folds away."""
        columns = self.table.columns
        return [each.key for each in columns if each.folded and len(columns) > MOST_PRINTED_COLUMNS]

    @property
    def printed(self) -> Table:
        table = self.table.rows_at(range(self.most or 0)) if self.is_cut else self.table
        blank = [each.key for each in table.columns[1:] if each.kind == "text" and not any(each.values)]
        return table.without(*self.folded, *blank)


@dataclass(frozen=True)
class Plot:
    draw: Callable[[], Chart | None]  # the workbook never calls it


@dataclass(frozen=True)
class Columns:
    """Side by side, and kept on one page."""

    left: list[Block]
    right: list[Block]


Block = Words | Listing | Plot | Columns


@dataclass(frozen=True)
class Chapter:
    title: str
    blocks: list[Block]
    new_page: bool = False
    manager: bool = False  # it is one manager's page

    def flattened(self) -> Iterator[Block]:
        for block in self.blocks:
            yield from block.left + block.right if isinstance(block, Columns) else [block]


def heading(text: str) -> Words:
    return Words(text, "heading")


def finding(*sentences: str) -> Words:
    return Words(" ".join(filter(None, sentences)), "finding")


def note(*sentences: str) -> Words:
    return Words(" ".join(filter(None, sentences)), "note")


def caution(*sentences: str) -> Words:
    return Words(" ".join(filter(None, sentences)), "caution")


def cautions(sentences: Iterable[str]) -> list[Block]:
    return [Words(each, "caution") for each in sentences]


def or_reason(build: Callable[[], list[Block]]) -> list[Block]:
    """A part that does not apply says why, and leaves the rest standing."""
    try:
        return build()
    except InputError as reason:
        return [note(str(reason))]
