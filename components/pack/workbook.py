"""The pack's tables as a workbook of real numbers."""

from components.pack.blocks import Listing, Words
from components.pack.contents import Pack
from components.tables.table import Table, text
from components.tables.workbook import Sheet, workbook_of


def _findings(pack: Pack) -> Table:
    front, paper = pack.front, pack.paper
    said = [("Title", paper.heading), ("Data", front.dates)]
    said += [("Review", each.text) for each in paper.standing]
    said += [*front.figures.items(), *(("Commentary", line) for line in paper.commentary.splitlines())]
    said.append(("Left out", ", ".join(pack.left_out)))
    for chapter in (*front.parts, *pack.chapters):
        topic = chapter.title
        for words in (each for each in chapter.flattened() if isinstance(each, Words)):
            if words.kind == "heading":
                topic = f"{chapter.title}: {words.text}"
            else:
                said.append((topic, words.text))
    topics, sentences = zip(*(each for each in said if each[1]), strict=True)
    return Table("Findings", [text("topic", "Topic", topics), text("finding", "Finding", sentences)])


def _sheets(pack: Pack) -> list[Sheet]:
    """A sheet a table, but the managers' pages share one for each kind of table."""
    own, shared = [_findings(pack)], dict[str, list[tuple[str, Table]]]()
    for chapter in (*pack.front.parts * ("trades" not in pack.sections), *pack.chapters):
        for table in (each.table for each in chapter.flattened() if isinstance(each, Listing)):
            if not chapter.manager:
                own.append(table)
            elif len(table):
                shared.setdefault(f"Managers' {table.title.lower()}", []).append((chapter.title, table))
    return [*((table.title, [("", table)]) for table in own), *shared.items()]


def as_workbook(pack: Pack) -> bytes:
    return workbook_of(_sheets(pack))
