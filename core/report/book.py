"""How the files fitted together, in words."""

import shlex
from collections.abc import Collection

from core.book.book import Book
from core.phrases import counted, listed
from core.reading.readback import ReadBack
from core.review.dataset import Dataset

MOST_NAMED = 12
HOLDS = {
    "returns": "Managers' returns",
    "summary": "A summary of records",
    "managers": "Facts about managers",
    "references": "Cash, benchmarks and factors",
}


def part_in_words(readback: ReadBack) -> str:
    facts = readback.facts
    if (layout := facts.get("layout")) is None:
        return "Not read yet"
    holds = HOLDS[facts.get("holds") or (layout if layout in HOLDS else "returns")]
    return f"{holds}: {facts['content']}" if "content" in facts else holds


def unranked_in_words(dataset: Dataset) -> str:
    """To follow the number of managers. Cash and benchmarks are used, so they do not count as excluded."""
    references = int((dataset.platform.roster.kind != "manager").sum())
    left_out = len(dataset.records.excluded) - references
    return f", {left_out:,} excluded" * (left_out > 0) + f", {counted(references, 'reference')}" * (
        references > 0
    )


def reading_finding(dataset: Dataset) -> str:
    if dataset.simulated:
        return "The data in use is simulated, so there is no file to read back."
    facts, roster = dataset.readback.facts, dataset.platform.roster
    references = {name for name, kind in zip(roster.names, roster.kind, strict=True) if kind != "manager"}
    left_out = [each.name for each in dataset.records.excluded if each.name not in references]
    ranked = f"Shortlist ranks {counted(len(dataset.records), 'manager')}"
    leaves = f"It leaves out {listed(left_out, 3)}." if left_out else "Nobody is left out."
    if dataset.records.returns is None:
        return f"{ranked}, from a summary of their records. {leaves}"
    return f"{ranked}, on returns from {facts['start']} to {facts['end']}. {leaves} Cash: {facts['cash']}."


def joining_notes(book: Book, flags: bool = False, asked: Collection[str] = ()) -> list[str]:
    """With `flags`, each near match comes with the flag that accepts it. Names `asked` about are left out."""
    notes = []
    if unlisted := [name for name in book.unlisted if name not in asked]:
        notes.append(f"With a record, but in no table of managers: {listed(unlisted, MOST_NAMED)}.")
    if absent := [name for name in book.absent if name not in asked]:
        notes.append(f"In a table of managers, but with no record: {listed(absent, MOST_NAMED)}.")
    for name, other in book.near.items() if flags else ():
        notes.append(f"If “{name}” is “{other}”, add --same {shlex.quote(f'{name}={other}')}.")
    return notes
