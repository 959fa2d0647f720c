"""Whose each column of a wide table is. A column is a manager and a figure, wherever the two are named."""

from itertools import takewhile

from core.reading.columns.arithmetic import Ledger
from core.reading.columns.choice import by_arithmetic, could_be_paid
from core.reading.columns.not_managers import beside_a_manager
from core.reading.figures import LEVELS, PRICES, READABLE, as_typed, figure_of, is_figure, split_header
from core.reading.options import ADJUSTMENTS
from core.reading.table.headers import MOST_FIGURES
from core.reading.table.raw import without_place
from core.reading.words import is_share_class, plain


class Owners:
    """Each column's manager. The survey is given each column's figure."""

    def __init__(self, ledger: Ledger, columns: list[int]) -> None:
        self.survey, self.ledger, self.figures = ledger.survey, ledger, ledger.survey.figures
        self.headers = {column: without_place(self.survey.headers[column]) for column in columns}
        self.of: dict[int, str] = {}
        self.sure: set[int] = set()  # known to be figures, where others only sound like them
        self._typed: dict[str, str] = {}
        self._by_headers()
        self._as_one_fund()
        self._by_arithmetic()
        self._by_place()
        self._ask_if_one_fund()

    def name(self, column: int) -> str:
        """Of its manager, as typed; empty if the table does not name it."""
        owner = self.of[column]
        return self._typed[owner] if owner in self._typed else owner and as_typed(owner, self.headers[column])

    def label(self, column: int) -> str:
        """The rest of its header, in plain words."""
        return plain(self.headers[column]).replace(plain(self.of[column]), "", 1).strip()

    def _by_headers(self) -> None:
        stacked = self.survey.table.pairs or []
        pairs = {column: stacked[column] for column in self.headers if stacked and all(stacked[column])}
        managers, labels = ({pair[side] for pair in pairs.values()} for side in (0, 1))
        # Labels that repeat under every manager are figures in any language, unless they are share classes.
        regular = len(pairs) == len(labels) * len(managers) and not all(map(is_share_class, labels))
        are_figures = regular or any(map(is_figure, labels))
        for column in self.headers:
            if are_figures and column in pairs:
                name, label = pairs[column]
                self.of[column], self.figures[column] = name, figure_of(label)
                self._typed[name] = name
                self.sure.add(column)
            else:
                self.of[column], self.figures[column] = self._split(column)
            if self.survey.text[column] and not self.figures[column] and self.survey.holds_currencies(column):
                self.figures[column] = "currency"

    def _split(self, column: int) -> tuple[str, str]:
        """A fund may be called "Global Currency" or, among returns, just "Dividend"."""
        manager, figure = split_header(self.headers[column])
        needs_a_nav = not manager and figure in ("change", "price-return", *ADJUSTMENTS)
        if self.survey.numeric[column] and (figure == "currency" or (needs_a_nav and not self.ledger.levels)):
            return plain(self.headers[column]), ""
        return manager, figure

    def _as_one_fund(self) -> None:
        """Where most headers name a figure and nobody, the rest are that fund's figures too."""
        columns = [column for column in self.headers if self.survey.numeric[column]]
        if not self.ledger.levels or len(columns) > MOST_FIGURES:
            return
        bare = [column for column in columns if is_figure(self.headers[column])]
        if len(bare) < 2 or len({self.headers[column] for column in bare}) < len(bare):
            return
        others = beside_a_manager(*(self.headers[column] for column in columns if column not in bare))
        columns = [column for column in columns if self.headers[column] not in others]
        if 2 * len(bare) >= len(columns) and any(self.figures[column] in LEVELS for column in bare):
            for column in columns:
                self.of[column], self.figures[column] = "", figure_of(self.headers[column])
            self.sure.update(columns)

    def _by_arithmetic(self) -> None:
        for link in by_arithmetic(self.ledger, self.figures):
            if {link.column, link.level} <= self.sure:
                continue
            self.sure.add(link.column)
            if (old := self.of[link.column]) == self.of[link.level]:
                continue
            words = zip(self.headers[link.column].split(), self.headers[link.level].split(), strict=False)
            shared = " ".join(word for word, _ in takewhile(lambda pair: pair[0] == pair[1], words))
            own = self.name(link.level) if self.label(link.level) else ""
            self._typed[self.of[link.level]] = shared.strip(" -–:|") or own
            moved = [column for column, owner in self.of.items() if owner == old] if old else [link.column]
            self.of |= dict.fromkeys(moved, self.of[link.level])

    def _ask_if_one_fund(self) -> None:
        """A price and its change, under headers that name nobody, make the other columns doubtful too."""
        changed = {link.level for link in self.ledger.links if link.column not in self.ledger.levels}
        if len(changed) != 1 or len(self.headers) > MOST_FIGURES or self.name(level := min(changed)):
            return
        for column in self.survey.free(self.survey.numeric):
            other = self.of[column] != self.of[level] and not self.figures[column]
            if other and not beside_a_manager(self.headers[column]):
                raise self.survey.ask_role(column, ("manager", "benchmark", "ignore"))

    def _by_place(self) -> None:
        """A bare `Dividend` belongs to the manager on its left, as does any column given such a role."""
        survey, last = self.survey, None
        mains = {c for c in self.headers if self.figures[c] in ("", *READABLE) and survey.numeric[c]}
        mains -= set(survey.columns(*ADJUSTMENTS))
        known = {self.of[column] for column in mains}
        for column in self.headers:
            if chosen := survey.roles[column] in ADJUSTMENTS:
                self.figures[column] = str(survey.roles[column])
            if column in mains:
                self._ask_if_paid(column, last)
                last = column
            elif last is not None and self.of[column] not in known and (chosen or not self.of[column]):
                self.of[column] = self.of[last] if self.figures[column] in ADJUSTMENTS else ""

    def _ask_if_paid(self, column: int, level: int | None) -> None:
        """Small amounts now and then, next to a NAV, under a header that says nothing."""
        ledger = self.ledger
        if level is None or level not in ledger.levels or self.figures[level] not in PRICES:
            return
        if (
            self.survey.roles[column]
            or self.figures[column]
            or column in self.sure
            or column in ledger.levels
        ):
            return
        (share, now_and_then), numbers = ledger.share_of(column, level), ledger.numbers(column)
        zero_filled = (numbers == 0).sum() > 2 * (abs(numbers) > 0).sum()
        if (
            share
            and now_and_then
            and (zero_filled or (share < 0.05 and could_be_paid(ledger, column, level)))
        ):
            raise self.survey.ask_role(column, ("distribution", "flow", "outflow", "manager", "ignore"))
