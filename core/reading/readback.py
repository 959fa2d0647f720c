"""What the reader understood, for the analyst to check."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from core.platform.platform import Platform

MOST_LISTED = 1000
CELLS_NAMED = 3


@dataclass(frozen=True)
class Skipped:
    """A row or a cell that was not used."""

    row: int
    column: str
    text: str
    reason: str


@dataclass(eq=False)
class ReadBack:
    """Filled in step by step, so that a file that is refused still shows how far the reader got.

    The reader only writes to it.
    """

    facts: dict[str, str] = field(default_factory=dict)  # an option's name → what was used
    sheets: list[str] = field(default_factory=list)
    roles: dict[str, str] = field(default_factory=dict)
    examples: dict[str, str] = field(default_factory=dict)  # a column's first value
    reasons: dict[str, str] = field(default_factory=dict)  # why a column is not used
    figures: dict[str, str] = field(default_factory=dict)  # a manager's name → what its returns come from
    currencies: dict[str, str] = field(default_factory=dict)  # by manager
    skipped: list[Skipped] = field(default_factory=list)
    skipped_count: int = 0
    notes: list[str] = field(default_factory=list)
    platform: Platform | None = None  # kept even if nobody in it can be ranked
    parts: list[ReadBack] = field(default_factory=list)  # for each file or sheet, if there are several
    failed_part: int = 0

    def skip(self, row: int, column: str, text: object, reason: str) -> None:
        self.skipped_count += 1
        if len(self.skipped) < MOST_LISTED:
            self.skipped.append(Skipped(int(row), column, str(text)[:80], reason))

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def show_currencies(self, names: Sequence[str], currencies: Sequence[str]) -> None:
        self.currencies = dict(zip(names, currencies, strict=False))
        if len(distinct := sorted(set(currencies) - {""})) > 1:
            self.note(
                f"The records are in different currencies ({', '.join(distinct[:6])}), and are not converted."
                " One cash rate will not suit them all."
            )

    def recast(self, kinds: dict[str, str]) -> None:
        """Columns of returns that turned out to be cash or a benchmark."""
        self.roles |= {name: kind for name, kind in kinds.items() if self.roles.get(name) == "manager"}

    def of_part(self, at: int) -> ReadBack:
        """One part's columns and settings, beside what is known of the whole book."""
        if not self.parts:
            return self
        part = self.parts[min(at, len(self.parts) - 1)]
        facts = self.facts | part.facts
        return replace(
            part, facts=facts, platform=self.platform, figures=self.figures, currencies=self.currencies
        )

    def gather(self) -> None:
        """Adds what the parts' own read-backs say of the managers, and their notes."""
        for part in self.parts:
            self.figures |= part.figures
            self.currencies |= part.currencies
            self.skipped += [each for each in part.skipped if each.column]
            self.notes += [note for note in part.notes if note not in self.notes]

    def finish(self, platform: Platform) -> Platform:
        """The platform, with the notes that a reader of its review should see."""
        cells = [each for each in self.skipped if each.column]
        named = [
            f"Row {each.row}, {each.column}, “{each.text}”: {each.reason}" for each in cells[:CELLS_NAMED]
        ]
        if len(cells) > CELLS_NAMED:
            named.append("More cells were not used; the read-back lists them.")
        self.platform = replace(platform, notes=(*platform.notes, *named, *self.notes))
        return self.platform
