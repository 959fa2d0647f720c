"""All that the files say, before anything is measured."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from core.arrays import Ints
from core.platform.returns import Returns
from core.platform.roster import Roster
from core.platform.summary import Summary


@dataclass(frozen=True)
class Flaw:
    """Something that the reader found wrong with one manager's data."""

    reason: str
    fatal: bool = False  # if not, the analyst may confirm that the data is right


@dataclass(frozen=True, eq=False)
class Platform:
    """Every series in the files, ranked or not: `roster.kind` marks benchmarks and cash."""

    roster: Roster
    reported: Returns | Summary  # in the roster's order
    flaws: Mapping[str, Flaw] = field(default_factory=dict)  # by name
    cash: str | None = None  # what is subtracted from returns, in words; None if nobody has said
    notes: tuple[str, ...] = ()

    @property
    def returns(self) -> Returns | None:
        return self.reported if isinstance(self.reported, Returns) else None

    def select(self, managers: Ints) -> Platform:
        return replace(self, roster=self.roster.select(managers), reported=self.reported.select(managers))

    def window(self, rows: slice) -> Platform:
        """A summary has no periods to cut."""
        return self if self.returns is None else replace(self, reported=self.returns.window(rows))
