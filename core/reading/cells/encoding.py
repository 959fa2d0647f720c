"""Which encoding a text file has.

No statistical detector is used. They take a table's UTF-8 minus signs for Windows-1252, which drops every
loss, and a few names are too little text for them.
"""

import codecs
import contextlib
import re

from core.reading.options import ENCODINGS, Question
from core.reading.words import means

MARKS = {codecs.BOM_UTF32_LE: "utf-32", codecs.BOM_UTF32_BE: "utf-32", codecs.BOM_UTF8: "utf-8-sig"}
MARKS |= {codecs.BOM_UTF16_LE: "utf-16", codecs.BOM_UTF16_BE: "utf-16"}
UTF8_MINUS = re.compile(rb"(\xe2\x88\x92|\xe2\x80[\x90-\x94]|\xef\xbc\x8d) ?[\d.,]")
WORD = re.compile(rb"[@-z\x80-\xff][@-~\x80-\xff]{3,}")
WESTERN_SIGNS = "€–—’“”\u00a0".encode("windows-1252")


def _decoded(content: bytes, encoding: str) -> str | None:
    with contextlib.suppress(UnicodeError):
        return content.decode(encoding)
    return None


def _is_foreign(word: bytes) -> bool:
    """Western words have an accent here and there. In other scripts nearly every byte is beyond ASCII."""
    return not word.isascii() and sum(byte > 127 and byte not in WESTERN_SIGNS for byte in word) > 0.6 * len(
        word
    )


def encoding_of(content: bytes, chosen: str | None) -> str:
    if marked := next((name for mark, name in MARKS.items() if content.startswith(mark)), None):
        return marked
    if chosen or content.isascii() or b"\x00" in content or _decoded(content, "utf-8") is not None:
        return chosen or "utf-8"
    if UTF8_MINUS.search(content):
        text = "The file mixes two encodings: its minus signs are UTF-8, and some of its letters are not."
        raise Question.about("encoding", text, {"utf-8": "Read it as UTF-8, and lose those letters"})
    words = [word for word in dict.fromkeys(WORD.findall(content)) if not word.isascii()]
    if not any(map(_is_foreign, words)) and _decoded(content, "windows-1252") is not None:
        return "windows-1252"
    readings = {
        name: b" ".join(words[:50]).decode(name, "replace").split()
        for name in ENCODINGS
        if name != "utf-16-le" and _decoded(content, name) is not None
    }
    known = [name for name, read in readings.items() if any(means(word, "date", "name") for word in read)]
    if len(known) == 1:
        return known[0]
    labels = {name: f"{' '.join(read[:2])[:30]} ({name})" for name, read in readings.items()}
    raise Question.about(
        "encoding", "The file is not UTF-8. Which of these shows its letters rightly?", labels
    )
