"""What the pack says, for both of its forms."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from components.pack import appendix, managers, platform, trades
from components.pack.blocks import Chapter
from components.pack.front import Front, front_of
from components.pack.paper import Paper
from components.pack.sections import SECTIONS
from core.report.paper import checked_commentary

CHAPTERS: dict[str, Callable[[Paper], list[Chapter]]] = {
    "trades": trades.chapters,
    "strategies": platform.strategies,
    "lists": platform.lists,
    "changes": platform.changes,
    "performance": platform.performance,
    "managers": managers.chapters,
    "statistics": appendix.chapters,
}


@dataclass(frozen=True)
class Pack:
    paper: Paper
    front: Front
    sections: dict[str, list[Chapter]]

    @property
    def chapters(self) -> list[Chapter]:
        return [chapter for chapters in self.sections.values() for chapter in chapters]

    @property
    def left_out(self) -> list[str]:
        return [title for key, title in SECTIONS.items() if key not in self.sections]


def pack_of(paper: Paper, sections: Iterable[str] = SECTIONS) -> Pack:
    checked_commentary(paper.commentary)
    return Pack(paper, front_of(paper), {key: CHAPTERS[key](paper) for key in sections})
