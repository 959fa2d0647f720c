"""What the columns hold, from which their roles are guessed."""

import contextlib
import re
from functools import cached_property

import numpy as np
import pandas as pd

from core.arrays import Bools, Floats, Ints
from core.platform.calendar import Days
from core.reading.cells.dates import from_numbers
from core.reading.cells.numbers import LARGEST_NUMBER
from core.reading.cells.values import CellKind
from core.reading.options import COLUMN_ROLES, Question, ReadOptions
from core.reading.table.raw import RawTable
from core.reading.words import CURRENCY, means, plain

HEADERS_READ = 200  # a table with more columns than this is a column a manager


class Survey:
    """The columns sorted by what they hold, and the roles settled so far."""

    def __init__(self, table: RawTable, options: ReadOptions) -> None:
        self.options, self.table, self.headers = options, table, table.headers
        self.roles: list[str | None] = [options.roles.get(header) for header in table.headers]
        self.reasons: dict[int, str] = {}  # why a column is ignored
        self.figures: dict[int, str] = {}  # what a column gives of its manager, if that is known
        self.owners: dict[int, int] = {}  # the column that is read, for one that stands beside it
        self.names: dict[int, str] = {}  # of a column's manager, where that is not its header
        self.dates: dict[int, Days] = {}  # by the column that gives them, once they are parsed
        self.date_order: str | None = None  # once the dates have shown it
        self.numeric = table.share(CellKind.WHOLE, CellKind.FRACTION) >= 0.5
        self.dated = table.share(CellKind.DATE) > 0.5
        self.text = table.share(CellKind.TEXT) > 0.5
        self.could_name = table.share(CellKind.FRACTION) < 0.5
        self.whole = table.share(CellKind.WHOLE) > 0.9

    @cached_property
    def filled(self) -> Bools:
        return self.table.kinds.max(axis=0) > CellKind.MISSING

    @cached_property
    def amounts(self) -> Bools:
        """The columns that could hold money."""
        return self.numeric | self.table.values.numbers.scaled[self.table.codes].any(axis=0)

    @cached_property
    def mark(self) -> str:
        """The likely decimal mark. It serves for guessing roles; a record is never read on a guess."""
        with contextlib.suppress(Question):
            return self.options.decimal or self.table.values.decimal_mark(self.fractions)
        return "point"

    @cached_property
    def fractions(self) -> Ints:
        """Some cells that show which decimal mark the table uses."""
        codes = self.table.codes[:200, :200]
        return codes[(self.table.values.kind[codes] == CellKind.FRACTION) & self.numeric[:200]]

    def numbers(self, codes: Ints) -> Floats:
        numbers = self.table.values.as_numbers(codes, self.mark)[0]
        return np.where(np.abs(numbers) < LARGEST_NUMBER, numbers, np.nan)

    def ignore(self, column: int, reason: str) -> None:
        if self.roles[column] is None:
            self.roles[column], self.reasons[column] = "ignore", reason

    def forget_dates(self) -> None:
        """In a table with a row a manager, a date is one more fact."""
        self.roles[:] = [None if role in ("date", "year", "month") else role for role in self.roles]

    def free(self, among: np.ndarray | None = None, meaning: str | None = None) -> list[int]:
        columns = range(len(self.roles)) if among is None else np.flatnonzero(among).tolist()
        found = [column for column in columns if self.roles[column] is None]
        return (
            [column for column in found[:HEADERS_READ] if means(self.headers[column], meaning)]
            if meaning
            else found
        )

    def give(self, role: str, candidates: list[int]) -> None:
        if role not in self.roles and candidates:
            self.roles[candidates[0]] = role

    def give_one(self, role: str, candidates: list[int], what: str) -> None:
        """As `give`, but asks if there is a choice."""
        if role not in self.roles and len(candidates) > 1:
            answers = {
                self.headers[column]: {"roles": {self.headers[column]: role}} for column in candidates[:12]
            }
            raise Question(f"Several columns could hold {what}. Which one should be used?", answers)
        self.give(role, candidates)

    def columns(self, *roles: str) -> list[int]:
        return [column for column, role in enumerate(self.roles) if role in roles]

    def column(self, *roles: str) -> int | None:
        """The column with the first of these roles that any has."""
        return next((self.roles.index(role) for role in roles if role in self.roles), None)

    def has(self, *roles: str) -> bool:
        return any(role in self.roles for role in roles)

    def best_names(self) -> list[int]:
        """Columns that could name the managers, likeliest first. A strategy column varies less."""

        def merit(column: int) -> tuple[int, bool, bool]:
            return self.variety(column), self.text[column], "strategy" not in plain(self.headers[column])

        return sorted(self.free(self.could_name, "name"), key=merit, reverse=True) or self.free(self.text)

    def ask_role(self, column: int, roles: tuple[str, ...]) -> Question:
        header = self.headers[column]
        return Question(
            f"What does “{header}” hold?", {COLUMN_ROLES[role]: {"roles": {header: role}} for role in roles}
        )

    def variety(self, column: int) -> int:
        return pd.unique(self.table.codes[:, column]).size

    def numeric_dates(self, column: int) -> bool:
        """Whether the column holds the likes of 202401 at steady steps, which no return or NAV does."""
        dates = from_numbers(self.table.distinct(column)[0][:400])
        gaps = np.diff(np.sort(dates[~np.isnat(dates)])).astype(int)
        if gaps.size < max(0.8 * dates.size - 1, 2):
            return False
        usual = np.median(gaps)
        return bool(usual > 0 and np.mean(np.abs(gaps - usual) <= 4) > 0.8)

    def _steps(self, column: int) -> np.ndarray:
        return np.diff(self.table.values.numbers.with_point[self.table.codes[:, column]])

    def holds_currencies(self, column: int) -> bool:
        """Whatever its header."""
        texts = self.table.values.text[pd.unique(self.table.codes[:, column])[:50]].tolist()
        return bool(self.text[column]) and all(re.fullmatch(f"{CURRENCY}|", text.lower()) for text in texts)

    def is_counter(self, column: int) -> bool:
        steps = self._steps(column)
        return steps.size > 1 and bool(np.mean(steps == 1) > 0.9)

    def only_rises(self, column: int) -> bool:
        return bool((self._steps(column) > 0).all())
