"""The data that anyone can open without uploading it."""

from pathlib import Path

from core.source import SEEDED, Bundle, Source

FOLDER = Path(__file__).parents[1] / "assets" / "examples"
SHEETS = ("Returns", "Managers", "References")


def _quarter(file: str) -> Bundle:
    content = (FOLDER / file).read_bytes()
    return Bundle.of(
        *(Source("file", "Example book (simulated)", content, {"sheet": sheet}) for sheet in SHEETS)
    )


EXAMPLE_BEFORE, EXAMPLE = _quarter("book-2026-q3.xlsx"), _quarter("book-2026-q4.xlsx")
BUILT_IN = {bundle.key: bundle for bundle in (SEEDED, EXAMPLE, EXAMPLE_BEFORE)}
