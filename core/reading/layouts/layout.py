"""What a layout's file provides, and which layout a table has."""

from importlib import import_module
from typing import Protocol, cast

from core.platform.platform import Platform
from core.platform.roster import Roster
from core.reading.columns.survey import Survey
from core.reading.options import LAYOUTS, RECORD_ROLES, ReadOptions
from core.reading.readback import ReadBack
from core.reading.series.observations import Observations

Part = Observations | Platform | Roster  # what one table holds: returns or NAVs, a summary, or facts alone


class Layout(Protocol):
    def recognises(self, survey: Survey) -> bool:
        """Whether the table has this shape. Only the dates and the analyst's choices have roles yet."""

    def assign_roles(self, survey: Survey) -> None: ...

    def read(self, survey: Survey, options: ReadOptions, readback: ReadBack) -> Part: ...


def layout_named(name: str) -> Layout:
    return cast(Layout, import_module(LAYOUTS[name]))


def guess_layout(survey: Survey) -> str:
    if survey.has(*RECORD_ROLES):
        return "summary"
    return next(name for name in reversed(LAYOUTS) if layout_named(name).recognises(survey))
