"""How the files fitted together, in words."""

import shlex

from core.book.book import Book
from core.phrases import listed

MOST_NAMED = 12


def joining_notes(book: Book, flags: bool = False) -> list[str]:
    """With `flags`, each near match comes with the flag that accepts it."""
    notes = []
    if book.unlisted:
        notes.append(f"With a record, but in no table of managers: {listed(book.unlisted, MOST_NAMED)}.")
    if book.absent:
        notes.append(f"In a table of managers, but with no record: {listed(book.absent, MOST_NAMED)}.")
    for name, other in book.near.items() if flags else ():
        notes.append(f"If “{name}” is “{other}”, add --same {shlex.quote(f'{name}={other}')}.")
    return notes
